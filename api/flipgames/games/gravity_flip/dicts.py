# `make schemas` writes this file from models.py. Do not edit it.
"""The models of the same names as plain dicts, which cost far less to build."""

from collections.abc import Mapping, Sequence
from typing import Literal

from typing_extensions import TypedDict


class FailureDict(TypedDict):
    level: int
    column: int
    action: Literal["advance", "flip-advance"]


class StateDict(TypedDict):
    status: Literal["playing", "deadlocked", "completed"]
    level: int
    level_count: int
    name: str | None
    column: int
    column_count: int
    side: Literal["floor", "ceiling"]
    gravity: Literal["down", "up"]
    score: int
    corridor: Sequence[Literal["floor", "ceiling"] | None]
    path: Sequence[Literal["floor", "ceiling"]]
    failures: Sequence[FailureDict]


class SessionDict(TypedDict):
    id: str
    game: str
    version: int
    state: Mapping[str, object]
    legal_actions: Sequence[object]
    status_text: str


class EffectDict(TypedDict):
    action: Literal["advance", "flip-advance"]
    level: int
    column: int
    side: Literal["floor", "ceiling"]
