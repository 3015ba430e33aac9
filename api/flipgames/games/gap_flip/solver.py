"""Searches small enough for plain Python, which saves importing NumPy."""

from collections.abc import Iterator, Sequence
from functools import partial

from flipgames.engine.search import Budget, Solution, shortest_path
from flipgames.games.gap_flip.room import Cells
from flipgames.games.gap_flip.rules import Run, corridor

# Up to this many states take about as long as importing NumPy does.
_SMALL = 40_000


def moves(
    floor: bytes, flips: Sequence[tuple[str, int, int]], cells: Cells
) -> Iterator[tuple[str, Cells]]:
    # This is `flipped` for all flips at once, which saves a sixth of a search's time.
    occupied = set(cells)
    for action, index, step in flips:
        landing = corridor(floor, occupied, cells[index], step)[2]
        if landing != cells[index]:
            moved = list(cells)
            moved[index] = landing
            yield action, tuple(moved)


def solve(run: Run, budget: int) -> Solution:
    room = run.room
    in_room = partial(moves, room.floor, room.flips)
    solution = shortest_path(run.cells, room.goal, in_room, min(budget, _SMALL))
    if solution.status != "unknown" or budget <= _SMALL:
        return solution
    from flipgames.games.gap_flip import deep_search

    return deep_search.solve(room, run.cells, Budget(budget))
