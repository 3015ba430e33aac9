"""Making packs, and finding out whether their levels can be solved."""

import re
from collections.abc import Mapping, Sequence
from typing import Literal, get_args

from pydantic_core import from_json, to_json

from flipgames.engine.capabilities import Generator
from flipgames.engine.game import DEFAULT_DIFFICULTY, DIFFICULTIES, AnyGame, Difficulty, Level
from flipgames.engine.generate import Generate
from flipgames.engine.needs import generator_of, solve
from flipgames.engine.pack import Pack, pack_in_use, shared_pack
from flipgames.engine.search import DEFAULT_BUDGET, Budget, Solution
from flipgames.engine.seeded_random import SeededRandom
from flipgames.engine.stated import without_solution
from flipgames.errors.refusal import no_such_level

Suite = Literal["quick-v1", "standard-v1", "deep-v1"]
"""Scores are compared by a suite's name, so its levels never change."""
SUITES: tuple[Suite, ...] = get_args(Suite)
SUITE_SEEDS: dict[Suite, range] = {"quick-v1": range(5), "standard-v1": range(25)}
"""For the suites that are generator 1's levels, the seeds of each difficulty."""

SEEDS = 2**53

# Generator 2 may have to search many rooms before one fits.
_SEARCHES = 4
_SEEDED_NAME = re.compile(r"(Easy|Medium|Hard|Expert) \d+\.\d+")


def make_pack(game: AnyGame, levels: Sequence[Level]) -> Pack[object]:
    """All that a player sees of a level comes from its pack, so no solution goes into one."""
    levels = [*map(without_solution, levels)]
    source = to_json(levels, exclude_none=True)
    return pack_in_use(game.id, source) or shared_pack(
        game.id, source, tuple(map(game.build_level, levels))
    )


def read_pack(game: AnyGame, source: bytes) -> Pack[object]:
    """The pack that had this `source`."""
    return pack_in_use(game.id, source) or make_pack(game, levels_of(game, source))


def levels_of(game: AnyGame, source: bytes | str, part: slice = slice(None)) -> list[Level]:
    return [game.models.level.model_validate(level) for level in from_json(source)[part]]


def generate_levels(game: AnyGame, request: Generate, budget: int | None = None) -> list[Level]:
    """The levels share a `budget` if there is one.

    Each level has its own random numbers, so a higher count keeps the first levels.
    """
    seed, figures = request.seed, request.figures
    assert seed is not None
    difficulty = request.difficulty or DEFAULT_DIFFICULTY
    generator = check_generator(game, figures)
    levels, shared = [], Budget(_SEARCHES * (budget or 0))
    for number in range(1, (request.count or 1) + 1):
        words = f"{game.id} {difficulty} {seed} {number}"
        if figures is None or not generator.generate_to:
            level = generator.generate(SeededRandom(words), difficulty)
        else:
            work = shared if budget else Budget(_SEARCHES * DEFAULT_BUDGET)
            level = generator.generate_to(SeededRandom(f"{words} v2"), difficulty, figures, work)
        levels.append(level.model_copy(update={"name": f"{difficulty.title()} {seed}.{number}"}))
    return levels


def dealt(game: AnyGame, levels: Sequence[Level], random: SeededRandom) -> Sequence[Level]:
    """In a game with chance, each level that has no seed for its draws is given one.

    The seed is then a part of the level, so saves, stores and contests keep it and hide it with the
    level's other secrets.
    """
    if not game.has_chance:
        return levels
    return [
        level.model_copy(update={"chance_seed": random.below(SEEDS)})
        if getattr(level, "chance_seed", None) is None
        else level
        for level in levels
    ]


def dealt_by_seed(game: AnyGame, levels: Sequence[Level], seed: object) -> Sequence[Level]:
    """For tools that repeat a game. A generated level's name gives each difficulty other draws."""
    return dealt(game, levels, SeededRandom(f"{seed} {levels[0].name}"))


def without_seed(level: Level) -> Level:
    return level.model_copy(update={"name": level.name and name_without_seed(level.name)})


def name_without_seed(name: str) -> str:
    """Of a generator's name, only the difficulty is left."""
    return seeded[1] if (seeded := _SEEDED_NAME.fullmatch(name)) else name


def check_generator(game: AnyGame, figures: Mapping[str, int] | None = None) -> Generator[Level]:
    generator = generator_of(game)
    if figures is not None and not generator.figures:
        raise no_such_level(
            "version", f"{game.title} has only generator 1, which takes no figures."
        )
    if other := next((name for name in figures or () if name not in generator.figures), None):
        takes = ", ".join(generator.figures)
        raise no_such_level(other, f"{game.title}'s generator takes {takes}. Leave out {other}.")
    return generator


def suite_origins(suite: Suite) -> list[tuple[Difficulty, int]]:
    """The difficulty and seed of each of a suite's levels, in order."""
    return [(difficulty, seed) for difficulty in DIFFICULTIES for seed in SUITE_SEEDS[suite]]


def solve_levels(game: AnyGame, levels: Sequence[Level], budget: int) -> list[Solution]:
    """Solve each level from its start, all within one budget.

    Every level first gets a small share, so that a huge one cannot starve those after it.
    """
    runs = [game.start(make_pack(game, [level])) for level in levels]
    share = budget // (4 * len(runs)) if len(runs) > 1 else 0
    solutions = [solve(game, run, share) for run in runs]
    budget -= sum(solution.spent for solution in solutions)
    for index, run in enumerate(runs):
        if solutions[index].status == "unknown":
            solutions[index] = solve(game, run, budget)
            budget -= solutions[index].spent
    return solutions
