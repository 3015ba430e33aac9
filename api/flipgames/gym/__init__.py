"""Gymnasium environments, played in process. Importing this module registers them."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import gymnasium
from pydantic import BaseModel

from flipgames.contract.api_models import schema_prefix
from flipgames.contract.requests import DEFAULT_RANKED_ACTIONS
from flipgames.engine.encoding import Observations
from flipgames.files.installed import installed_games
from flipgames.gym.single import GapFlipEnv, GravityFlipEnv, authored_env
from flipgames.gym.tasks import Task, is_integer
from flipgames.sim import Position

__all__ = ["GapFlipEnv", "GravityFlipEnv", "action_text", "observe"]


def observe(session: BaseModel | Mapping[str, Any] | Position, **sizes: int) -> Observations:
    """What an environment with these sizes would show of a Session or a `sim` position."""
    if isinstance(session, Position):
        return Task.of(session.game, sizes).encode(session.state.model_dump())
    fields = session.model_dump() if isinstance(session, BaseModel) else session
    return Task.of(fields["game"], sizes).encode(fields["state"])


def action_text(game_id: str, number: int, **sizes: int) -> str:
    """The action that has this number in an environment with these sizes, spelt as in a save."""
    actions = Task.of(game_id, sizes).actions
    if not (is_integer(number) and 0 <= number < len(actions)):
        raise ValueError(f"action must be an integer from 0 to {len(actions) - 1}")
    return actions[number]


for _game in installed_games():
    _name = schema_prefix(_game.id)
    gymnasium.register(
        f"flipgames/{_name}-v{_game.rules_version}",
        f"{__name__}:{_name}Env" if _game.is_built_in else partial(authored_env, _game.id),
        vector_entry_point=f"{__name__}.vector:{_name}VectorEnv" if _game.is_built_in else None,
        max_episode_steps=DEFAULT_RANKED_ACTIONS if _game.scorer else 200,
    )
