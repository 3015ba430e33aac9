"""Gymnasium environments, played in process. Importing this module registers them."""

from functools import partial

import gymnasium

from flipgames.contract.api_models import schema_prefix
from flipgames.files.installed import installed_games
from flipgames.gym.single import GapFlipEnv, GravityFlipEnv, authored_env

__all__ = ["GapFlipEnv", "GravityFlipEnv"]

for _game in installed_games():
    _name = schema_prefix(_game.id)
    gymnasium.register(
        f"flipgames/{_name}-v{_game.rules_version}",
        f"{__name__}:{_name}Env" if _game.is_built_in else partial(authored_env, _game.id),
        vector_entry_point=f"{__name__}.vector:{_name}VectorEnv" if _game.is_built_in else None,
        max_episode_steps=200,
    )
