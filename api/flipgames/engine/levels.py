"""Making packs, and finding out whether their levels can be solved."""

from collections.abc import Sequence

from pydantic_core import from_json, to_json

from flipgames.engine.game import AnyGame, Difficulty, Level
from flipgames.engine.pack import Pack, pack_in_use, shared_pack
from flipgames.engine.search import Solution
from flipgames.engine.seeded_random import SeededRandom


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
