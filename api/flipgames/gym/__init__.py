"""Gymnasium environments, played in process. Importing this module registers them."""

import gymnasium

from flipgames.gym.single import GapFlipEnv, GravityFlipEnv

__all__ = ["GapFlipEnv", "GravityFlipEnv"]

for _name in "GravityFlip", "GapFlip":
    gymnasium.register(
        f"flipgames/{_name}-v1",
        entry_point=f"{__name__}:{_name}Env",
        vector_entry_point=f"{__name__}.vector:{_name}VectorEnv",
        max_episode_steps=200,
    )
