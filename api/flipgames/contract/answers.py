"""What the server answers, for any game."""

from typing import Annotated, Any, Generic, Literal

from pydantic import AwareDatetime, Field
from typing_extensions import TypeVar

from flipgames.engine.fields import INT64, Output
from flipgames.engine.pars import CheckStatus
from flipgames.engine.permissions import PERMISSIONS
from flipgames.engine.search import SearchStatus

ActionT = TypeVar("ActionT")
EffectT = TypeVar("EffectT")
ItemT = TypeVar("ItemT")
LevelT = TypeVar("LevelT")
SessionT = TypeVar("SessionT")
StateT = TypeVar("StateT")

LevelStatus = Literal["cleared", "playing", "ahead"]

# Without the format, generators for typed languages choose 32 bits.
_Score = Annotated[float, Field(ge=0, le=1, json_schema_extra={"format": "double"})]


class Health(Output):
    """The check passed."""

    status: Literal["ok"]


class GameSummary(Output):
    """A game that the server offers."""

    id: str
    title: str
    url: str
    """The path that the game's routes start with."""


class GameList(Output):
    """The games that the server offers."""

    games: list[GameSummary]


class Controls(Output):
    """What a screen needs in order to play a game that it does not know."""

    actions: list[str]
    """Every move that any position can have."""
    keys: dict[str, str]
    """The action of each key, by its `KeyboardEvent.key`."""
    has_secrets: bool
    """If so, there is no undo or restart, and the save and replay open when the run is over."""
    has_generator: bool


class GameDescription(GameSummary, Generic[LevelT, ActionT]):
    """A game and its campaign."""

    rules: list[str]
    """The rules in brief."""
    rules_version: int
    actions: list[ActionT]
    """An example of each kind of action."""
    hints: bool
    """Whether this server answers `hint` and `levels/check`."""
    suites: list[str] = Field(default_factory=list)
    """The suites that a scorecard can be made of."""
    levels: list[LevelT]
    """The campaign. It is empty for a game with secrets."""
    controls: Controls | None = None
    """Only for a game that is not built in."""


class Session(Output, Generic[StateT, ActionT]):
    """One player's run."""

    id: str
    """A secret: whoever has it can read, play and delete the session. Under a watch-only link it
    is the share id instead."""
    game: str
    version: Annotated[int, INT64]
    """Starts at 0, and rises by one with each request that changes the run."""
    state: StateT
    legal_actions: list[ActionT]
    """Ready to post, in a fixed order."""
    status_text: str
    """One sentence for a person or a screen reader."""


class Outcome(Output):
    """What the rules decided about an action."""

    outcome: str
    """Later releases may add outcomes."""
    changed: bool


class Result(Outcome, Generic[SessionT, EffectT]):
    """What a request did, and the session after it."""

    message: str
    """What happened, or why nothing did."""
    effect: EffectT | None
    """What a front end needs to animate the action; null for a no-op, restart or load."""
    session: SessionT


class BatchResult(Output, Generic[SessionT]):
    """What each action of a batch did, and the session after the last."""

    outcomes: list[Outcome]
    session: SessionT


class StepsResult(Output, Generic[ItemT]):
    """A result or a problem for each step, told apart by `type`."""

    results: list[ItemT]


class ReplayFrame(Outcome, Generic[StateT, EffectT, ActionT]):
    """One action of a replay, with all that a viewer needs to show it."""

    message: str
    effect: EffectT | None
    state: StateT
    """After the action."""
    status_text: str
    distance: int | None = None
    """With `distances`, the fewest moves that then clear the state's level. Null if no way is
    known within the search's budget."""
    best: ActionT | None = None
    """With `distances`, an action that would have been shortest in this one's place, which is
    this one if it was. Null if none is known."""


FrameT = TypeVar("FrameT", default=ReplayFrame[Any, Any, Any])


class ReplayResult(Output, Generic[StateT, FrameT]):
    """What each action did, and the state after the last."""

    outcomes: list[Outcome]
    state: StateT
    start: StateT | None = None
    """With `frames`, the state before the first of them."""
    start_distance: int | None = None
    """With `distances`, that of `start`."""
    frames: list[FrameT] | None = None
    """Only if they were asked for."""
    next_frame: int | None = None
    """With `frames`, the `first_frame` of the next page; null on the last."""


class Hint(Output, Generic[ActionT]):
    """A shortest way to clear the current level."""

    status: SearchStatus
    """`unknown` means that the search used up its budget."""
    distance: int | None
    actions: list[ActionT]


class FarthestGoal(Output):
    """The hardest goal that a room can have with its start."""

    distance: int
    goal: list[str]


class Analysis(Output):
    """What can be reached in a level. What does not apply, or the budget cut short, is null."""

    positions: int | None
    """How many can be reached from the start."""
    solutions: Annotated[int, INT64] | None
    """How many shortest ones there are."""
    farthest: FarthestGoal | None
    stuck: list[str] | None
    """In an unsolvable room, the tokens that can never reach their goals."""
    nearest: list[str] | None
    """In an unsolvable room, a goal that can be reached and is most like the wanted one."""


class LevelCheck(Output):
    """Whether a level can be solved."""

    status: CheckStatus
    """`unknown` means that the search used up its budget."""
    par: int | None
    """The fewest actions that solve it, or else the length of its `solution`."""
    par_proven: bool | None = None
    """False if the search gave up, so that any `par` is the length of the level's `solution`."""
    stated_par: int | None
    """The level's own `par`, to compare."""
    analysis: Analysis | None = None
    """Only if it was asked for."""


class CheckResult(Output):
    """A check for each level, in order."""

    levels: list[LevelCheck]


class LevelProgress(Output):
    """How far a run has got in one level."""

    name: str | None
    """It is its author's text: show it as text."""
    status: LevelStatus
    """A solved room is `cleared`, even before it is left."""
    moves: int
    """The moves that stand in this level."""
    par: int | None


class Progress(Output):
    """A run, level by level."""

    levels: list[LevelProgress]


class LevelRecord(Output):
    """What one level of a ranked session took."""

    cleared: bool
    """Whether it was ever cleared."""
    actions: int
    """Those counted while it was the current level and had never been cleared."""
    par: int | None
    par_proven: bool | None = None
    """False if the level is beyond the search, so that `par` is the length of its `solution`. Null
    if a release before 2.0 started the record, since those took the par as it was stated."""
    cleared_at: AwareDatetime | None = None
    """When it was first cleared. Null if it never was, or if release 1.1 counted that."""


class RankedRecord(Output):
    """What was played in a ranked session. Undo and restart take nothing out of it."""

    actions: int
    """Every action and restart that reached the rules, no-ops too."""
    max_actions: int
    completed: bool
    """Whether the run's status has ever been `completed`."""
    score: _Score | None
    """The mean over the levels of par / actions, which is at most 1, and 0 for a level that was
    never cleared. Null only if a release before 2.0 started the record without a par."""
    par_proven: bool | None = None
    """Whether every level's is."""
    levels: list[LevelRecord]
    levels_digest: str
    """Equal for the same levels on any server, whatever their names. Empty for secret ones."""
    started_at: AwareDatetime
    last_action_at: AwareDatetime | None


class RecordsResult(Output, Generic[ItemT]):
    """A record or a problem for each session, in order, told apart by `type`."""

    records: list[ItemT]


class NewScorecard(Output):
    """A scorecard, and the sessions to play for it."""

    id: str
    """It leads to the results alone, so it can be published."""
    sessions: list[str]
    """The id of a ranked session for each level, in order. They are secrets."""


class Scorecard(Output):
    """The results so far. It holds no session id."""

    id: str
    name: str | None
    """It is its author's text: show it as text."""
    levels_digest: str
    """Of all its levels, as a ranked session on them would have it."""
    score: _Score | None
    """The mean over the episodes, in which one that was not played has 0."""
    episodes: list[RankedRecord]


class NewContest(Output):
    """A contest that is ready for entries."""

    id: str
    """It is safe to publish."""


class Standing(Output):
    """An entry's place in a contest."""

    rank: int
    """From 1. A higher score comes first, and among equal scores the fewer `seconds`."""
    entry_id: str
    """It names the entry for its replay and its removal. It is not a session's id."""
    name: str | None
    """It is the player's text: show it as text."""
    score: _Score
    """That of the entry's record."""
    actions: int
    """How many actions the cleared levels took."""
    seconds: Annotated[float, Field(json_schema_extra={"format": "double"})] | None
    """From entering to the latest clearing of a level. Null if none is cleared."""


class OwnStanding(Standing):
    """A session's place in its contest."""

    contest_id: str
    total: int
    """How many entries the contest has."""


class Contest(Output, Generic[LevelT]):
    """A contest, and one page of its standings."""

    id: str
    """For a daily contest it is the UTC date, even if `today` was asked for."""
    name: str | None
    """It is its author's text: show it as text."""
    max_actions: int
    open: bool
    """Whether it can be entered without an API key."""
    closes_at: AwareDatetime | None
    closed: bool
    levels: list[LevelT] | None
    """Null until the contest closes."""
    seed: Annotated[int, INT64] | None
    """That of generated levels. Null until the contest closes."""
    total: int
    """How many entries there are."""
    standings: list[Standing]
    next_cursor: str | None
    """The `cursor` of the next page; null on the last."""


class Permissions(Output):
    """What this caller may do with a session, beside playing and reading it."""

    allowed: list[str] = Field(examples=[[*PERMISSIONS]])
    """Those of the words that `forbid` takes which would not be refused."""


class Share(Output):
    """A watch-only link to a session."""

    share_id: str
    """Whoever has it can watch the session, but cannot change it or learn its id."""
    url: str
    """The path that the read-only routes start with."""
