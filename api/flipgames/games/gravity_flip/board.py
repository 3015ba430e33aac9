"""The corridor as text and as a picture."""

from flipgames.engine.svg import INK, LINE, picture
from flipgames.games.gravity_flip.models import Side
from flipgames.games.gravity_flip.rules import Run
from flipgames.games.gravity_flip.view import status_text

_CELL = 56
_HEIGHT = 120
_LANE = {"ceiling": 26, "floor": _HEIGHT - 26}
_RUNNER = "#0072b2"
_OBSTACLE = "#d55e00"


def board_text(run: Run) -> str:
    """`@` is the runner, `o` its path and `#` an obstacle."""

    def lane(side: Side) -> str:
        cells = ["#" if blocked == side else "." for blocked in (None, *run.corridor.obstacles)]
        for index, taken in enumerate(run.path):
            if taken == side:
                cells[index] = "@" if index + 1 == run.column else "o"
        return f"{side:<8} {' '.join(cells)}"

    return f"{lane('ceiling')}\n{lane('floor')}\n{status_text(run)}\n"


def board_svg(run: Run) -> str:
    width = _CELL * (len(run.corridor.obstacles) + 1)
    shapes = [f'<rect width="{width}" height="{_HEIGHT}" fill="#fff"/>']
    for index, side in enumerate(run.corridor.obstacles, start=1):
        x = index * _CELL
        base, tip = (0, 46) if side == "ceiling" else (_HEIGHT, _HEIGHT - 46)
        shapes += [
            f'<path d="M{x} 0V{_HEIGHT}" stroke="{LINE}"/>',
            f'<path d="M{x + 8} {base}H{x + 48}L{x + 28} {tip}Z" fill="{_OBSTACLE}"/>',
        ]
    points = [(index * _CELL + _CELL // 2, _LANE[side]) for index, side in enumerate(run.path)]
    shapes += [
        f'<path d="M0 0H{width}M0 {_HEIGHT}H{width}" stroke="{INK}" stroke-width="6"/>',
        f'<polyline points="{" ".join(f"{x},{y}" for x, y in points)}" fill="none" '
        f'stroke="{_RUNNER}" stroke-width="3" stroke-dasharray="2 7" stroke-linecap="round"/>',
        f'<circle cx="{points[-1][0]}" cy="{points[-1][1]}" r="16" fill="{_RUNNER}"/>',
    ]
    heading = f"{run.corridor.name or f'Level {run.level}'}, score {run.score}"
    return picture(heading, status_text(run), width, _HEIGHT, shapes)
