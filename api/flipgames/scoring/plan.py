"""What an evaluation plays, and under which limits."""

import re
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Literal, NamedTuple

from pydantic import Field

from flipgames.engine.fields import Input, Json
from flipgames.engine.game import DEFAULT_DIFFICULTY, DIFFICULTIES, AnyGame, Difficulty, Level, Run
from flipgames.engine.levels import (
    SUITE_SEEDS,
    Suite,
    check_generator,
    generate_levels,
    make_pack,
    suite_origins,
    with_pars,
)
from flipgames.engine.search import DEFAULT_BUDGET
from flipgames.errors.fatal import UsageError
from flipgames.files.arguments import generate_request
from flipgames.files.installed import game_named
from flipgames.files.reading import read_levels
from flipgames.files.suites import read_suite, suites_of


class Puzzle(NamedTuple):
    """One of a plan's levels. A level from a file has no difficulty or seed."""

    level: int
    """Its place in the plan, from 1."""
    difficulty: Difficulty | None = None
    seed: int | None = None

    @property
    def label(self) -> str:
        return f"{self.difficulty}-{self.seed}" if self.difficulty else f"level-{self.level}"


class LevelMaker(NamedTuple):
    """All that another process needs to make one level. A whole plan may be large."""

    game: AnyGame
    puzzle: Puzzle
    given: Level | None
    figures: dict[str, int] | None

    def level(self) -> Level:
        if self.given:
            return self.given
        assert self.puzzle.seed is not None and self.puzzle.difficulty
        return generate_levels(
            self.game, self.puzzle.seed, self.puzzle.difficulty, 1, self.figures
        )[0]

    def start(self) -> Run:
        return self.game.start(make_pack(self.game, [self.level()]))


class Selection(Input):
    """Some levels of a game."""

    game: str
    suite: Suite | None
    levels: list[Json] | None
    difficulty: list[Difficulty]
    seeds: tuple[int, int]
    """The first and the last. They count only where there is no suite and there are no levels."""
    figures: dict[str, int] | None = None
    """For generator 2."""

    @property
    def rules(self) -> AnyGame:
        return game_named(self.game)

    @property
    def level_count(self) -> int:
        if self.levels or self.suite:
            return sum(1 for _ in self.puzzles())
        return len(self.difficulty) * (self.seeds[1] - self.seeds[0] + 1)

    def puzzles(self) -> Iterator[Puzzle]:
        if self.levels:
            return map(Puzzle, range(1, len(self.levels) + 1))
        if self.suite and self.suite not in SUITE_SEEDS:
            return map(Puzzle, range(1, len(read_suite(self.rules, self.suite)) + 1))
        first, last = self.seeds
        seeded = ((name, seed) for name in self.difficulty for seed in range(first, last + 1))
        origins = suite_origins(self.suite) if self.suite else seeded
        return (Puzzle(number, *origin) for number, origin in enumerate(origins, start=1))

    def maker(self, puzzle: Puzzle) -> LevelMaker:
        game, given = self.rules, None
        if self.levels:
            given = game.models.level.model_validate(self.levels[puzzle.level - 1])
        elif self.suite:
            given = read_suite(game, self.suite)[puzzle.level - 1]
        return LevelMaker(game, puzzle, given, self.figures)


class Plan(Selection):
    """All that a score depends on, beside the bots themselves. It is stored with the episodes."""

    format_version: Literal[1, 2] = 2
    """Format 1 has no `about`, `label` or `figures`, and no `seconds`, `notes` or `progress`."""
    rules_version: int
    prompt_version: int
    bots: list[str]
    cmd: str | None
    """The one of `bots` that is a command line."""
    about: dict[str, Json] = Field(default_factory=dict)
    """The ABOUT of each bot that has one."""
    label: str | None = None
    max_moves: int
    timeout: float | None
    move_timeout: float | None
    retries: int

    @property
    def size(self) -> int:
        """The number of episodes."""
        return len(self.bots) * self.level_count


def read_seeds(text: str) -> tuple[int, int]:
    found = re.fullmatch(r"(\d{1,15})(?:-(\d{1,15}))?", text)
    if not found or int(found[1]) > int(found[2] or found[1]):
        raise UsageError("expected a seed such as 7, or a range such as 0-19")
    return int(found[1]), int(found[2] or found[1])


def select(
    game: AnyGame,
    suite: Suite | None,
    file: Path | None,
    seeds: tuple[int, int] | None,
    difficulties: Collection[str] | None,
    figures: dict[str, int],
) -> Selection:
    """With nothing given, 20 seeds of each difficulty, or a campaign if there is no generator."""
    if sum(map(bool, (suite, file, seeds or difficulties or figures))) > 1:
        raise UsageError("Give only one of --suite, --levels, and --seeds with --difficulty.")
    if suite and suite not in suites_of(game):
        raise UsageError(f"{game.title} has no suite {suite}.")
    if not {*(difficulties or ())} <= {*DIFFICULTIES}:
        raise UsageError(f"A difficulty is one of {', '.join(DIFFICULTIES)}.")
    if seeds or difficulties or figures:
        check_generator(game, figures or None)
        try:
            generate_request(0, None, figures)
        except ValueError as error:
            raise UsageError(str(error).replace("At /", "--")) from None
    levels = read_levels(file, [game])[1] if file else []
    if not (levels or game.has_generator):
        levels = with_pars(game, game.campaign, DEFAULT_BUDGET)
    # Figures leave a difficulty little to decide, so by default they take only the usual one.
    difficulties = difficulties or ([DEFAULT_DIFFICULTY] if figures else DIFFICULTIES)
    return Selection(
        game=game.id,
        suite=suite,
        levels=[level.model_dump(mode="json", exclude_none=True) for level in levels] or None,
        difficulty=[name for name in DIFFICULTIES if name in difficulties],
        seeds=seeds or (0, 19),
        figures=figures or None,
    )
