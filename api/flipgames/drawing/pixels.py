"""A picture as pixels. This needs the png extra, whose Pillow brings a font of its own."""

import math
import unicodedata
from collections.abc import Iterator, Sequence
from io import BytesIO
from itertools import pairwise

from PIL import Image, ImageDraw, ImageFont

from flipgames.engine.pictures import PAPER, Circle, Label, Line, Picture, Point, Polygon

# Pillow does not smooth edges, so a picture is drawn this many times too large and then reduced.
_OVERSIZE = 2
# A picture up to this size is doubled, so that its small letters can be read.
_SMALL = 512

_Pixel = tuple[float, float]


def draw_png(picture: Picture) -> bytes:
    file = BytesIO()
    draw_image(picture, 2 if max(picture.size) <= _SMALL else 1).save(file, "PNG")
    return file.getvalue()


def draw_image(picture: Picture, zoom: int = 1) -> Image.Image:
    scale, (across, down), (left, top) = zoom * _OVERSIZE, picture.size, picture.origin
    image = Image.new("RGB", (across * scale, down * scale), PAPER)
    pen = ImageDraw.Draw(image)

    def place(point: _Pixel) -> _Pixel:
        return (left + point[0]) * scale, (top + point[1]) * scale

    for shape in picture.all_shapes:
        match shape:
            case Polygon(points, color):
                pen.polygon(list(map(place, points)), color)
            case Line(points, color, width, dashes):
                for part in _dashed(points, *dashes) if dashes else [points]:
                    pen.line(list(map(place, part)), color, width * scale)
            case Circle(centre, radius, color):
                pen.circle(place(centre), radius * scale, color)
            case Label(anchor, size, color, text):
                font = ImageFont.load_default(size * scale)
                # The font has no bold, so a thin outline stands in for it.
                bold = size * scale / 40
                pen.text(place(anchor), _plain(text), color, font, "ms", stroke_width=bold)
    return image.reduce(_OVERSIZE)


def _dashed(points: Sequence[Point], dash: int, gap: int) -> Iterator[Sequence[_Pixel]]:
    """The pattern runs on around corners, as it does in SVG."""
    at = 0.0
    for (x0, y0), (x1, y1) in pairwise(points):
        length = math.dist((x0, y0), (x1, y1))
        while at < length:
            if at + dash > 0:
                ends = max(at, 0) / length, min(at + dash, length) / length
                yield [(x0 + (x1 - x0) * end, y0 + (y1 - y0) * end) for end in ends]
            at += dash + gap
        at -= length + dash + gap


def _plain(text: str) -> str:
    """The font has little beyond ASCII, so accents are dropped and other letters become `?`."""
    letters = (one for one in unicodedata.normalize("NFKD", text) if not unicodedata.combining(one))
    return "".join(letters).encode("ascii", "replace").decode()
