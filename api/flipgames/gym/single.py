"""One episode at a time, through the game's own reducer."""

import operator
from typing import Any, ClassVar

import gymnasium
from gymnasium import spaces

from flipgames.engine.encoding import Masks, Observations
from flipgames.engine.game import CLEARED, Difficulty
from flipgames.engine.levels import SEEDS
from flipgames.files.arguments import LevelsOrFile
from flipgames.gym.frames import RENDER_MODES, Frames
from flipgames.gym.levels import Levels
from flipgames.gym.tasks import LOSS, STEP, WIN, Task

_Info = dict[str, Any]


class PuzzleEnv(gymnasium.Env[Observations, int]):
    metadata = {"render_modes": RENDER_MODES, "render_fps": 4}  # noqa: RUF012 - Gymnasium's form

    _game_id: ClassVar[str]

    def __init__(
        self,
        difficulty: Difficulty = "easy",
        render_mode: str | None = None,
        *,
        levels: LevelsOrFile | None = None,
        pool: int | None = None,
        distance: bool = False,
        **options: int | None,
    ) -> None:
        self._task = Task.of(self._game_id, options)
        self._levels = Levels(self._task, difficulty, levels, pool)
        self._is_guided = distance
        self.render_mode = render_mode
        self._frames = Frames(self._task.game, self._levels, render_mode)
        self.action_space = spaces.Discrete(len(self._task.actions))  # type: ignore[assignment]
        self.observation_space = spaces.Box(
            0, 1, self._task.encoding.shape, self._task.encoding.dtype
        )

    def reset(
        self, *, seed: int | None = None, options: _Info | None = None
    ) -> tuple[Observations, _Info]:
        seed = None if seed is None else operator.index(seed)  # Gymnasium refuses NumPy's integers.
        number = self._levels.asked_for(seed, options or {})
        super().reset(seed=seed)
        if number is None:
            number = int(self.np_random.integers(self._levels.count))
        start = self._levels.start(number)
        if self._task.game.has_chance and self._levels.is_fixed:
            start = start.with_draws(int(self.np_random.integers(SEEDS)))
        self._run, par, self._rewarded = start.run, start.par, 0.0
        self._guide = self._task.guide(self._run) if self._is_guided else None
        self._episode = {**self._levels.info(number), "par": par}
        return self._task.observe(self._run), self._info()

    def step(self, action: int) -> tuple[Observations, float, bool, bool, _Info]:
        task = self._task
        if not self.action_space.contains(action):
            raise ValueError(f"action must be an integer from 0 to {len(task.actions) - 1}")
        self._run, outcome = task.game.reduce(self._run, task.actions[action])
        over = self._run.status != "playing"
        reward = WIN if self._run.status in CLEARED else LOSS if over else STEP
        if task.game.scorer:
            reward = self._score_gained()
        return task.observe(self._run), reward, over, False, {**self._info(), "outcome": outcome}

    def _score_gained(self) -> float:
        """Only a score that players are shown counts, since a hidden one could tell a secret."""
        shown = self._task.game.describe(self._run).state["score"]
        before = self._rewarded
        self._rewarded = shown if isinstance(shown, float) else before
        return self._rewarded - before

    def action_masks(self) -> Masks:
        """1 for each action that the API lists as legal."""
        return self._task.action_mask(self._run)

    def render(self) -> Any:
        return self._frames.render(self._run)

    def _info(self) -> _Info:
        advice = self._task.advice(self._guide, self._run) if self._guide else {}
        return {"action_mask": self.action_masks(), **self._episode, **advice}


class GravityFlipEnv(PuzzleEnv):
    """Observations are [plane, side, column]: obstacles, the runner, and the places it has hit."""

    _game_id = "gravity-flip"


class GapFlipEnv(PuzzleEnv):
    """Observations are [plane, y, x]: floor, then tokens A to C, then their goals."""

    _game_id = "gap-flip"


def authored_env(game_id: str, /, **options: Any) -> PuzzleEnv:
    made: PuzzleEnv = type("PuzzleEnv", (PuzzleEnv,), {"_game_id": game_id})(**options)
    return made
