"""A board as a few kinds of shape, which can be drawn as SVG or as pixels."""

from collections.abc import Sequence
from typing import NamedTuple

import wcwidth

INK = "#23283b"
PAPER = "#f7f4ec"
LINE = "#ddd7c8"
_MARGIN = 16
_HEADING = 32

Point = tuple[int, int]


class Polygon(NamedTuple):
    points: Sequence[Point]
    color: str


class Line(NamedTuple):
    points: Sequence[Point]
    color: str
    width: int = 1
    dashes: tuple[int, int] | None = None
    """The lengths of a dash and of a gap."""


class Circle(NamedTuple):
    centre: Point
    radius: int
    color: str


class Label(NamedTuple):
    anchor: Point
    """The middle of the text's baseline."""
    size: int
    color: str
    text: str


Shape = Polygon | Line | Circle | Label


class Picture(NamedTuple):
    """A board of `width` by `height` under a heading, with `status` for screen readers."""

    heading: str
    status: str
    width: int
    height: int
    shapes: Sequence[Shape]

    @property
    def size(self) -> Point:
        inner = max(self.width, 9 * wcwidth.width(self.heading))
        return inner + 2 * _MARGIN, self.height + _HEADING + 2 * _MARGIN

    @property
    def origin(self) -> Point:
        """Where the shapes' coordinates start."""
        return (self.size[0] - self.width) // 2, _MARGIN + _HEADING

    @property
    def all_shapes(self) -> list[Shape]:
        return [Label((self.width // 2, -_MARGIN), 14, INK, self.heading), *self.shapes]


def rectangle(x: int, y: int, width: int, height: int) -> list[Point]:
    """The outline, ending where it began."""
    return [(x, y), (x + width, y), (x + width, y + height), (x, y + height), (x, y)]
