"""A room in the form that the rules use.

A cell is a number, so a step along an axis is an addition. The numbering leaves a wall around the
room, so an edge ends a corridor as any other wall does.
"""

from collections.abc import Sequence
from functools import cache

from flipgames.engine.value import Value
from flipgames.games.gap_flip.level import LETTERS, MAX_SIDE, GapFlipLevel, without_tokens

ACROSS = 1
DOWN = MAX_SIDE + 1

Cells = tuple[int, ...]
"""Where each token is, in letter order."""

_IS_FLOOR = bytes(code == ord(".") for code in range(256))


class Room(Value):
    name: str | None
    par: int | None
    grid: tuple[str, ...]
    floor: bytes
    """Nonzero at each cell that is floor."""
    letters: tuple[str, ...]
    flips: tuple[tuple[str, int, int], ...]
    """Each of the room's flips in order: its action, its token's index and its step."""
    start: Cells
    goal: Cells


def x_and_y(cell: int) -> tuple[int, int]:
    return cell % DOWN, cell // DOWN - 1


def _by_cell(rows: Sequence[str]) -> str:
    return "".join(row.ljust(DOWN, "#") for row in ("", *rows, ""))


def floor_of(grid: Sequence[str]) -> bytes:
    return _by_cell(grid).encode().translate(_IS_FLOOR)


@cache  # So rooms with the same tokens share one tuple.
def flips_of(letters: tuple[str, ...]) -> tuple[tuple[str, int, int], ...]:
    return tuple(
        (f"{letter} {axis}", index, step)
        for index, letter in enumerate(letters)
        for axis, step in (("h", ACROSS), ("v", DOWN))
    )


def build_room(level: GapFlipLevel) -> Room:
    grid = tuple(map(without_tokens, level.start))
    start, goal = _by_cell(level.start), _by_cell(level.goal)
    letters = tuple(letter for letter in LETTERS if letter in start)
    return Room(
        name=level.name,
        par=level.par,
        grid=grid,
        floor=floor_of(grid),
        letters=letters,
        flips=flips_of(letters),
        start=tuple(map(start.index, letters)),
        goal=tuple(map(goal.index, letters)),
    )


def draw(grid: Sequence[str], letters: Sequence[str], cells: Cells) -> list[str]:
    """The grid with the tokens on it."""
    rows = [list(row) for row in grid]
    for letter, cell in zip(letters, cells, strict=True):
        x, y = x_and_y(cell)
        rows[y][x] = letter
    return ["".join(row) for row in rows]
