"""A counter on OpenEnv, with an observation of about 600 bytes. It runs in its own environment."""

import sys
from typing import Any

import uvicorn
from openenv.core.env_server import Action, Environment, Observation, State, create_fastapi_app


class Count(Action):
    by: int


class Total(Observation):
    total: int
    board: str


class Counter(Environment):
    SUPPORTS_CONCURRENT_SESSIONS = True
    total = 0

    def reset(self, *_: Any, **__: Any) -> Total:
        self.total = 0
        return Total(total=0, board="." * 500)

    def step(self, action: Count, *_: Any, **__: Any) -> Total:
        self.total += action.by
        return Total(total=self.total, board="." * 500)

    async def step_async(self, action: Count, *_: Any, **__: Any) -> Total:
        return self.step(action)

    @property
    def state(self) -> State:
        return State(step_count=self.total)


app = create_fastapi_app(Counter, Count, Total, max_concurrent_envs=1000)
uvicorn.run(app, port=int(sys.argv[1]), log_level="warning")
