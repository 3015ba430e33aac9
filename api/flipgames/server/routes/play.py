"""Routes that play."""

from functools import partial
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Request, Response

from flipgames.contract.api_models import api_models
from flipgames.contract.dicts import StepsResultDict
from flipgames.contract.paths import SESSION
from flipgames.contract.requests import ChangeRequest, Step
from flipgames.engine.game import AnyGame
from flipgames.engine.levels import make_pack
from flipgames.errors.codes import ProblemCode
from flipgames.server.openapi.examples import SESSION_ID, example, example_save
from flipgames.server.routes.each import answer_each
from flipgames.server.routing.guards import (
    NO_SESSION,
    RATE_LIMIT,
    ChangeKey,
    SessionId,
    TheCaller,
    allowing,
    check_owner,
    needing,
    secrecy_problems,
)
from flipgames.server.routing.lean import lean
from flipgames.server.routing.problems import refuses
from flipgames.server.routing.races import unless_abandoned
from flipgames.server.routing.responses import JsonResponse
from flipgames.server.routing.route import new_router
from flipgames.server.routing.shared import Shared
from flipgames.service import frames, turns
from flipgames.service.policy import Caller
from flipgames.stores.base import StoredSession
from flipgames.stores.receipts import Key

_CHANGE_PROBLEMS: tuple[ProblemCode, ...] = (
    *NO_SESSION,
    "version_conflict",
    "action_limit_reached",
    "contest_closed",
)


def play_routes(shared: Shared, game: AnyGame) -> APIRouter:
    router, models = new_router(shared, game), api_models(game)
    sessions, action = shared.backend.sessions[game.id], game.publish_action(game.actions[0])

    async def change(
        session_id: str,
        play: turns.Play[Any],
        body: ChangeRequest,
        key: Key | None,
        actions: int = 1,
    ) -> Response:
        made = await sessions.change(session_id, play, body.expected_version, key, actions)
        return JsonResponse(made.answer, is_replayed=made.is_replayed)

    @router.post(f"{SESSION}/actions", response_model=models.result)
    @refuses(*_CHANGE_PROBLEMS)
    @lean
    async def act(
        session_id: SessionId,
        body: Annotated[models.action_request, example({"action": action})],
        key: ChangeKey,
    ) -> Response:
        """Play an action.

        The status is 200 whatever the rules decide, even for a collision or an action that changes
        nothing. `outcome` says what happened.
        """
        return await change(session_id, partial(turns.act, body.action), body, key)

    @refuses(*secrecy_problems(game))
    async def may_batch(caller: TheCaller) -> None:
        """A batch that lost a race would count for nothing, and its time would tell the secret."""
        caller.check_secret("batch")

    batch_guards = [Depends(may_batch)] if game.has_secrets else []

    @router.post(f"{SESSION}/batch", response_model=models.batch_result, dependencies=batch_guards)
    @refuses(*_CHANGE_PROBLEMS)
    @lean
    async def batch(
        session_id: SessionId,
        body: Annotated[models.batch_request, example({"actions": [action, action]})],
        key: ChangeKey,
    ) -> Response:
        """Play many actions as one change.

        A collision or a no-op does not stop the batch. A malformed action refuses all of it.
        """
        play = partial(turns.batch, body.actions)
        return await change(session_id, play, body, key, len(body.actions))

    @router.post("/steps", response_model=models.steps_result, dependencies=[needing("run_bots")])
    @refuses("store_unavailable")
    async def steps(
        body: Annotated[
            models.steps_request, example({"steps": [{"session_id": SESSION_ID, "action": action}]})
        ],
        caller: TheCaller,
    ) -> Response:
        """Play an action in each of many sessions.

        Steps run in order, and each stands or fails by itself. To make a retry safe, give each an
        `expected_version`.
        """
        results = await answer_each(body.steps, partial(play_step, caller))
        return JsonResponse(StepsResultDict(results=results))

    async def play_step(caller: Caller, step: Step[object]) -> bytes:
        await check_owner(shared, caller, step.session_id)
        play = partial(turns.act, step.action)
        made = await sessions.change(step.session_id, play, step.expected_version)
        return frames.result(made.answer)

    @router.post(f"{SESSION}/preview", response_model=models.result)
    @refuses("version_conflict")
    async def preview(
        session_id: SessionId,
        body: Annotated[models.action_request, example({"action": action})],
        stored: Annotated[StoredSession, allowing("preview")],
    ) -> Response:
        """See what an action would do.

        The answer is the one that playing it would give, but nothing is stored and the `version`
        does not rise.
        """
        play = partial(turns.act, body.action)
        return JsonResponse(await sessions.preview(session_id, stored, play, body.expected_version))

    @router.post(f"{SESSION}/restart", response_model=models.result)
    @refuses(*_CHANGE_PROBLEMS, *secrecy_problems(game))
    async def restart(
        session_id: SessionId,
        caller: TheCaller,
        key: ChangeKey,
        body: Annotated[ChangeRequest, example({})] = ChangeRequest(),
    ) -> Response:
        """Restart.

        Gravity Flip goes back to level 1. Other games go back to the start of the current level.
        The session's `version` always rises.
        """
        caller.check_secret("restart")
        return await change(session_id, turns.restart, body, key)

    @router.post(f"{SESSION}/load", response_model=models.result, dependencies=[RATE_LIMIT])
    @refuses("version_conflict", "invalid_save", "unsupported_save_version", "unauthorized")
    async def load(
        request: Request,
        session_id: SessionId,
        body: Annotated[models.load_request, example(example_save(game))],
        stored: Annotated[StoredSession, allowing("load")],
        caller: TheCaller,
        key: ChangeKey,
    ) -> Response:
        """Replace the run with a save.

        The save's actions are played through the rules, so undo works afterwards. If the server has
        an API key, a save of other levels than the session's own needs it.
        """
        caller.check_load(stored, make_pack(game, body.save.levels))
        saved = await unless_abandoned(request, shared.backend.replays.restore(game, body.save))
        return await change(session_id, partial(turns.load, saved), body, key)

    return router
