"""The models of the same names as plain dicts, which cost far less to build."""

from collections.abc import Sequence
from typing import Literal

from typing_extensions import TypedDict

from flipgames.games.gap_flip.models import Axis, CommandType, Status


class FlipDict(TypedDict):
    type: Literal["flip"]
    token: str
    axis: Axis


class CommandDict(TypedDict):
    type: CommandType


class CellDict(TypedDict):
    x: int
    y: int


class LandingsDict(TypedDict):
    horizontal: CellDict | None
    vertical: CellDict | None


class SpanDict(TypedDict):
    first: int
    last: int


class CorridorsDict(TypedDict):
    horizontal: SpanDict
    vertical: SpanDict


class TokenDict(TypedDict):
    id: str
    color: str
    position: CellDict
    goal: CellDict
    matched: bool
    flips: LandingsDict
    corridors: CorridorsDict


class StateDict(TypedDict):
    status: Status
    level: int
    level_count: int
    name: str | None
    width: int
    height: int
    grid: Sequence[str]
    tokens: list[TokenDict]
    moves: int
    par: int | None
    can_undo: bool


# A class could not have a field named from.
EffectDict = TypedDict(
    "EffectDict",
    {
        "action": FlipDict | CommandDict,
        "token": str | None,
        "from": CellDict | None,
        "to": CellDict | None,
    },
)
