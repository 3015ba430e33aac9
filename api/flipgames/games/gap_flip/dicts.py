# `make schemas` writes this file from models.py. Do not edit it.
"""The models of the same names as plain dicts, which cost far less to build."""

from collections.abc import Mapping, Sequence
from typing import Literal, NotRequired

from typing_extensions import TypedDict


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
    corridors: NotRequired[CorridorsDict | None]


class StateDict(TypedDict):
    status: Literal["playing", "solved", "completed"]
    level: int
    level_count: int
    name: str | None
    width: int
    height: int
    grid: Sequence[str]
    tokens: Sequence[TokenDict]
    moves: int
    par: int | None
    can_undo: bool


class SessionDict(TypedDict):
    id: str
    game: str
    version: int
    state: Mapping[str, object]
    legal_actions: Sequence[object]
    status_text: str


class FlipDict(TypedDict):
    type: Literal["flip"]
    token: str
    axis: Literal["horizontal", "vertical"]


class CommandDict(TypedDict):
    type: Literal["undo", "next-room", "finish"]


EffectDict = TypedDict(
    "EffectDict",
    {
        "action": FlipDict | CommandDict,
        "token": str | None,
        "from": CellDict | None,
        "to": CellDict | None,
    },
)
