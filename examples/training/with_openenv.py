"""Any game as an OpenEnv environment, whose actions are a model's replies.

pip install openenv==0.10.0
uvicorn examples.training.with_openenv:app
"""

from typing import Any

from openenv.core.env_server import Action, Environment, Observation, State, create_fastapi_app

from examples.training.episode import Episode


class Reply(Action):
    text: str


class Prompt(Observation):
    prompt: str


class FlipEnvironment(Environment):
    SUPPORTS_CONCURRENT_SESSIONS = True

    def reset(
        self,
        seed: int | None = None,
        game: str = "gap-flip",
        max_moves: int | None = None,
        **_: Any,
    ) -> Prompt:
        self.episode = Episode(game, seed, max_moves)
        return Prompt(prompt=self.episode.prompt)

    def step(self, action: Reply, *_: Any, **__: Any) -> Prompt:
        episode = self.episode
        episode.answer(action.text)
        return Prompt(prompt=episode.prompt, done=episode.is_over, reward=episode.score)

    @property
    def state(self) -> State:
        return State(step_count=self.episode.moves)


app = create_fastapi_app(FlipEnvironment, Reply, Prompt, max_concurrent_envs=64)
