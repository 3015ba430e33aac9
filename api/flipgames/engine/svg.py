"""The frame that every board picture shares."""

from collections.abc import Iterable
from html import escape

import wcwidth

INK = "#23283b"
PAPER = "#f7f4ec"
LINE = "#ddd7c8"
_MARGIN = 16
_HEADING = 32


def picture(heading: str, status: str, width: int, height: int, shapes: Iterable[str]) -> str:
    """A board of `width` by `height` under a heading, with `status` for screen readers."""
    inner = max(width, 9 * wcwidth.width(heading))
    across, down = inner + 2 * _MARGIN, height + _HEADING + 2 * _MARGIN
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{across}" height="{down}" '
            f'viewBox="0 0 {across} {down}" role="img" font-family="sans-serif" '
            'font-weight="bold" text-anchor="middle">',
            f"<title>{escape(status)}</title>",
            f'<rect width="{across}" height="{down}" rx="12" fill="{PAPER}"/>',
            f'<text x="{across // 2}" y="32" font-size="14" fill="{INK}">{escape(heading)}</text>',
            f'<g transform="translate({(across - width) // 2} {_MARGIN + _HEADING})">',
            *shapes,
            "</g>",
            "</svg>\n",
        ]
    )
