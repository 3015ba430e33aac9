"""Shortest solutions."""

from collections.abc import Iterator

from flipgames.engine.search import Solution, shortest_path
from flipgames.games.gap_flip.room import Cells
from flipgames.games.gap_flip.rules import Run, corridor


def solve(run: Run, budget: int) -> Solution:
    floor, flips = run.room.floor, run.room.flips

    def moves(cells: Cells) -> Iterator[tuple[str, Cells]]:
        # This is `flipped` for all flips at once, which saves a sixth of a search's time.
        occupied = set(cells)
        for action, index, step in flips:
            landing = corridor(floor, occupied, cells[index], step)[2]
            if landing != cells[index]:
                moved = list(cells)
                moved[index] = landing
                yield action, tuple(moved)

    return shortest_path(run.cells, run.room.goal, moves, budget)
