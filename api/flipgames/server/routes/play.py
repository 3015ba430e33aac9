"""Routes that play."""

from functools import partial
from typing import Any

from fastapi import Response
from orjson import dumps

from flipgames.contract.api_models import api_models
from flipgames.contract.requests import (
    ActionRequest,
    BatchRequest,
    ChangeRequest,
    LoadRequest,
    Step,
    StepsRequest,
)
from flipgames.engine.game import AnyGame, Level
from flipgames.engine.saves import Save
from flipgames.errors.refusal import Refusal
from flipgames.server.openapi.examples import example_save
from flipgames.server.routing.bodies import ANY_KEY, JsonRequest
from flipgames.server.routing.operations import SESSION, JsonResponse, Operations
from flipgames.service import frames, turns
from flipgames.service.backend import Backend
from flipgames.service.turns import Play


def add_play_routes(operations: Operations, backend: Backend, game: AnyGame) -> None:
    models, sessions = api_models(game), backend.sessions[game.id]
    action = game.publish_action(game.actions[0])
    change_route = partial(operations.add, "POST", errors=["version_conflict"], key=ANY_KEY)

    async def change(request: JsonRequest, body: ChangeRequest | None, play: Play) -> Response:
        expected = body.expected_version if body else None
        made = await sessions.change(request.session_id, play, expected, request.key(ANY_KEY))
        return JsonResponse(made.answer)

    @change_route(
        f"{SESSION}/actions", models.result, body=models.action_request, example={"action": action}
    )
    async def act(request: JsonRequest, body: ActionRequest[Any]) -> Response:
        """Play an action.

        Whatever the rules decide, a collision or a no-op included, is a 200 with an outcome.
        """
        return await change(request, body, partial(turns.act, body.action))

    @change_route(
        f"{SESSION}/batch",
        models.batch_result,
        body=models.batch_request,
        example={"actions": [action, action]},
    )
    async def batch(request: JsonRequest, body: BatchRequest[Any]) -> Response:
        """Play many actions as one change.

        A collision or a no-op does not stop the batch. A malformed action refuses all of it.
        """
        return await change(request, body, partial(turns.batch, body.actions))

    @operations.add(
        "POST",
        "/steps",
        models.steps_result,
        body=models.steps_request,
        example={"steps": [{"session_id": "the-id-of-a-session", "action": action}]},
        guarded=True,
    )
    async def steps(body: StepsRequest[Step[Any]]) -> Response:
        """Play an action in each of many sessions.

        Steps run in order, and each stands or fails by itself. To make a retry safe, give each an
        `expected_version`.
        """
        results: list[bytes] = []
        for step in body.steps:
            play = partial(turns.act, step.action)
            try:
                made = await sessions.change(step.session_id, play, step.expected_version)
                results.append(frames.result(made.answer))
            except Refusal as refusal:
                results.append(frames.problem(refusal))
                if refusal.code == "store_unavailable":
                    # The rest are not tried: each would wait out a timeout of its own.
                    results += results[-1:] * (len(body.steps) - len(results))
                    break
        return JsonResponse(dumps(frames.steps_result(results)))

    @operations.add(
        "POST",
        f"{SESSION}/preview",
        models.result,
        body=models.action_request,
        example={"action": action},
        errors=["version_conflict"],
    )
    async def preview(request: JsonRequest, body: ActionRequest[Any]) -> Response:
        """See what an action would do.

        Nothing is stored, so the answer shows the stored version.
        """
        play = partial(turns.act, body.action)
        return JsonResponse(await sessions.preview(request.session_id, play, body.expected_version))

    @change_route(f"{SESSION}/restart", models.result, body=ChangeRequest)
    async def restart(request: JsonRequest, body: ChangeRequest | None = None) -> Response:
        """Restart.

        How far back that goes is one of the game's rules. It always counts as a change.
        """
        return await change(request, body, turns.restart)

    @change_route(
        f"{SESSION}/load",
        models.result,
        body=models.load_request,
        example={"save": example_save(game)},
        errors=["version_conflict", "invalid_save", "unsupported_save_version"],
    )
    async def load(request: JsonRequest, body: LoadRequest[Save[Level]]) -> Response:
        """Replace the run with a save.

        The save's actions are played through the rules, so undo works afterwards.
        """
        await sessions.read(request.session_id)  # No replay for a caller without a session.
        saved = await backend.replays.restore(game, body.save)
        return await change(request, body, partial(turns.load, saved))
