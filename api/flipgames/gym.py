"""Gymnasium environments, played in process. Importing this module registers them.

Each episode is one generated level. `reset(seed=n)` plays the level that a server makes of seed n.
"""

import operator
from abc import abstractmethod
from typing import Any, ClassVar, cast

import gymnasium
import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from flipgames.engine.fields import tidy_word
from flipgames.engine.game import CLEARED, DIFFICULTIES, AnyGame, Difficulty, as_any_game
from flipgames.engine.levels import generate_levels, make_pack
from flipgames.games.gap_flip import GapFlip
from flipgames.games.gap_flip import dicts as gap_flip
from flipgames.games.gravity_flip import GravityFlip
from flipgames.games.gravity_flip import dicts as gravity_flip

__all__ = ["GapFlipEnv", "GravityFlipEnv"]

_Array = NDArray[np.int8]
_Info = dict[str, Any]


class _PuzzleEnv(gymnasium.Env[_Array, int]):
    metadata = {"render_modes": ["ansi"], "render_fps": 4}  # noqa: RUF012 - Gymnasium's own form

    _game: ClassVar[AnyGame]
    _actions: ClassVar[tuple[str, ...]]
    _shape: ClassVar[tuple[int, ...]]

    def __init__(self, difficulty: Difficulty = "easy", render_mode: str | None = None) -> None:
        if tidy_word(difficulty) not in DIFFICULTIES:
            raise ValueError(f"difficulty must be one of {', '.join(DIFFICULTIES)}")
        if render_mode not in (None, "ansi"):
            raise ValueError("render_mode must be None or 'ansi'")
        self._difficulty = cast(Difficulty, tidy_word(difficulty))
        self.render_mode = render_mode
        self.action_space = spaces.Discrete(len(self._actions))  # type: ignore[assignment]
        self.observation_space = spaces.Box(0, 1, self._shape, np.int8)

    def reset(
        self, *, seed: int | None = None, options: _Info | None = None
    ) -> tuple[_Array, _Info]:
        seed = None if seed is None else operator.index(seed)  # Gymnasium refuses NumPy's integers.
        super().reset(seed=seed)
        self._seed = int(self.np_random.integers(2**53)) if seed is None else seed
        levels = generate_levels(self._game, self._seed, self._difficulty, 1)
        self._run = self._game.start(make_pack(self._game, levels))
        return self._observe(self._game.describe(self._run).state), self._info()

    def step(self, action: int) -> tuple[_Array, float, bool, bool, _Info]:
        if not self.action_space.contains(action):
            raise ValueError(f"action must be an integer from 0 to {len(self._actions) - 1}")
        self._run, outcome = self._game.reduce(self._run, self._actions[action])
        state = self._game.describe(self._run).state
        over = self._run.status != "playing"
        reward = 1.0 if self._run.status in CLEARED else -1.0 if over else -0.01
        return self._observe(state), reward, over, False, {**self._info(), "outcome": outcome}

    def action_masks(self) -> _Array:
        """1 for each action that the API lists as legal."""
        legal = self._game.describe(self._run).legal_actions
        return np.array([self._game.publish_action(a) in legal for a in self._actions], np.int8)

    def render(self) -> Any:
        return self._game.board_text(self._run) if self.render_mode == "ansi" else None

    def _info(self) -> _Info:
        return {"action_mask": self.action_masks(), "level_seed": self._seed}

    @abstractmethod
    def _observe(self, state: Any) -> _Array:
        """The observation of this game's own `StateDict`."""


class GravityFlipEnv(_PuzzleEnv):
    """Observations are [plane, side, column]: obstacles, the runner, and the places it has hit."""

    _game = as_any_game(GravityFlip())
    _actions = ("advance", "flip-advance")
    _shape = (3, 2, 49)

    def _observe(self, state: gravity_flip.StateDict) -> _Array:
        row = ("ceiling", "floor").index
        planes = np.zeros(self._shape, np.int8)
        for column, side in enumerate(state["corridor"][1:], start=1):
            planes[0, row(side), column] = 1
        planes[1, row(state["side"]), state["column"] - 1] = 1
        for failure in state["failures"]:
            planes[2, :, failure["column"]] = planes[0, :, failure["column"]]
        return planes


class GapFlipEnv(_PuzzleEnv):
    """Observations are [plane, y, x]: floor, then tokens A to C, then their goals."""

    _game = as_any_game(GapFlip())
    _actions = ("A h", "A v", "B h", "B v", "C h", "C v")
    _shape = (7, 7, 7)

    def _observe(self, state: gap_flip.StateDict) -> _Array:
        planes = np.zeros(self._shape, np.int8)
        floor = [[cell == "." for cell in row] for row in state["grid"]]
        planes[0, : state["height"], : state["width"]] = floor
        for index, token in enumerate(state["tokens"]):
            planes[1 + index, token["position"]["y"], token["position"]["x"]] = 1
            planes[4 + index, token["goal"]["y"], token["goal"]["x"]] = 1
        return planes


gymnasium.register("flipgames/GravityFlip-v1", f"{__name__}:GravityFlipEnv", max_episode_steps=200)
gymnasium.register("flipgames/GapFlip-v1", f"{__name__}:GapFlipEnv", max_episode_steps=200)
