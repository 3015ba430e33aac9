"""Routes that show a session, to its player or through a watch-only link."""

from fastapi import Response
from msgspec.json import encode

from flipgames.contract.dicts import (
    Encoded,
    PermissionsDict,
    ProgressDict,
    RankedRecordDict,
    RecordsResultDict,
    ReplayResultDict,
    SessionDict,
)
from flipgames.contract.paths import SESSION, SHARED
from flipgames.contract.requests import BoardQuery, RecordsRequest, ReplayQuery
from flipgames.drawing.svg import draw_svg
from flipgames.engine.fields import Input
from flipgames.engine.saves import SaveDict, write_save
from flipgames.server.openapi.examples import SESSION_ID
from flipgames.server.routing.each import answer_each
from flipgames.server.routing.game_routes import GameRoutes
from flipgames.server.routing.operation import Call
from flipgames.server.routing.responses import NO_STORE
from flipgames.service import views
from flipgames.service.sessions import tally_of
from flipgames.service.watchers import Viewer
from flipgames.stores.base import Record

_TEXT = {"type": "string"}
_BYTES = {"type": "string", "format": "binary"}
_BOARD_HEADERS = NO_STORE | {
    # A level's name is in the board, so browsers are told to run nothing in it.
    "Content-Security-Policy": "default-src 'none'",
    "X-Content-Type-Options": "nosniff",
}


def add_view_routes(routes: GameRoutes) -> None:
    game = routes.game

    @routes.view("")
    async def get_session(call: Call[Input], viewer: Viewer, record: Record) -> SessionDict:
        """Read a session."""
        return routes.sessions.show(viewer.shown_id, record)

    @routes.view("/board", BoardQuery, content={"text/plain": _TEXT, "image/svg+xml": _TEXT})
    async def get_board(call: Call[BoardQuery], viewer: Viewer, record: Record) -> Response:
        """Draw the board.

        The drawing is for people and may change between releases; programs should read the state.
        `prompt` is all that a language model needs, and names its version in its first line.
        """
        if call.input.format == "svg":
            return Response(
                draw_svg(game.board_picture(record.run)), 200, _BOARD_HEADERS, "image/svg+xml"
            )
        if call.input.format == "prompt":
            return Response(views.prompt(game, record.run), 200, _BOARD_HEADERS, "text/plain")
        return Response(game.board_text(record.run), 200, _BOARD_HEADERS, "text/plain")

    @routes.view(
        "/board.png",
        content={"image/png": _BYTES},
        own_problems=("extra_not_installed",),
        is_costly=True,
    )
    async def get_png(call: Call[Input], viewer: Viewer, record: Record) -> Response:
        """Draw the board as a PNG.

        It is the same drawing as the SVG, for chat apps and vision models.
        """
        png = await call.unless_abandoned(routes.backend.draw_png(game.board_picture(record.run)))
        return Response(png, 200, _BOARD_HEADERS, "image/png")

    @routes.view("/progress")
    async def get_progress(call: Call[Input], viewer: Viewer, record: Record) -> ProgressDict:
        """Sum up the run, level by level."""
        return views.progress(game, record.run)

    @routes.get(f"{SESSION}/record", own_problems=("not_ranked",))
    async def get_record(call: Call[Input]) -> RankedRecordDict:
        """Read a ranked session's record.

        It can still be read after the session has expired or been deleted, for as long as a
        scorecard is kept. It proves that these actions were played here, in this time, and cannot
        prove that no solver ran elsewhere.
        """
        return views.record(await routes.sessions.tally(call.session_id))

    @routes.get(f"{SHARED}/record", own_problems=("not_ranked",))
    async def get_shared_record(call: Call[Input]) -> RankedRecordDict:
        """Read a ranked session's record."""
        _, record = await routes.look_up(call.request.path_params)
        return views.record(tally_of(record))

    @routes.post(
        "/records",
        RecordsRequest,
        example={"session_ids": [SESSION_ID]},
        own_problems=("store_unavailable",),
        needs_api_key=True,
        is_costly=True,
    )
    async def read_records(call: Call[RecordsRequest]) -> RecordsResultDict:
        """Read the records of many ranked sessions."""
        return {"records": await answer_each(call.input.session_ids, tagged_record)}

    async def tagged_record(session_id: str) -> bytes:
        return encode({"type": "record", **views.record(await routes.sessions.tally(session_id))})

    @routes.view("/replay", ReplayQuery, permission="hint", is_costly=True)
    async def get_replay(
        call: Call[ReplayQuery], viewer: Viewer, record: Record
    ) -> Encoded[ReplayResultDict]:
        """Replay the actions that stand, with a frame for each."""
        query, run = call.input, record.run
        if query.distances:
            routes.caller(call).check(record, "hint")
        replays, actions = routes.backend.replays, list(run.history)
        frames = replays.play(game, run.pack, actions, query.first_frame, query.distances)
        return await call.unless_abandoned(frames)

    @routes.view("/permissions")
    async def get_permissions(call: Call[Input], viewer: Viewer, record: Record) -> PermissionsDict:
        """Find out what the session allows this caller.

        A link allows at most `hint`, which there stands for a replay's distances.
        """
        allowed = routes.caller(call).allowed(record)
        is_link = viewer.link_number is not None
        return {"allowed": [one for one in allowed if one == "hint" or not is_link]}

    @routes.view("/save")
    async def get_save(call: Call[Input], viewer: Viewer, record: Record) -> SaveDict:
        """Save the run."""
        return write_save(game, record.run)
