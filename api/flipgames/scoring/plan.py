"""What an evaluation plays, and under which limits."""

import re
import secrets
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Literal, NamedTuple, Self

from pydantic import Field

from flipgames.contract.requests import DEFAULT_EPISODE_ACTIONS, DEFAULT_RANKED_ACTIONS
from flipgames.engine.fields import Input, Json
from flipgames.engine.game import DEFAULT_DIFFICULTY, DIFFICULTIES, AnyGame, Difficulty, Level, Run
from flipgames.engine.generate import Generate
from flipgames.engine.levels import (
    SUITE_SEEDS,
    Suite,
    check_generator,
    dealt_by_seed,
    generate_levels,
    make_pack,
    suite_origins,
)
from flipgames.engine.pars import find_pars, needs_par, trusted, with_par
from flipgames.engine.search import DEFAULT_BUDGET
from flipgames.engine.stated import without_solution
from flipgames.engine.tally import action_limit
from flipgames.errors.fatal import GameError, UsageError
from flipgames.files.arguments import generate_request
from flipgames.files.installed import game_named
from flipgames.files.reading import read_levels
from flipgames.files.suites import read_suite, suites_of

_USUAL_SEEDS = 20
_SECRET_SEEDS = range(10**12, 10**15 - 10**12)
"""They are too many for a bot to try, and leave room for a run to be given more."""


class PlannedLevel(NamedTuple):
    """One of a plan's levels. A level from a file has no difficulty or seed."""

    level: int
    """Its place in the plan, from 1."""
    difficulty: Difficulty | None = None
    seed: int | None = None

    @property
    def label(self) -> str:
        return f"{self.difficulty}-{self.seed}" if self.difficulty else f"level-{self.level}"

    def public_label(self, game: AnyGame) -> str:
        """A label has the seed in it, which would give a game's secrets away."""
        return f"level-{self.level}" if game.has_secrets else self.label


class LevelMaker(NamedTuple):
    """All that another process needs to make one level. A whole plan may be large."""

    game: AnyGame
    puzzle: PlannedLevel
    given: Level | None
    figures: dict[str, int] | None
    first_seed: int
    """The draws of a given level follow from it."""

    def level(self) -> Level:
        seed = f"{self.first_seed} {self.puzzle.level}" if self.given else self.puzzle.seed
        return dealt_by_seed(self.game, [self.given or self._generated()], seed)[0]

    def _generated(self) -> Level:
        assert self.puzzle.seed is not None and self.puzzle.difficulty
        request = Generate(
            seed=self.puzzle.seed, difficulty=self.puzzle.difficulty, **self.figures or {}
        )
        return generate_levels(self.game, request)[0]

    def start(self) -> Run:
        return self.game.start(make_pack(self.game, [self.level_as_played()]))

    def scored_level(self) -> Level:
        """A level from a file must have been through `with_pars`."""
        game, level = self.game, self.level()
        finding = trusted(game, level)
        # A generator cannot know what chance will deal, so only now can the par be found.
        if game.has_chance and needs_par(game) and not self.given:
            level = level.model_copy(update={"par": None})
            (finding,) = find_pars(game, [level], DEFAULT_BUDGET)
        return with_par(game, level, finding, self.puzzle.level - 1)

    def level_as_played(self) -> Level:
        """A log of format 2 may have levels with no par, which `scored_level` would refuse."""
        return self.scored_level() if self.game.has_chance else self.level()

    def proven_fields(self, budget: int) -> Json:
        level = self.level()
        (finding,) = find_pars(self.game, [level], budget)
        proven = with_par(self.game, level, finding, self.puzzle.level - 1)
        return proven.model_dump(mode="json", exclude_none=True)


class Selection(Input):
    """Some levels of a game."""

    game: str
    suite: Suite | None
    levels: list[Json] | None
    difficulty: list[Difficulty]
    seeds: tuple[int, int]
    """The first and the last. With a suite or levels, they decide only the draws of chance."""
    figures: dict[str, int] | None = None
    """For generator 2."""

    @property
    def rules(self) -> AnyGame:
        try:
            return game_named(self.game)
        except GameError as error:
            raise GameError(
                f"{error} For a game that is not installed, give --game module:class."
            ) from None

    @property
    def level_count(self) -> int:
        if self.levels or self.suite:
            return sum(1 for _ in self.puzzles())
        return len(self.difficulty) * (self.seeds[1] - self.seeds[0] + 1)

    @property
    def can_be_looked_up(self) -> bool:
        """Whether a bot could find the game's secrets by trying seeds."""
        uses_seeds = self.rules.has_chance or not (self.levels or self.suite)
        return self.rules.has_secrets and uses_seeds and self.seeds[0] < _SECRET_SEEDS.start

    @property
    def levels_without_pars(self) -> list[Level]:
        """The same before and after `with_pars`."""
        game, written = self.rules, self.levels or ()
        levels = map(without_solution, map(game.models.level.model_validate, written))
        return [one.model_copy(update={"par": None}) if needs_par(game) else one for one in levels]

    def puzzles(self) -> Iterator[PlannedLevel]:
        if self.levels:
            return map(PlannedLevel, range(1, len(self.levels) + 1))
        if self.suite and self.suite not in SUITE_SEEDS:
            return map(PlannedLevel, range(1, len(read_suite(self.rules, self.suite)) + 1))
        first, last = self.seeds
        seeded = ((name, seed) for name in self.difficulty for seed in range(first, last + 1))
        origins = suite_origins(self.suite) if self.suite else seeded
        return (PlannedLevel(number, *origin) for number, origin in enumerate(origins, start=1))

    def maker(self, puzzle: PlannedLevel) -> LevelMaker:
        game, given = self.rules, None
        if self.levels:
            given = game.models.level.model_validate(self.levels[puzzle.level - 1])
        elif self.suite:
            given = read_suite(game, self.suite)[puzzle.level - 1]
        return LevelMaker(game, puzzle, given, self.figures, self.seeds[0])

    def with_pars(self, budget: int, each: Callable[..., Iterable[Json]] = map) -> Self:
        """Its own levels, ready to be scored. Each gets the whole budget."""
        if not (self.levels and needs_par(self.rules)):
            return self
        prove = partial(LevelMaker.proven_fields, budget=budget)
        return self.model_copy(update={"levels": [*each(prove, map(self.maker, self.puzzles()))]})

    @property
    def usual_max_moves(self) -> int:
        if self.rules.scorer:
            return DEFAULT_RANKED_ACTIONS
        stated = (fields.get("par") or 0 for fields in self.levels or [self.figures or {}])
        return action_limit(DEFAULT_EPISODE_ACTIONS, max(stated))


class Plan(Selection):
    """All that a score depends on, beside the bots themselves. It is stored with the episodes."""

    format_version: Literal[1, 2, 3, 4] = 4
    """Format 3 has no unfinished episodes, own scores, `second_chances` or `traceback`. Format 2
    also has pars as they were stated, and no `par_proven`. Format 1 also has no `about`, `label` or
    `figures`, and no `seconds`, `notes` or `progress`."""
    rules_version: int
    prompt_version: int
    has_own_score: bool = False
    """It is kept so that runs can be compared where their game is not installed."""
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
    """With nothing given, 20 seeds of each difficulty, or a campaign if there is no generator.

    In a game with chance, seeds may go with a file, whose draws they then decide.
    """
    is_generated = (seeds and not (file and game.has_chance)) or difficulties or figures
    if sum(map(bool, (suite, file, is_generated))) > 1:
        raise UsageError("Give only one of --suite, --levels, and --seeds with --difficulty.")
    if suite and suite not in suites_of(game):
        raise UsageError(f"{game.title} has no suite {suite}.")
    if not {*(difficulties or ())} <= {*DIFFICULTIES}:
        raise UsageError(f"A difficulty is one of {', '.join(DIFFICULTIES)}.")
    if is_generated:
        check_generator(game, figures or None)
        try:
            generate_request(0, None, figures)
        except ValueError as error:
            raise UsageError(str(error).replace("At /", "--")) from None
    levels = read_levels(file, [game])[1] if file else []
    if not (levels or game.generator):
        levels = [*game.campaign]
    # Figures leave a difficulty little to decide, so by default they take only the usual one.
    difficulties = difficulties or ([DEFAULT_DIFFICULTY] if figures else DIFFICULTIES)
    is_secret = game.has_chance or (game.has_secrets and not (levels or suite))
    first = secrets.choice(_SECRET_SEEDS) if is_secret else 0
    return Selection(
        game=game.id,
        suite=suite,
        levels=[level.model_dump(mode="json", exclude_none=True) for level in levels] or None,
        difficulty=[name for name in DIFFICULTIES if name in difficulties],
        seeds=seeds or (first, first + _USUAL_SEEDS - 1),
        figures=figures or None,
    )
