"""Making packs, and finding out whether their levels can be solved."""

from collections.abc import Sequence
from typing import Literal

from pydantic_core import from_json, to_json

from flipgames.engine.game import DIFFICULTIES, AnyGame, Difficulty, Level
from flipgames.engine.pack import Pack, pack_in_use, shared_pack
from flipgames.engine.search import Solution
from flipgames.engine.seeded_random import SeededRandom

Suite = Literal["quick-v1", "standard-v1"]
SUITE_SEEDS: dict[Suite, range] = {"quick-v1": range(5), "standard-v1": range(25)}
"""Scores are compared by a suite's name, so its levels never change."""


def make_pack(game: AnyGame, levels: Sequence[Level]) -> Pack[object]:
    source = to_json(levels, exclude_none=True)
    return pack_in_use(game.id, source) or shared_pack(
        game.id, source, tuple(map(game.build_level, levels))
    )


def read_pack(game: AnyGame, source: bytes) -> Pack[object]:
    """The pack that had this `source`."""
    return pack_in_use(game.id, source) or make_pack(
        game, [game.models.level.model_validate(level) for level in from_json(source)]
    )


def generate_levels(game: AnyGame, seed: int, difficulty: Difficulty, count: int) -> list[Level]:
    """Each level has its own random numbers, so a higher count keeps the first levels."""
    levels = []
    for number in range(1, count + 1):
        level = game.generate(SeededRandom(f"{game.id} {difficulty} {seed} {number}"), difficulty)
        name = f"{difficulty.title()} {seed}.{number}"
        levels.append(level.model_copy(update={"name": name}))
    return levels


def suite_origins(suite: Suite) -> list[tuple[Difficulty, int]]:
    """The difficulty and seed of each of a suite's levels, in order."""
    return [(difficulty, seed) for difficulty in DIFFICULTIES for seed in SUITE_SEEDS[suite]]


def solve_levels(game: AnyGame, levels: Sequence[Level], budget: int) -> list[Solution]:
    """Solve each level from its start, all within one budget.

    Every level first gets a small share, so that a huge one cannot starve those after it.
    """
    runs = [game.start(make_pack(game, [level])) for level in levels]
    share = budget // (4 * len(runs)) if len(runs) > 1 else 0
    solutions = [game.solve(run, share) for run in runs]
    budget -= sum(solution.spent for solution in solutions)
    for index, run in enumerate(runs):
        if solutions[index].status == "unknown":
            solutions[index] = game.solve(run, budget)
            budget -= solutions[index].spent
    return solutions
