"""Routes that show a session, to its player or through a watch-only link."""

from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Query, Request, Response

from flipgames.contract.answers import Permissions, Progress
from flipgames.contract.api_models import api_models
from flipgames.contract.dicts import PermissionsDict
from flipgames.contract.paths import SESSION, SHARED
from flipgames.drawing.svg import draw_svg
from flipgames.engine.game import AnyGame
from flipgames.engine.levels import levels_of
from flipgames.engine.saves import MAX_ACTIONS, write_reached, write_save
from flipgames.server.routing.guards import (
    RATE_LIMIT,
    Seen,
    TheCaller,
    by_session_id,
    by_share_id,
    problems_of,
    secrecy_problems,
)
from flipgames.server.routing.problems import refuses
from flipgames.server.routing.races import unless_abandoned
from flipgames.server.routing.responses import NO_STORE, JsonResponse
from flipgames.server.routing.route import new_router
from flipgames.server.routing.shared import Shared
from flipgames.service import views

_TEXT = {"schema": {"type": "string"}}
_BYTES = {"schema": {"type": "string", "format": "binary"}}
_BOARD_HEADERS = NO_STORE | {
    # A level's name is in the board, so browsers are told to run nothing in it.
    "Content-Security-Policy": "default-src 'none'",
    "X-Content-Type-Options": "nosniff",
}
_FIRST_FRAME = "Where the frames start, counted from 0. To go on, send an answer's `next_frame`."
FirstFrame = Annotated[int, Query(ge=0, le=MAX_ACTIONS, description=_FIRST_FRAME)]
_DISTANCES = "Whether each frame has its `distance` and `best`. It is refused wherever a hint is."


def view_routes(shared: Shared, game: AnyGame, place: str) -> APIRouter:
    """`place` is a session's path or a link's."""
    router, models, backend = new_router(shared, game, place), api_models(game), shared.backend
    look_up = Depends(by_share_id if place == SHARED else by_session_id)

    @router.get("", response_model=models.session)
    async def get_session(seen: Annotated[Seen, look_up]) -> Response:
        """Read a session."""
        return JsonResponse(backend.sessions[game.id].show(seen.viewer.shown_id, seen.stored))

    @router.get(
        "/board",
        response_class=Response,
        responses={200: {"content": {"text/plain": _TEXT, "image/svg+xml": _TEXT}}},
    )
    async def get_board(
        seen: Annotated[Seen, look_up], format: Literal["text", "svg", "prompt"] = "text"
    ) -> Response:
        """Draw the board.

        The drawing is for people and may change between releases; programs should read the state.
        `prompt` is all that a language model needs, and names its version in its first line.
        """
        run = seen.stored.run
        if format == "svg":
            return Response(draw_svg(game.board_picture(run)), 200, _BOARD_HEADERS, "image/svg+xml")
        text = views.prompt(game, run) if format == "prompt" else game.board_text(run)
        return Response(text, 200, _BOARD_HEADERS, "text/plain")

    @router.get(
        "/board.png",
        response_class=Response,
        responses={200: {"content": {"image/png": _BYTES}}},
        dependencies=[RATE_LIMIT],
    )
    @refuses("extra_not_installed")
    async def get_png(request: Request, seen: Annotated[Seen, look_up]) -> Response:
        """Draw the board as a PNG.

        It is the same drawing as the SVG, for chat apps and vision models.
        """
        png = await unless_abandoned(request, backend.draw_png(game.board_picture(seen.stored.run)))
        return Response(png, 200, _BOARD_HEADERS, "image/png")

    @router.get("/progress", response_model=Progress)
    async def get_progress(seen: Annotated[Seen, look_up]) -> Response:
        """Sum up the run, level by level."""
        return JsonResponse(views.progress(game, seen.stored.run))

    @refuses("invalid_request", *problems_of("hint"))
    async def allowed_distances(
        seen: Annotated[Seen, look_up],
        caller: TheCaller,
        distances: Annotated[bool, Query(description=_DISTANCES)] = False,
    ) -> bool:
        if distances:
            caller.check(seen.stored.extras, "hint")
            source = seen.stored.run.pack.source
            await backend.contests[game.id].refuse_to_solve(lambda: levels_of(game, source))
        return distances

    @refuses(*secrecy_problems(game))
    async def once_it_is_over(seen: Annotated[Seen, look_up], caller: TheCaller) -> Seen:
        caller.check_save(seen.stored)
        return seen

    @router.get("/replay", response_model=models.replay_result, dependencies=[RATE_LIMIT])
    async def get_replay(
        request: Request,
        seen: Annotated[Seen, Depends(once_it_is_over)],
        has_distances: Annotated[bool, Depends(allowed_distances)],
        first_frame: FirstFrame = 0,
    ) -> Response:
        """Replay the game so far, with a frame for each action."""
        run = seen.stored.run
        replay = backend.replays.play(game, run.pack, list(run.history), first_frame, has_distances)
        return JsonResponse(await unless_abandoned(request, replay))

    @router.get("/permissions", response_model=Permissions)
    async def get_permissions(seen: Annotated[Seen, look_up], caller: TheCaller) -> Response:
        """Find out what the session allows this caller.

        Use it to hide controls that would be refused. Under a watch-only link, the only possible
        word is `hint`, which means that a replay may have `distances`.
        """
        allowed = [one for one in caller.allowed(seen.stored) if one == "hint" or place == SESSION]
        return JsonResponse(PermissionsDict(allowed=allowed))

    @router.get("/save", response_model=models.save)
    async def get_save(
        seen: Annotated[Seen, Depends(once_it_is_over)], caller: TheCaller
    ) -> Response:
        """Save the run.

        In a running contest, and in a game with secrets, a player's save has only the levels that
        the run has reached.
        """
        write = write_save if caller.sees_all_levels(seen.stored.extras) else write_reached
        return JsonResponse(write(game, seen.stored.run))

    return router
