"""Routes that make, show and remove sessions."""

from typing import Annotated, Any, Literal

from fastapi import Query, Response
from orjson import dumps

from flipgames.contract.api_models import api_models
from flipgames.contract.requests import CreateRequest, EmptyRequest
from flipgames.engine.game import DEFAULT_DIFFICULTY, AnyGame, Level, Run
from flipgames.engine.levels import generate_levels, make_pack
from flipgames.engine.saves import Save, write_save
from flipgames.server.routing.bodies import UUID_KEY, JsonRequest
from flipgames.server.routing.operations import SESSION, JsonResponse, Operations
from flipgames.server.routing.paths import public_path
from flipgames.service.backend import Backend

_TEXT = {"schema": {"type": "string"}}
_BOARD_HEADERS = {
    # A level's name is in the board, so browsers are told to run nothing in it.
    "Content-Security-Policy": "default-src 'none'",
    "X-Content-Type-Options": "nosniff",
}


def add_session_routes(operations: Operations, backend: Backend, game: AnyGame) -> None:
    models, sessions = api_models(game), backend.sessions[game.id]
    campaign = game.start(backend.campaigns[game.id])

    def created(request: JsonRequest, session_id: str, answer: bytes) -> Response:
        location = public_path(request.scope, f"{operations.prefix}/sessions/{session_id}")
        return JsonResponse(answer, 201, {"Location": location})

    @operations.add(
        "POST",
        "/sessions",
        models.session,
        status=201,
        body=models.create_request,
        errors=["invalid_level", "invalid_save", "unsupported_save_version", "server_busy"],
        key=UUID_KEY,
        guarded=True,
    )
    async def create_session(
        request: JsonRequest, body: CreateRequest[Any, Save[Level]] | None = None
    ) -> Response:
        """Start a session.

        It plays the campaign, or your own `levels`, or levels that you `generate`, or a `save`.
        """

        async def open_run() -> Run:
            if body and body.save:
                return await backend.replays.restore(game, body.save)
            levels = body.levels if body else None
            if body and (generate := body.generate):
                arguments = (
                    game,
                    generate.seed,
                    generate.difficulty or DEFAULT_DIFFICULTY,
                    generate.count or 1,
                )
                levels = await backend.searchers.run(generate_levels, *arguments)
            run: Run = game.start(make_pack(game, levels)) if levels else campaign
            return run

        return created(request, *await sessions.create(open_run, request.key(UUID_KEY)))

    @operations.add("GET", SESSION, models.session)
    async def get_session(request: JsonRequest) -> Response:
        """Read a session."""
        return JsonResponse(
            dumps(sessions.show(request.session_id, await sessions.read(request.session_id)))
        )

    @operations.add("DELETE", SESSION, status=204)
    async def delete_session(request: JsonRequest) -> Response:
        """Delete a session."""
        await sessions.delete(request.session_id)
        return Response(status_code=204)

    @operations.add(
        "POST",
        f"{SESSION}/fork",
        models.session,
        status=201,
        body=EmptyRequest,
        key=UUID_KEY,
        guarded=True,
    )
    async def fork(request: JsonRequest, body: EmptyRequest | None = None) -> Response:
        """Copy a session.

        The copy is independent, starts at version 0, and can undo what the original could.
        """

        async def open_run() -> Run:
            return (await sessions.read(request.session_id)).run

        return created(
            request, *await sessions.create(open_run, request.key(UUID_KEY), request.session_id)
        )

    @operations.add("GET", f"{SESSION}/save", models.save)
    async def get_save(request: JsonRequest) -> Response:
        """Save the run."""
        return JsonResponse(dumps(write_save(game, (await sessions.read(request.session_id)).run)))

    @operations.add(
        "GET",
        f"{SESSION}/board",
        content={"text/plain": _TEXT, "image/svg+xml": _TEXT},
        errors=["invalid_request"],
    )
    async def get_board(
        request: JsonRequest,
        form: Annotated[Literal["text", "svg"], Query(alias="format")] = "text",
    ) -> Response:
        """Draw the board.

        The drawing is for people and may change between releases; programs should read the state.
        """
        run = (await sessions.read(request.session_id)).run
        if form == "svg":
            return Response(game.board_svg(run), 200, _BOARD_HEADERS, "image/svg+xml")
        return Response(game.board_text(run), 200, _BOARD_HEADERS, "text/plain")
