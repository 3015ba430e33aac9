"""Shortest solutions."""

from collections.abc import Iterator, Sequence

from flipgames.engine.search import Moves, Solution, shortest_path
from flipgames.games.gap_flip.actions import FLIPS
from flipgames.games.gap_flip.room import Cells
from flipgames.games.gap_flip.rules import Run, flipped


def moves_in(floor: bytes, letters: Sequence[str]) -> Moves[Cells]:
    flips = [
        (action, letters.index(flip.token), flip.step)
        for action, flip in FLIPS.items()
        if flip.token in letters
    ]

    def moves(cells: Cells) -> Iterator[tuple[str, Cells]]:
        # A disabled flip leads to a position that the search has already seen.
        for action, index, step in flips:
            yield action, flipped(floor, cells, index, step)

    return moves


def solve(run: Run, budget: int) -> Solution:
    room = run.room
    return shortest_path(run.cells, room.goal, moves_in(room.floor, room.letters), budget)
