"""An author's words and cells, as text and as a picture."""

import re
import textwrap
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

from flipgames.engine.fields import Json
from flipgames.engine.pictures import INK, LINE, Label, Line, Picture, Polygon, Shape, rectangle
from flipgames.engine.puzzle import Cell, Puzzle, State
from flipgames.games.authored.actions import Actions, Typed

# However large a level is, its picture stays within about this many pixels each way.
_MAX_PIXELS = 960
_CELL = 56
_COLOR = re.compile("#[0-9a-fA-F]{6}")
_LINE_HEIGHT, _LETTER_WIDTH, _LINE_LENGTH = 20, 9, 60


def publisher(actions: Actions) -> Callable[[Cell], Json]:
    def publish(cell: Cell) -> Json:
        fields = {
            "text": cell.text,
            "color": cell.color if cell.color and _COLOR.fullmatch(cell.color) else None,
            "action": cell.action and actions.publish(cell.action),
            "second_action": cell.second_action and actions.publish(cell.second_action),
        }
        return {name: value for name, value in fields.items() if value is not None}

    # A move changes few squares, and answers are only serialized, so they share these.
    remembered = lru_cache(4096)(publish)

    def publish_quickly(cell: Cell) -> Json:
        try:
            return remembered(cell)
        except TypeError:  # Its action holds a list.
            return publish(cell)

    return publish_quickly if isinstance(actions, Typed) else remembered


def board_text(rows: Sequence[Sequence[Cell]], words: str) -> str:
    width = max([len(cell.text) for row in rows for cell in row], default=0)
    lines = [" ".join([cell.text.ljust(width) for cell in row]).rstrip() for row in rows]
    return "\n".join(map(printable, [*lines, *words.splitlines()]))


def board_picture(puzzle: Puzzle[Any, Any], state: State, heading: str, status: str) -> Picture:
    rows = rows_of(puzzle, state)
    columns = max(map(len, rows), default=0)
    side = min(_CELL, _MAX_PIXELS // max(columns, len(rows), 1))
    words = puzzle.words(state).splitlines()
    lines = [part for line in words for part in textwrap.wrap(printable(line), _LINE_LENGTH)]
    del lines[_MAX_PIXELS // _LINE_HEIGHT :]
    width = max(side * columns, _LETTER_WIDTH * max(map(len, lines), default=1))
    left, height = (width - side * columns) // 2, side * len(rows)
    shapes: list[Shape] = []
    for y, row in enumerate(rows):
        for x, cell in enumerate(row):
            shapes += _square(cell, left + x * side, y * side, side)
    for line in lines:
        height += _LINE_HEIGHT
        shapes.append(Label((width // 2, height), 14, INK, line))
    return Picture(heading, status, width, height, shapes)


def rows_of(puzzle: Puzzle[Any, Any], state: State) -> Sequence[Sequence[Cell]]:
    rows = puzzle.cells(state)
    return [[Cell(cell) if isinstance(cell, str) else cell for cell in row] for row in rows]


def _square(cell: Cell, x: int, y: int, side: int) -> list[Shape]:
    color = cell.color or "#ffffff"
    # It goes into an SVG as it is, and may have come from a stranger's level.
    if not _COLOR.fullmatch(color):
        raise ValueError(f"A cell's color must be like #ffd23f, and {color!r:.40} is not")
    is_dark = sum(bytes.fromhex(color[1:])) < 3 * 128
    outline, middle = rectangle(x, y, side, side), (x + side // 2, y + side * 2 // 3)
    label = Label(middle, side // 2 or 1, "#ffffff" if is_dark else INK, printable(cell.text))
    return [Polygon(outline, color), Line(outline, LINE), label]


def printable(text: str) -> str:
    return (
        text if text.isprintable() else "".join(one if one.isprintable() else "?" for one in text)
    )
