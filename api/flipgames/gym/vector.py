"""Many episodes at once in NumPy. It gives just what `SyncVectorEnv` would, only faster."""

import operator
from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded
from gymnasium.utils.seeding import np_random
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from flipgames.engine.encoding import Flags, Masks, Numbers, Observations
from flipgames.engine.game import Difficulty, Run
from flipgames.files.arguments import LevelsOrFile
from flipgames.gym.frames import RENDER_MODES, Frames
from flipgames.gym.levels import Levels, Start
from flipgames.gym.tasks import LOSS, STEP, WIN, Guide, Task

_Info = dict[str, Any]
_DRAWN_AHEAD = 64


class _Draws:
    """Each board's own random level numbers. They are drawn ahead, since one at a time is slow."""

    def __init__(self, boards: int, levels: int) -> None:
        self._levels = levels
        self._generators = [np_random()[0] for _ in range(boards)]
        self._drawn = np.zeros((boards, _DRAWN_AHEAD), np.int64)
        self._used = np.full(boards, _DRAWN_AHEAD)

    def seed(self, board: int, seed: int) -> None:
        self._generators[board], self._used[board] = np_random(seed)[0], _DRAWN_AHEAD

    def draw(self, boards: Numbers) -> Numbers:
        for board in boards[self._used[boards] == _DRAWN_AHEAD]:
            self._drawn[board] = self._generators[board].integers(self._levels, size=_DRAWN_AHEAD)
            self._used[board] = 0
        self._used[boards] += 1
        return np.asarray(self._drawn[boards, self._used[boards] - 1])


class _PuzzleVectorEnv(VectorEnv[Observations, Any, Any]):
    metadata = {  # noqa: RUF012 - Gymnasium's form
        "render_modes": RENDER_MODES,
        "render_fps": 4,
        "autoreset_mode": AutoresetMode.NEXT_STEP,
    }

    _game_id: ClassVar[str]

    def __init__(
        self,
        num_envs: int = 1,
        difficulty: Difficulty = "easy",
        render_mode: str | None = None,
        *,
        levels: LevelsOrFile | None = None,
        pool: int | None = None,
        max_episode_steps: int | None = None,
        distance: bool = False,
        **options: int | None,
    ) -> None:
        task = self._task = Task.of(self._game_id, options)
        assert task.encoding.boards
        self.num_envs = num_envs
        self.render_mode = render_mode
        self.single_action_space = spaces.Discrete(len(task.actions))
        self.single_observation_space = spaces.Box(0, 1, task.encoding.shape, task.encoding.dtype)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        # As in `gymnasium.make`, -1 means no limit.
        self._max_steps = np.inf if max_episode_steps in (None, -1) else max_episode_steps
        self._levels = Levels(task, difficulty, levels, pool)
        self._frames = Frames(task.game, self._levels, render_mode)
        self._bank = self._open(range(self._levels.count)) if self._levels.is_fixed else None
        self._draws = _Draws(num_envs, self._levels.count)
        self._boards = task.encoding.boards(num_envs)
        self._numbers, self._pars, self._steps = np.zeros((3, num_envs), np.int64)
        self._has_ended, self._has_started = np.zeros((2, num_envs), bool)
        self._runs: dict[int, Run] = {}
        """Each board's run. They are kept only for frames and distances, since they are slow."""
        self._is_guided = distance
        self._guides: dict[int, Guide] = {}

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: _Info | None = None
    ) -> tuple[Observations, _Info]:
        options = dict(options or {})
        is_reset = np.asarray(options.pop("reset_mask", np.ones(self.num_envs)), bool)
        seeds = self._seeds(seed)
        if len(seeds) != self.num_envs or is_reset.shape != (self.num_envs,):
            raise ValueError(f"A list of seeds or a reset_mask must have {self.num_envs} items")
        super().reset(seed=seeds[0])
        boards, numbers = np.flatnonzero(is_reset), []
        for board in boards:
            number = self._levels.asked_for(seeds[board], options)
            if seeds[board] is not None:
                self._draws.seed(int(board), seeds[board])
            numbers.append(self._draws.draw(np.array([board]))[0] if number is None else number)
        self._load(boards, np.array(numbers, np.int64))
        self._has_started[boards], self._has_ended[boards] = True, False
        return self._boards.planes.copy(), self._info(is_reset)

    def step(self, actions: Any) -> tuple[Observations, NDArray[np.float64], Flags, Flags, _Info]:
        """A board whose episode has just ended ignores its action, and starts the next."""
        actions, is_played = self._checked(actions), ~self._has_ended
        outcomes, won, lost = self._boards.step(actions)
        self._steps += 1
        for board, run in self._runs.items():
            self._runs[board] = self._task.game.reduce(run, self._task.actions[actions[board]])[0]
        rewards = np.where(won, WIN, np.where(lost, LOSS, STEP))
        if len(ended := np.flatnonzero(self._has_ended)):
            self._load(ended, self._draws.draw(ended))
            rewards[ended], outcomes[ended] = 0, None
        terminated, truncated = (won | lost) & is_played, self._steps >= self._max_steps
        self._has_ended = terminated | truncated
        info = self._info(np.ones(self.num_envs, bool))
        if is_played.any():
            info |= {"outcome": outcomes, "_outcome": is_played}
        return self._boards.planes.copy(), rewards, terminated, truncated, info

    def action_masks(self) -> Masks:
        """For each board, 1 for each action that the API lists as legal."""
        return self._boards.action_masks()

    def render(self) -> tuple[Any, ...] | None:
        runs = (run for _, run in sorted(self._runs.items()) if self.render_mode)
        return tuple(map(self._frames.render, runs)) or None

    def _seeds(self, seed: Any) -> list[Any]:
        if seed is None:
            return [None] * self.num_envs
        if np.ndim(seed) == 0:
            return [operator.index(seed) + board for board in range(self.num_envs)]
        return [None if one is None else operator.index(one) for one in seed]

    def _checked(self, actions: Any) -> Numbers:
        if not self._has_started.all():
            raise ResetNeeded("Call reset before step")
        given, count = np.asarray(actions), len(self._task.actions)
        is_list = given.shape == (self.num_envs,) and given.dtype.kind in "iu"
        if not is_list or given.min() < 0 or given.max() >= count:
            raise ValueError(f"actions must be {self.num_envs} integers from 0 to {count - 1}")
        return given.astype(np.intp, copy=False)

    def _open(self, numbers: Sequence[int]) -> tuple[list[Start], Observations, Numbers]:
        """These levels' starts, first observations and pars."""
        starts = list(map(self._levels.start, numbers))
        planes = np.stack([self._task.observe(start.run) for start in starts])
        return starts, planes, np.array([start.par for start in starts])

    def _load(self, boards: Numbers, numbers: Numbers) -> None:
        starts, planes, pars = self._bank or self._open(numbers.tolist())
        places = numbers if self._bank else np.arange(len(boards))
        self._boards.load(boards, planes[places])
        self._numbers[boards], self._pars[boards], self._steps[boards] = numbers, pars[places], 0
        if self.render_mode or self._is_guided:
            self._runs |= {board: starts[at].run for board, at in zip(boards, places, strict=True)}
        if self._is_guided:
            self._guides |= {board: self._task.guide(self._runs[board]) for board in boards}

    def _info(self, is_given: Flags) -> _Info:
        values = {
            "action_mask": self.action_masks() * is_given[:, None],
            **{key: value * is_given for key, value in self._levels.info(self._numbers).items()},
            "par": self._pars * is_given,
        }
        if self._is_guided:
            distances, optimal = np.zeros_like(self._pars), np.zeros_like(values["action_mask"])
            for board in np.flatnonzero(is_given).tolist():
                advice = self._task.advice(self._guides[board], self._runs[board])
                distances[board], optimal[board] = advice.values()
            values |= {"distance": distances, "optimal_actions": optimal}
        return values | {f"_{key}": is_given.copy() for key in values}


class GravityFlipVectorEnv(_PuzzleVectorEnv):
    _game_id = "gravity-flip"


class GapFlipVectorEnv(_PuzzleVectorEnv):
    _game_id = "gap-flip"
