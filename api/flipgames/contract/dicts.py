"""The answer models of the same names as plain dicts.

Building a model for each answer would cost more than the move does. The type checker holds the
server to these, and a test holds these to the models. A game's own parts are left open here, and
have dicts of their own beside that game's models.
"""

from collections.abc import Mapping, Sequence
from typing import Generic, Literal, NamedTuple, NotRequired, TypeVar

from msgspec.json import encode
from typing_extensions import TypedDict

from flipgames.contract.answers import LevelStatus
from flipgames.engine.game import Outcome
from flipgames.engine.pars import CheckStatus
from flipgames.engine.search import SearchStatus
from flipgames.errors.codes import ProblemCode

EndReason = Literal["deleted", "expired", "revoked", "shutting_down"]

T = TypeVar("T")
DictT = TypeVar("DictT", covariant=True)


class Encoded(NamedTuple, Generic[DictT]):
    """A large answer that a worker has serialized, so that the event loop need not."""

    json: bytes

    @staticmethod
    def of(answer: T) -> "Encoded[T]":
        return Encoded(encode(answer))


class HealthDict(TypedDict):
    status: Literal["ok"]


class GameSummaryDict(TypedDict):
    id: str
    title: str
    url: str


class GameListDict(TypedDict):
    games: list[GameSummaryDict]


class GameDescriptionDict(GameSummaryDict):
    rules: Sequence[str]
    rules_version: int
    actions: Sequence[object]
    hints: bool
    suites: Sequence[str]
    levels: Sequence[object]


class SessionDict(TypedDict):
    id: str
    game: str
    version: int
    state: Mapping[str, object]
    legal_actions: Sequence[object]
    status_text: str


class OutcomeDict(TypedDict):
    outcome: Outcome
    changed: bool


class ResultDict(OutcomeDict):
    message: str
    effect: Mapping[str, object] | None
    session: SessionDict


class BatchResultDict(TypedDict):
    outcomes: list[OutcomeDict]
    session: SessionDict


class StepsResultDict(TypedDict):
    results: Sequence[object]


class ReplayFrameDict(OutcomeDict):
    message: str
    effect: Mapping[str, object] | None
    state: Mapping[str, object]
    status_text: str
    distance: NotRequired[int | None]
    best: NotRequired[object]


class ReplayResultDict(TypedDict):
    outcomes: list[OutcomeDict]
    state: Mapping[str, object]
    start: NotRequired[Mapping[str, object]]
    start_distance: NotRequired[int | None]
    frames: NotRequired[list[ReplayFrameDict]]
    next_frame: NotRequired[int | None]


class HintDict(TypedDict):
    status: SearchStatus
    distance: int | None
    actions: Sequence[object]


class FarthestGoalDict(TypedDict):
    distance: int
    goal: list[str]


class AnalysisDict(TypedDict):
    positions: int | None
    solutions: int | None
    farthest: FarthestGoalDict | None
    stuck: list[str] | None
    nearest: list[str] | None


class LevelCheckDict(TypedDict):
    status: CheckStatus
    par: int | None
    par_proven: bool | None
    stated_par: int | None
    analysis: NotRequired[AnalysisDict]


class CheckResultDict(TypedDict):
    levels: list[LevelCheckDict]


class LevelProgressDict(TypedDict):
    name: str | None
    status: LevelStatus
    moves: int
    par: int | None


class ProgressDict(TypedDict):
    levels: list[LevelProgressDict]


class LevelRecordDict(TypedDict):
    cleared: bool
    actions: int
    par: int | None
    par_proven: bool | None
    cleared_at: str | None


class RankedRecordDict(TypedDict):
    actions: int
    max_actions: int
    completed: bool
    score: float | None
    par_proven: bool | None
    levels: list[LevelRecordDict]
    levels_digest: str
    started_at: str
    last_action_at: str | None


class RecordsResultDict(TypedDict):
    records: Sequence[object]


class NewScorecardDict(TypedDict):
    id: str
    sessions: Sequence[str]


class ScorecardDict(TypedDict):
    id: str
    name: str | None
    levels_digest: str
    score: float | None
    episodes: list[RankedRecordDict]


class PermissionsDict(TypedDict):
    allowed: Sequence[str]


class ShareDict(TypedDict):
    share_id: str
    url: str


class ProblemErrorDict(TypedDict):
    pointer: str
    detail: str


class ProblemDict(TypedDict):
    type: str
    status: int
    title: str
    detail: str
    code: ProblemCode
    errors: list[ProblemErrorDict]
    request_id: NotRequired[str | int]
    """Only in a frame."""
    session: NotRequired[Mapping[str, object]]
    """Only with `version_conflict` and `action_limit_reached`."""


class SessionFrameDict(TypedDict):
    type: Literal["session"]
    session: SessionDict


class HeartbeatFrameDict(TypedDict):
    type: Literal["heartbeat"]


class EndFrameDict(TypedDict):
    type: Literal["end"]
    reason: EndReason
