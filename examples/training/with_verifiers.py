"""Any game as a multi-turn environment for verifiers.

pip install verifiers
env = load_environment("gap-flip", seeds=range(1000))
"""

from collections.abc import Iterable
from typing import Any

import verifiers as vf
from datasets import Dataset

from examples.training.episode import Episode


class FlipEnvironment(vf.MultiTurnEnv):
    async def setup_state(self, state: vf.State) -> vf.State:
        state["episode"] = Episode(**state["info"])
        return state

    async def env_response(self, messages: vf.Messages, state: vf.State, **_: Any) -> vf.Messages:
        episode = state["episode"]
        episode.answer(messages[-1].content or "")
        response = [vf.UserMessage(content=episode.prompt)]
        if episode.is_over:
            state["final_env_response"] = response
        return response


def score(state: vf.State) -> float:
    return float(state["episode"].score)


def load_environment(
    game: str = "gap-flip", seeds: Iterable[int] = range(100), max_moves: int = 500
) -> FlipEnvironment:
    rows = [
        {
            "question": Episode(game, seed).prompt,
            "info": {"game": game, "seed": seed, "max_moves": max_moves},
        }
        for seed in seeds
    ]
    return FlipEnvironment(dataset=Dataset.from_list(rows), rubric=vf.Rubric(funcs=[score]))
