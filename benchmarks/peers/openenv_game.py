"""Gap Flip on OpenEnv. It runs in the peers' own environment."""

import sys
from typing import Any

import uvicorn
from openenv.core.env_server import Action, Environment, Observation, State, create_fastapi_app

from benchmarks.peers.rules import GAME, UVICORN, create, play


class Move(Action):
    action: GAME.models.action  # type: ignore[name-defined]
    request_id: int


class Answer(Observation):
    result: Any = None


class Room(Environment):
    SUPPORTS_CONCURRENT_SESSIONS = True
    session_id = ""

    def reset(self, level: object = None, **_: Any) -> Answer:
        self.session_id = create([GAME.models.level.model_validate(level)])
        return Answer()

    def step(self, action: Move, *_: Any, **__: Any) -> Answer:
        return Answer(result=play(self.session_id, action.action))

    async def step_async(self, action: Move, *_: Any, **__: Any) -> Answer:
        return self.step(action)

    @property
    def state(self) -> State:
        return State(episode_id=self.session_id)


app = create_fastapi_app(Room, Move, Answer, max_concurrent_envs=1000)
uvicorn.run(app, port=int(sys.argv[1]), log_level="warning", **UVICORN)
