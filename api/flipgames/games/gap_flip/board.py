"""The room as text and as a picture."""

from flipgames.engine.svg import INK, LINE, picture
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


def board_svg(run: Run) -> str:
    room = run.room
    shapes = [
        f'<rect x="{x * _CELL}" y="{y * _CELL}" width="{_CELL}" height="{_CELL}" '
        f'fill="{INK if cell == "#" else "#fff"}" stroke="{INK if cell == "#" else LINE}"/>'
        for y, row in enumerate(room.grid)
        for x, cell in enumerate(row)
    ]
    for letter, cell in zip(room.letters, room.goal, strict=True):
        x, y = _centre(cell)
        shapes += [
            f'<rect x="{x - 21}" y="{y - 21}" width="42" height="42" rx="8" fill="none" '
            f'stroke="{COLORS[letter]}" stroke-width="3" stroke-dasharray="6 4"/>',
            f'<text x="{x - 13}" y="{y - 8}" font-size="11" fill="{INK}">{letter}</text>',
        ]
    for letter, cell in zip(room.letters, run.cells, strict=True):
        x, y = _centre(cell)
        ink = "#fff" if letter == "A" else "#000"
        shapes += [
            f'<circle cx="{x}" cy="{y}" r="14" fill="{COLORS[letter]}"/>',
            f'<text x="{x}" y="{y + 6}" font-size="16" fill="{ink}">{letter}</text>',
        ]
    width, height = len(room.grid[0]) * _CELL, len(room.grid) * _CELL
    return picture(_heading(run), describe(run).status_text, width, height, shapes)


def _centre(cell: int) -> tuple[int, int]:
    x, y = x_and_y(cell)
    return x * _CELL + _CELL // 2, y * _CELL + _CELL // 2
