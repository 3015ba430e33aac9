"""Where an environment's episodes get their levels."""

import operator
from collections.abc import Mapping
from functools import cache, cached_property
from typing import Any, cast

from flipgames.engine.fields import tidy_word
from flipgames.engine.game import DIFFICULTIES, AnyGame, Difficulty, Level, Run
from flipgames.engine.generate import Generate
from flipgames.engine.levels import SEEDS, dealt_by_seed, generate_levels, make_pack
from flipgames.engine.needs import solve
from flipgames.engine.search import DEFAULT_BUDGET
from flipgames.engine.stated import stated_solution
from flipgames.files.arguments import LevelsOrFile, levels_in, naming_the_cause
from flipgames.files.installed import game_named
from flipgames.gym.tasks import NO_SOLUTION, Task, is_integer

FIRST_POOL_SEED = 1_000_000_000
"""Bots are scored on small seeds, so a pool that began at 0 would train them on their test."""


class Start:
    def __init__(self, game: AnyGame, level: Level, seed: int = 0) -> None:
        """In a game with chance, the draws follow from `seed`."""
        self._game, self._level, self._solution = game, level, stated_solution(level)
        self.run: Run = game.start(make_pack(game, dealt_by_seed(game, [level], seed)))

    def with_draws(self, seed: int) -> "Start":
        return Start(self._game, self._level, seed)

    @cached_property
    def par(self) -> int:
        """Finding it may take a search, so that waits until the level is played."""
        game, run = self._game, self.run
        par = game.par(run.pack.levels[0])
        return (
            par
            or len(solve(game, run, DEFAULT_BUDGET).actions or self._solution or ())
            or NO_SOLUTION
        )


class Levels:
    """Levels by number, which is an index into the user's levels or the pool, or else a seed."""

    def __init__(
        self, task: Task, difficulty: Difficulty, levels: LevelsOrFile | None, pool: int | None
    ) -> None:
        if tidy_word(difficulty) not in DIFFICULTIES:
            raise ValueError(f"difficulty must be one of {', '.join(DIFFICULTIES)}")
        if pool is not None and levels is not None:
            raise ValueError("Give either levels or pool")
        if task.figures and levels is not None:
            raise ValueError("Give either levels or the generator's figures")
        if pool is not None and not (is_integer(pool) and pool >= 1):
            raise ValueError("pool must be a whole number of levels, from 1")
        if levels is None and not task.game.generator:
            if pool is not None:
                raise ValueError(f"{task.game.title} has no generator, so it has no pool")
            levels = task.game.campaign
        self._game_id, self._figures = task.game.id, (*(task.figures or {}).items(),)
        self._difficulty = cast(Difficulty, tidy_word(difficulty))
        self._own = [] if levels is None else _own_starts(task, levels)
        self.is_fixed = levels is not None or pool is not None
        self.count = len(self._own) or operator.index(pool or SEEDS)
        self._first_seed = FIRST_POOL_SEED if pool else 0
        self._info_keys = ("level",) * self.is_fixed + ("level_seed",) * (levels is None)
        if task.game.has_secrets:
            self._info_keys = ()

    def info(self, number: Any) -> dict[str, Any]:
        """What `info` says of the level with this number, or of an array of them."""
        values = {"level": number, "level_seed": number + self._first_seed}
        return {key: values[key] for key in self._info_keys}

    def start(self, number: int) -> Start:
        if self._own:
            return self._own[number]
        make = _pooled if self.is_fixed else _generated
        return make(self._game_id, self._difficulty, self._figures, self._first_seed + number)

    def examples(self) -> list[Start]:
        """All of the user's levels, or the first that is generated."""
        return self._own or [self.start(0)]

    def asked_for(self, seed: int | None, options: Mapping[str, Any]) -> int | None:
        """The number of the level that `reset` asks for, or None for a random one."""
        if unknown := options.keys() - {"level"}:
            raise ValueError(f"Unknown option {unknown.pop()!r}; the only one is 'level'")
        if (level := options.get("level")) is None:
            return None if self.is_fixed else seed
        if not self.is_fixed:
            raise ValueError("The option 'level' needs levels= or pool=; otherwise give a seed")
        if not (is_integer(level) and 0 <= level < self.count):
            raise ValueError(f"The option 'level' must be from 0 to {self.count - 1}")
        return operator.index(level)


def _own_starts(task: Task, levels: LevelsOrFile) -> list[Start]:
    starts = [Start(task.game, level) for level in levels_in(task.game, levels)]
    for number, start in enumerate(starts):
        try:
            task.encoding.observe(task.game.describe(start.run).state)
        except ValueError as cause:
            fault = "is too large" if task.encoding.sizes else "cannot be encoded"
            raise ValueError(f"Level {number} {fault}: {cause}") from None
    return starts


def _generated(
    game_id: str, difficulty: Difficulty, figures: tuple[tuple[str, int], ...], seed: int
) -> Start:
    with naming_the_cause():
        request = Generate(seed=seed, difficulty=difficulty, **dict(figures))
        levels = generate_levels(game := game_named(game_id), request)
    return Start(game, levels[0], seed)


# All of a process's environments share this, so each level of a pool is made once.
_pooled = cache(_generated)
