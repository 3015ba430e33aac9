"""The room as text and as a picture."""

from flipgames.engine.pictures import (
    INK,
    LINE,
    Circle,
    Label,
    Line,
    Picture,
    Polygon,
    Shape,
    rectangle,
)
from flipgames.games.gap_flip.room import draw, x_and_y
from flipgames.games.gap_flip.rules import Run
from flipgames.games.gap_flip.view import COLORS, describe

_CELL = 48


def _heading(run: Run) -> str:
    name = run.room.name or f"Room {run.level}"
    return f"{name} (par {run.room.par})" if run.room.par else name


def board_text(run: Run) -> str:
    """The room as it is, beside the room as it should be."""
    room = run.room
    now = ["now", *map(" ".join, draw(room.grid, room.letters, run.cells))]
    goal = ["goal", *map(" ".join, draw(room.grid, room.letters, room.goal))]
    width = max(map(len, now))
    rows = [f"{left:<{width}}    {right}" for left, right in zip(now, goal, strict=True)]
    return "\n".join([_heading(run), *rows, describe(run).status_text, ""])


def board_picture(run: Run) -> Picture:
    room = run.room
    width, height = len(room.grid[0]) * _CELL, len(room.grid) * _CELL
    shapes: list[Shape] = [Polygon(rectangle(0, 0, width, height), "#fff")]
    shapes += [Line([(x, 0), (x, height)], LINE) for x in range(0, width + 1, _CELL)]
    shapes += [Line([(0, y), (width, y)], LINE) for y in range(0, height + 1, _CELL)]
    shapes += [
        Polygon(rectangle(x * _CELL, y * _CELL, _CELL, _CELL), INK)
        for y, row in enumerate(room.grid)
        for x, cell in enumerate(row)
        if cell == "#"
    ]
    for letter, cell in zip(room.letters, room.goal, strict=True):
        x, y = _centre(cell)
        outline = Line(rectangle(x - 21, y - 21, 42, 42), COLORS[letter], 3, dashes=(8, 6))
        shapes += [outline, Label((x - 13, y - 8), 11, INK, letter)]
    for letter, cell in zip(room.letters, run.cells, strict=True):
        x, y = _centre(cell)
        ink = "#fff" if letter == "A" else "#000"
        shapes += [Circle((x, y), 14, COLORS[letter]), Label((x, y + 6), 16, ink, letter)]
    return Picture(_heading(run), describe(run).status_text, width, height, shapes)


def _centre(cell: int) -> tuple[int, int]:
    x, y = x_and_y(cell)
    return x * _CELL + _CELL // 2, y * _CELL + _CELL // 2
