"""What an evaluation plays, and under which limits."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from flipgames.engine.fields import Input, Json
from flipgames.engine.game import AnyGame, Difficulty, Level, Run
from flipgames.engine.levels import Suite, generate_levels, make_pack, suite_origins
from flipgames.files.installed import game_named
from flipgames.files.suites import read_suite


class Puzzle(NamedTuple):
    """One of a plan's levels. A level from a file has no difficulty or seed."""

    level: int
    """Its place in the plan, from 1."""
    difficulty: Difficulty | None = None
    seed: int | None = None

    @property
    def label(self) -> str:
        return f"{self.difficulty}-{self.seed}" if self.difficulty else f"level-{self.level}"


class Plan(Input):
    """All that a score depends on, beside the bots themselves. It is stored with the episodes."""

    format_version: Literal[1] = 1
    game: str
    rules_version: int
    prompt_version: int
    bots: list[str]
    cmd: str | None
    """The one of `bots` that is a command line."""
    suite: Suite | None
    levels: list[Json] | None
    difficulty: list[Difficulty]
    seeds: tuple[int, int]
    """The first and the last. They count only where there is no suite and there are no levels."""
    max_moves: int
    timeout: float | None
    move_timeout: float | None
    retries: int

    @property
    def rules(self) -> AnyGame:
        return game_named(self.game)

    @property
    def size(self) -> int:
        """The number of episodes."""
        if self.levels or self.suite:
            return len(self.bots) * sum(1 for _ in self.puzzles())
        return len(self.bots) * len(self.difficulty) * (self.seeds[1] - self.seeds[0] + 1)

    def puzzles(self) -> Iterator[Puzzle]:
        if self.levels:
            return map(Puzzle, range(1, len(self.levels) + 1))
        first, last = self.seeds
        seeded = ((name, seed) for name in self.difficulty for seed in range(first, last + 1))
        origins = suite_origins(self.suite) if self.suite else seeded
        return (Puzzle(number, *origin) for number, origin in enumerate(origins, start=1))

    def start(self, puzzle: Puzzle) -> Run:
        return self.rules.start(make_pack(self.rules, [self._level(puzzle)]))

    def _level(self, puzzle: Puzzle) -> Level:
        if self.levels:
            return self.rules.models.level.model_validate(self.levels[puzzle.level - 1])
        if self.suite:
            return read_suite(self.rules, self.suite)[puzzle.level - 1]
        assert puzzle.seed is not None and puzzle.difficulty
        return generate_levels(self.rules, puzzle.seed, puzzle.difficulty, 1)[0]
