"""How far each position of a run was from clearing its level."""

from collections.abc import Sequence
from itertools import groupby

from flipgames.engine.game import AnyGame, Run
from flipgames.engine.needs import solver_of
from flipgames.engine.search import Budget, Guidance


def review(game: AnyGame, runs: Sequence[Run], budget: int) -> list[Guidance]:
    """Each level gets an equal share of the budget, and passes on what it does not use."""
    levels = [[*group] for _, group in groupby(runs, key=lambda run: run.level)]
    found: list[Guidance] = []
    for index, level in enumerate(levels):
        share = Budget(budget // (len(levels) - index))
        found += map(solver_of(game).guide(level[0], share), level)
        budget -= share.spent
    return found


def progress(game: AnyGame, runs: Sequence[Run], budget: int) -> float | None:
    """1 - smallest distance / first distance, for runs in one level from its start."""
    distances = [one.distance for one in review(game, runs, budget)]
    if not distances[0]:
        return None
    # The search reached the start, so a position that it did not reach is no nearer.
    return 1 - min(one for one in distances if one is not None) / distances[0]
