"""The models of the same names as plain dicts, which cost far less to build."""

from typing_extensions import TypedDict

from flipgames.games.gravity_flip.models import Gravity, LegalAction, Side, Status


class FailureDict(TypedDict):
    level: int
    column: int
    action: LegalAction


class StateDict(TypedDict):
    status: Status
    level: int
    level_count: int
    name: str | None
    column: int
    column_count: int
    side: Side
    gravity: Gravity
    score: int
    corridor: list[Side | None]
    path: list[Side]
    failures: list[FailureDict]


class EffectDict(TypedDict):
    action: LegalAction
    level: int
    column: int
    side: Side
