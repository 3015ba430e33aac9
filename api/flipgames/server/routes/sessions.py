"""Routes that make, show and remove sessions."""

from fastapi import Response

from flipgames.contract.answers import Progress, RankedRecord
from flipgames.contract.dicts import ProgressDict, RankedRecordDict, SessionDict
from flipgames.contract.paths import SESSION
from flipgames.contract.requests import (
    DEFAULT_RANKED_ACTIONS,
    BoardQuery,
    CreateRequest,
    EmptyRequest,
)
from flipgames.engine.fields import Input
from flipgames.engine.game import DEFAULT_DIFFICULTY, Level
from flipgames.engine.levels import generate_levels, make_pack
from flipgames.engine.saves import Save, SaveDict, write_save
from flipgames.errors.refusal import Refusal
from flipgames.server.routing.operation import Call
from flipgames.server.routing.responses import NO_STORE
from flipgames.server.routing.routes import GameRoutes
from flipgames.service import views
from flipgames.service.sessions import ranked
from flipgames.stores.base import Record

_TEXT = {"type": "string"}
_BOARD_HEADERS = NO_STORE | {
    # A level's name is in the board, so browsers are told to run nothing in it.
    "Content-Security-Policy": "default-src 'none'",
    "X-Content-Type-Options": "nosniff",
}


def add_session_routes(routes: GameRoutes) -> None:
    game, models, sessions, backend = routes.game, routes.models, routes.sessions, routes.backend
    campaign = game.start(backend.campaigns[game.id])

    @routes.create(
        "/sessions",
        models.create_request,
        own_problems=("invalid_level", "invalid_save", "unsupported_save_version"),
        needs_api_key=True,
        is_costly=True,
    )
    async def create_session(call: Call[CreateRequest[Level, Save[Level]]]) -> Record:
        """Start a session.

        It plays the campaign, or your own `levels`, or levels that you `generate`, or a `save`.
        """
        if save := call.input.save:
            return Record(await call.unless_abandoned(backend.replays.restore(game, save)))
        levels = call.input.levels
        if generate := call.input.generate:
            difficulty, count = generate.difficulty or DEFAULT_DIFFICULTY, generate.count or 1
            making = backend.searchers.run(generate_levels, game, generate.seed, difficulty, count)
            levels = await call.unless_abandoned(making)
        start = game.start(make_pack(game, levels)) if levels else campaign
        if call.input.ranked:
            return ranked(game, start, call.input.ranked.max_actions or DEFAULT_RANKED_ACTIONS)
        return Record(start)

    @routes.get(SESSION, models.session)
    async def get_session(call: Call[Input]) -> SessionDict:
        """Read a session."""
        return sessions.show(call.session_id, await sessions.read(call.session_id))

    @routes.command("DELETE", SESSION)
    async def delete_session(call: Call[Input]) -> None:
        """Delete a session."""
        await sessions.delete(call.session_id)

    @routes.create(
        f"{SESSION}/fork",
        EmptyRequest,
        own_problems=("ranked_session",),
        needs_api_key=True,
        is_costly=True,
    )
    async def fork(call: Call[EmptyRequest]) -> Record:
        """Copy a session.

        The copy is independent, starts at version 0, and can undo what the original could.
        """
        return Record((await sessions.read_unranked(call.session_id)).run)

    @routes.get(f"{SESSION}/record", RankedRecord, own_problems=("not_ranked",))
    async def get_record(call: Call[Input]) -> RankedRecordDict:
        """Read a ranked session's record.

        It proves that these actions were played here, in this time. It cannot prove that no solver
        ran elsewhere.
        """
        if tally := (await sessions.read(call.session_id)).extras.tally:
            return views.record(tally)
        detail = 'Only a ranked session has a record. Create one with {"ranked": {}}.'
        raise Refusal("not_ranked", detail)

    @routes.get(f"{SESSION}/progress", Progress)
    async def get_progress(call: Call[Input]) -> ProgressDict:
        """Sum up the run, level by level."""
        return views.progress(game, (await sessions.read(call.session_id)).run)

    @routes.get(f"{SESSION}/save", models.save)
    async def get_save(call: Call[Input]) -> SaveDict:
        """Save the run."""
        return write_save(game, (await sessions.read(call.session_id)).run)

    @routes.get(f"{SESSION}/board", {"text/plain": _TEXT, "image/svg+xml": _TEXT}, BoardQuery)
    async def get_board(call: Call[BoardQuery]) -> Response:
        """Draw the board.

        The drawing is for people and may change between releases; programs should read the state.
        """
        run = (await sessions.read(call.session_id)).run
        if call.input.format == "svg":
            return Response(game.board_svg(run), 200, _BOARD_HEADERS, "image/svg+xml")
        return Response(game.board_text(run), 200, _BOARD_HEADERS, "text/plain")
