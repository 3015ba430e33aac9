"""Shortest solutions."""

from collections.abc import Iterator

from flipgames.engine.search import Solution, shortest_path
from flipgames.games.gap_flip.room import Cells
from flipgames.games.gap_flip.rules import Run, flipped


def solve(run: Run, budget: int) -> Solution:
    floor, flips = run.room.floor, run.room.flips

    def moves(cells: Cells) -> Iterator[tuple[str, Cells]]:
        # A disabled flip leads to a position that the search has already seen.
        for action, index, step in flips:
            yield action, flipped(floor, cells, index, step)

    return shortest_path(run.cells, run.room.goal, moves, budget)
