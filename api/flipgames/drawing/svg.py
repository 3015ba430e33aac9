"""A picture as SVG."""

from collections.abc import Sequence
from html import escape

from flipgames.engine.pictures import PAPER, Circle, Label, Line, Picture, Point, Polygon, Shape


def draw_svg(picture: Picture) -> str:
    (across, down), (left, top) = picture.size, picture.origin
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{across}" height="{down}" '
            f'viewBox="0 0 {across} {down}" role="img" font-family="sans-serif" '
            'font-weight="bold" text-anchor="middle">',
            f"<title>{escape(picture.status)}</title>",
            f'<rect width="{across}" height="{down}" rx="12" fill="{PAPER}"/>',
            f'<g transform="translate({left} {top})">',
            *map(_element, picture.all_shapes),
            "</g>",
            "</svg>\n",
        ]
    )


def _element(shape: Shape) -> str:
    match shape:
        case Polygon(points, color):
            return f'<polygon points="{_listed(points)}" fill="{color}"/>'
        case Line(points, color, width, dashes):
            pattern = f' stroke-dasharray="{dashes[0]} {dashes[1]}"' if dashes else ""
            stroke = f'stroke="{color}" stroke-width="{width}"{pattern}'
            return f'<polyline points="{_listed(points)}" fill="none" {stroke}/>'
        case Circle((x, y), radius, color):
            return f'<circle cx="{x}" cy="{y}" r="{radius}" fill="{color}"/>'
        case Label((x, y), size, color, text):
            return f'<text x="{x}" y="{y}" font-size="{size}" fill="{color}">{escape(text)}</text>'


def _listed(points: Sequence[Point]) -> str:
    return " ".join(f"{x},{y}" for x, y in points)
