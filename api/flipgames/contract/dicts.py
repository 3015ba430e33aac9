# `make schemas` writes this file from the models. Do not edit it.
"""The models of the same names as plain dicts, which cost far less to build."""

from collections.abc import Mapping, Sequence
from typing import Literal, NotRequired

from typing_extensions import TypedDict


class HealthDict(TypedDict):
    status: Literal["ok"]


class GameSummaryDict(TypedDict):
    id: str
    title: str
    url: str


class GameListDict(TypedDict):
    games: Sequence[GameSummaryDict]


class ControlsDict(TypedDict):
    actions: Sequence[str]
    forms: NotRequired[Sequence[Mapping[str, object]]]
    lists_actions: NotRequired[bool]
    has_score: NotRequired[bool]
    keys: Mapping[str, str]
    has_secrets: bool
    has_generator: bool


class GameDescriptionDict(TypedDict):
    id: str
    title: str
    url: str
    rules: Sequence[str]
    rules_version: int
    actions: Sequence[object]
    hints: bool
    sign_in: NotRequired[bool]
    suites: NotRequired[Sequence[str]]
    levels: Sequence[object]
    controls: NotRequired[ControlsDict | None]


class SessionDict(TypedDict):
    id: str
    game: str
    version: int
    state: Mapping[str, object]
    legal_actions: Sequence[object]
    status_text: str


class OutcomeDict(TypedDict):
    outcome: str
    changed: bool


class ResultDict(TypedDict):
    outcome: str
    changed: bool
    message: str
    effect: Mapping[str, object] | None
    session: SessionDict


class BatchResultDict(TypedDict):
    outcomes: Sequence[OutcomeDict]
    session: SessionDict


class StepsResultDict(TypedDict):
    results: Sequence[object]


class ReplayFrameDict(TypedDict):
    outcome: str
    changed: bool
    message: str
    effect: Mapping[str, object] | None
    state: Mapping[str, object]
    status_text: str
    distance: NotRequired[int | None]
    best: NotRequired[object | None]


class ReplayResultDict(TypedDict):
    outcomes: Sequence[OutcomeDict]
    state: Mapping[str, object]
    start: NotRequired[Mapping[str, object] | None]
    start_distance: NotRequired[int | None]
    frames: NotRequired[Sequence[ReplayFrameDict] | None]
    next_frame: NotRequired[int | None]


class HintDict(TypedDict):
    status: Literal["found", "unsolvable", "unknown"]
    distance: int | None
    actions: Sequence[object]


class FarthestGoalDict(TypedDict):
    distance: int
    goal: Sequence[str]


class AnalysisDict(TypedDict):
    positions: int | None
    solutions: int | None
    farthest: FarthestGoalDict | None
    stuck: Sequence[str] | None
    nearest: Sequence[str] | None


class LevelCheckDict(TypedDict):
    status: Literal["solvable", "unsolvable", "unknown"]
    par: int | None
    par_proven: NotRequired[bool | None]
    stated_par: int | None
    analysis: NotRequired[AnalysisDict | None]


class CheckResultDict(TypedDict):
    levels: Sequence[LevelCheckDict]


class LevelProgressDict(TypedDict):
    name: str | None
    status: Literal["cleared", "playing", "ahead"]
    moves: int
    par: int | None


class ProgressDict(TypedDict):
    levels: Sequence[LevelProgressDict]


class LevelRecordDict(TypedDict):
    cleared: bool
    actions: int
    par: int | None
    par_proven: NotRequired[bool | None]
    cleared_at: NotRequired[str | None]
    score: NotRequired[float | None]


class RankedRecordDict(TypedDict):
    actions: int
    max_actions: int
    completed: bool
    score: float | None
    par_proven: NotRequired[bool | None]
    levels: Sequence[LevelRecordDict]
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
    episodes: Sequence[RankedRecordDict]


class NewContestDict(TypedDict):
    id: str


class StandingDict(TypedDict):
    rank: int
    entry_id: str
    name: str | None
    player: NotRequired[str | None]
    status: NotRequired[Literal["playing", "won", "lost"]]
    score: float
    actions: int
    seconds: float | None


class OwnStandingDict(TypedDict):
    rank: int
    entry_id: str
    name: str | None
    player: NotRequired[str | None]
    status: NotRequired[Literal["playing", "won", "lost"]]
    score: float
    actions: int
    seconds: float | None
    contest_id: str
    total: int


class PlayerEntriesDict(TypedDict):
    entries: Sequence[OwnStandingDict]
    next_cursor: str | None


class ContestSummaryDict(TypedDict):
    id: str
    name: str | None
    max_actions: int
    open: bool
    opens_at: NotRequired[str | None]
    day_ends_at: NotRequired[str | None]
    closes_at: str | None
    closed: bool
    total: int


class ContestListDict(TypedDict):
    contests: Sequence[ContestSummaryDict]
    next_cursor: str | None


class ContestDict(TypedDict):
    id: str
    name: str | None
    max_actions: int
    open: bool
    opens_at: NotRequired[str | None]
    day_ends_at: NotRequired[str | None]
    closes_at: str | None
    closed: bool
    total: int
    levels: Sequence[object] | None
    seed: int | None
    standings: Sequence[StandingDict]
    next_cursor: str | None


class PermissionsDict(TypedDict):
    allowed: Sequence[str]


class ShareDict(TypedDict):
    share_id: str
    url: str


class ProblemErrorDict(TypedDict):
    pointer: str
    detail: str


class ProblemDict(TypedDict):
    type: NotRequired[str]
    status: int
    title: str
    detail: str
    code: str
    errors: Sequence[ProblemErrorDict]


class ConflictDict(TypedDict):
    type: NotRequired[str]
    status: int
    title: str
    detail: str
    code: str
    errors: Sequence[ProblemErrorDict]
    session: SessionDict


class TaggedRecordDict(TypedDict):
    actions: int
    max_actions: int
    completed: bool
    score: float | None
    par_proven: NotRequired[bool | None]
    levels: Sequence[LevelRecordDict]
    levels_digest: str
    started_at: str
    last_action_at: str | None
    type: Literal["record"]


class SessionFrameDict(TypedDict):
    type: Literal["session"]
    session: SessionDict


class HeartbeatFrameDict(TypedDict):
    type: Literal["heartbeat"]


class EndFrameDict(TypedDict):
    type: Literal["end"]
    reason: str
