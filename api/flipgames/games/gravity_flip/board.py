"""The corridor as text and as a picture."""

from flipgames.engine.pictures import INK, LINE, Circle, Line, Picture, Polygon, Shape, rectangle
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


def board_picture(run: Run) -> Picture:
    width = _CELL * (len(run.corridor.obstacles) + 1)
    shapes: list[Shape] = [Polygon(rectangle(0, 0, width, _HEIGHT), "#fff")]
    for index, side in enumerate(run.corridor.obstacles, start=1):
        x = index * _CELL
        base, tip = (0, 46) if side == "ceiling" else (_HEIGHT, _HEIGHT - 46)
        shapes += [
            Line([(x, 0), (x, _HEIGHT)], LINE),
            Polygon([(x + 8, base), (x + 48, base), (x + 28, tip)], _OBSTACLE),
        ]
    points = [(index * _CELL + _CELL // 2, _LANE[side]) for index, side in enumerate(run.path)]
    shapes += [Line([(0, y), (width, y)], INK, 6) for y in (0, _HEIGHT)]
    shapes += [Line(points, _RUNNER, 3, dashes=(4, 5)), Circle(points[-1], 16, _RUNNER)]
    heading = f"{run.corridor.name or f'Level {run.level}'}, score {run.score}"
    return Picture(heading, status_text(run), width, _HEIGHT, shapes)
