"""Routes that play."""

from functools import partial

from flipgames.contract.dicts import BatchResultDict, ResultDict, StepsResultDict
from flipgames.contract.paths import SESSION
from flipgames.contract.requests import (
    ActionRequest,
    BatchRequest,
    ChangeRequest,
    LoadRequest,
    Step,
    StepsRequest,
)
from flipgames.engine.game import Level
from flipgames.engine.levels import make_pack
from flipgames.engine.saves import Save
from flipgames.server.openapi.examples import SESSION_ID, example_save
from flipgames.server.routing.each import answer_each
from flipgames.server.routing.game_routes import GameRoutes
from flipgames.server.routing.operation import Call
from flipgames.service import frames, turns
from flipgames.service.turns import Play


def add_play_routes(routes: GameRoutes) -> None:
    game, models, sessions = routes.game, routes.models, routes.sessions
    action = game.publish_action(game.actions[0])

    @routes.change(
        f"{SESSION}/actions",
        models.action_request,
        example={"action": action},
        own_problems=("action_limit_reached",),
    )
    async def act(call: Call[ActionRequest[object]]) -> Play[ResultDict]:
        """Play an action.

        Whatever the rules decide, a collision or a no-op included, is a 200 with an outcome.
        """
        return partial(turns.act, call.input.action)

    @routes.change(
        f"{SESSION}/batch",
        models.batch_request,
        example={"actions": [action, action]},
        own_problems=("action_limit_reached",),
    )
    async def batch(call: Call[BatchRequest[object]]) -> Play[BatchResultDict]:
        """Play many actions as one change.

        A collision or a no-op does not stop the batch. A malformed action refuses all of it.
        """
        return partial(turns.batch, call.input.actions)

    @routes.post(
        "/steps",
        models.steps_request,
        example={"steps": [{"session_id": SESSION_ID, "action": action}]},
        own_problems=("store_unavailable",),
        needs_api_key=True,
    )
    async def steps(call: Call[StepsRequest[Step[object]]]) -> StepsResultDict:
        """Play an action in each of many sessions.

        Steps run in order, and each stands or fails by itself. To make a retry safe, give each an
        `expected_version`.
        """
        return {"results": await answer_each(call.input.steps, play_step)}

    async def play_step(step: Step[object]) -> bytes:
        play = partial(turns.act, step.action)
        change = await sessions.change(step.session_id, play, step.expected_version)
        return frames.result(change.answer)

    @routes.post(
        f"{SESSION}/preview",
        models.action_request,
        conflict=models.conflict,
        permission="preview",
        example={"action": action},
    )
    async def preview(call: Call[ActionRequest[object]]) -> ResultDict:
        """See what an action would do.

        Nothing is stored, so the answer shows the stored version.
        """
        play = partial(turns.act, call.input.action)
        record = await routes.permitted(call)
        return sessions.preview(call.session_id, record, play, call.input.expected_version)

    @routes.change(f"{SESSION}/restart", ChangeRequest, own_problems=("action_limit_reached",))
    async def restart(call: Call[ChangeRequest]) -> Play[ResultDict]:
        """Restart.

        How far back that goes is one of the game's rules. It always counts as a change.
        """
        return turns.restart

    @routes.change(
        f"{SESSION}/load",
        models.load_request,
        example={"save": example_save(game)},
        own_problems=("invalid_save", "unsupported_save_version", "unauthorized"),
        permission="load",
        is_costly=True,
    )
    async def load(call: Call[LoadRequest[Save[Level]]]) -> Play[ResultDict]:
        """Replace the run with a save.

        The save's actions are played through the rules, so undo works afterwards. If the server has
        an API key, a save of other levels than the session's own needs it.
        """
        record = await routes.permitted(call)
        routes.caller(call).check_load(record, make_pack(game, call.input.save.levels))
        saved = await call.unless_abandoned(routes.backend.replays.restore(game, call.input.save))
        return partial(turns.load, saved)
