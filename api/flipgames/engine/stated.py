"""What a level's author may say of it: its par, and moves that win it."""

from collections.abc import Sequence
from functools import cache

from flipgames.engine.fields import Moves
from flipgames.engine.game import Level, LevelT


def stated_par(level: Level) -> int | None:
    return getattr(level, "par", None)


def stated_solution(level: Level) -> Sequence[str] | None:
    return getattr(level, "solution", None) if takes_solution(type(level)) else None


def without_solution(level: LevelT) -> LevelT:
    return level.model_copy(update={"solution": None}) if stated_solution(level) else level


@cache
def takes_solution(level: type[Level]) -> bool:
    """A level that declares another kind of `solution`, as a Sudoku may, keeps it as its own."""
    field = level.model_fields.get("solution")
    return field is not None and field.annotation == Moves | None
