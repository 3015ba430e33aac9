"""What the server answers, for any game."""

from typing import Annotated, Any, Generic, Literal

from pydantic import AwareDatetime, Field
from typing_extensions import TypeVar

from flipgames.engine.contests import EntryStatus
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
_Score = Annotated[float, Field(json_schema_extra={"format": "double"})]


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
    """Every move that any position can have. It is empty if the game has `forms`."""
    forms: list[dict[str, Any]] = Field(default_factory=list)
    """The JSON Schema of each kind of typed action."""
    lists_actions: bool = True
    """If false, a session's `legal_actions` is empty while it is playing."""
    has_score: bool = False
    """Whether the game has its own score, which its state then has as `score`."""
    keys: dict[str, str]
    """The action of each key, by its `KeyboardEvent.key`."""
    has_secrets: bool
    """Whether the game hides part of its state, or has chance. Such a game has no undo or restart,
    and its save and replay can be read only when the run is over.
    """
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
    sign_in: bool = False
    """Whether players are a site's accounts. Then send no `player`, and read `players/me/entries`.
    """
    suites: list[str] = Field(default_factory=list)
    """The suites that a scorecard can be made of."""
    levels: list[LevelT]
    """The campaign. It is empty for a game with secrets."""
    controls: Controls | None = None
    """Only for a game that is not built in."""


class Session(Output, Generic[StateT, ActionT]):
    """One player's game, as it is now."""

    id: str
    """A secret: whoever has it can read, play and delete the session. Under a watch-only link it
    is the share id instead."""
    game: str
    version: Annotated[int, INT64]
    """Starts at 0, and rises by one with each request that changes the game. Send it as
    `expected_version` to make sure that nobody else has moved."""
    state: StateT
    legal_actions: list[ActionT]
    """The actions that are possible now. Each can be sent as a request's `action`. A game may list
    none while it is playing, so only the state's `status` says that it is over."""
    status_text: str
    """One sentence for a person or a screen reader."""


class Outcome(Output):
    """What the rules decided about an action."""

    outcome: str
    """A word for what happened. Later releases may add outcomes."""
    changed: bool
    """False for a no-op: an action that the rules ignored, which leaves the session as it was."""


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
    """Only with `distances`: the fewest moves that clear the level from this `state`. Null if the
    search found no way."""
    best: ActionT | None = None
    """Only with `distances`: the best action at this point. If the action that was played lies on a
    shortest solution, it is that action. Null if the search found no way."""


FrameT = TypeVar("FrameT", default=ReplayFrame[Any, Any, Any])


class ReplayResult(Output, Generic[StateT, FrameT]):
    """What each action did, and the state after the last."""

    outcomes: list[Outcome]
    state: StateT
    start: StateT | None = None
    """Only with `frames`: the state before the first frame."""
    start_distance: int | None = None
    """Only with `distances`: the fewest moves that clear the level from `start`."""
    frames: list[FrameT] | None = None
    """A frame for each action, if the request asked for them."""
    next_frame: int | None = None
    """With `frames`, the `first_frame` of the next page; null on the last."""


class Hint(Output, Generic[ActionT]):
    """A shortest way to clear the current level."""

    status: SearchStatus
    """`unknown` means that the search used up its budget."""
    distance: int | None
    """The number of `actions`. Null unless `status` is `found`."""
    actions: list[ActionT]


class FarthestGoal(Output):
    """The hardest goal that a room can have with its start."""

    distance: int
    goal: list[str]


class Analysis(Output):
    """Facts about a level. A field is null if it does not apply or the search gave up."""

    positions: int | None
    """How many positions can be reached from the start."""
    solutions: Annotated[int, INT64] | None
    """How many different shortest solutions there are."""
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
    """The fewest actions that solve it. If the search gave up, the length of its `solution`."""
    par_proven: bool | None = None
    """False if the search gave up, so that any `par` is the length of the level's `solution`."""
    stated_par: int | None
    """The level's own `par`, to compare."""
    analysis: Analysis | None = None
    """Present if the request had `"analysis": true`."""


class CheckResult(Output):
    """A check for each level, in order."""

    levels: list[LevelCheck]


class LevelProgress(Output):
    """How far a run has got in one level."""

    name: str | None
    """The name that its author gave it. Show it as text, never as HTML."""
    status: LevelStatus
    """A solved room is `cleared`, even before it is left."""
    moves: int
    """The moves made in this level, without those that undo or restart took back."""
    par: int | None


class Progress(Output):
    """A run, level by level."""

    levels: list[LevelProgress]


class LevelRecord(Output):
    """What one level of a ranked session took."""

    cleared: bool
    """Whether it was ever cleared."""
    actions: int
    """The actions spent on this level until it was first cleared, no-ops and undos included."""
    par: int | None
    par_proven: bool | None = None
    """False if the level is beyond the search, so that `par` is the length of its `solution`. Null
    if the par was not checked, or there is none."""
    cleared_at: AwareDatetime | None = None
    """When it was first cleared. Null if it never was, or if the time is not known."""
    score: _Score | None = None
    """Once it is cleared, min(1, par / actions). In a game with its own score, that score when the
    level first ended, won or lost. Null until then."""


class RankedRecord(Output):
    """What was played in a ranked session. Undo and restart take nothing out of it."""

    actions: int
    """Every action and restart that reached the rules, no-ops too."""
    max_actions: int
    completed: bool
    """Whether the run's status has ever been `completed`."""
    score: _Score | None
    """The mean of the levels' scores. A level with none counts as 0, but beside a negative score it
    makes this null. So does a par that is not known."""
    par_proven: bool | None = None
    """Whether a search proved the par of every level."""
    levels: list[LevelRecord]
    levels_digest: str
    """A hash of the levels, without their names. Records with the same digest were played on the
    same levels. It is empty for a game with secrets."""
    started_at: AwareDatetime
    last_action_at: AwareDatetime | None


class RecordsResult(Output, Generic[ItemT]):
    """A record or a problem for each session, in order, told apart by `type`."""

    records: list[ItemT]


class NewScorecard(Output):
    """A scorecard, and the sessions to play for it."""

    id: str
    """The scorecard's id. It gives access only to the results, so it is safe to publish."""
    sessions: list[str]
    """The id of a ranked session for each level, in order. They are secrets."""


class Scorecard(Output):
    """The results so far. It holds no session id."""

    id: str
    name: str | None
    """The name that its author gave it. Show it as text, never as HTML."""
    levels_digest: str
    """A hash of all the scorecard's levels, made as a ranked record's `levels_digest` is."""
    score: _Score | None
    """The mean over the episodes' levels, made as a ranked record's `score` is."""
    episodes: list[RankedRecord]


class NewContest(Output):
    """A contest that is ready for entries."""

    id: str
    """The contest's id. It is safe to publish."""


class Standing(Output):
    """An entry's place in a contest."""

    rank: int
    """From 1. A higher score comes first, and among equal scores the fewer `seconds`. Where a
    game's own scores are 0 or less, whoever has ended more levels comes first."""
    entry_id: str
    """It names the entry for its replay and its removal. It is not a session's id."""
    name: str | None
    """The name that the player gave. Show it as text, never as HTML."""
    player: str | None = None
    """Only the operator is shown it. A visitor's UUID has `visitor-` before it."""
    status: EntryStatus = "playing"
    """`lost` is a lost level or no actions left. Where the game allows it, a restart goes on."""
    score: _Score
    """The mean of the levels' scores, in which a level with none counts as 0."""
    actions: int
    """How many actions the levels that have a score took."""
    seconds: Annotated[float, Field(json_schema_extra={"format": "double"})] | None
    """The time from entering until the last level that has a score got it. Null if none has."""


class OwnStanding(Standing):
    """A session's place in its contest."""

    contest_id: str
    total: int
    """How many entries the contest has."""


class PlayerEntries(Output):
    """One page of a player's entries, the newest first."""

    entries: list[OwnStanding]
    next_cursor: str | None
    """The `cursor` of the next page; null on the last."""


class ContestSummary(Output):
    """A contest without its standings."""

    id: str
    """For a daily contest it is the date, even if `today` was asked for."""
    name: str | None
    """The name that its author gave it. Show it as text, never as HTML."""
    max_actions: int
    open: bool
    """Whether the caller can enter it without an API key."""
    opens_at: AwareDatetime | None = None
    day_ends_at: AwareDatetime | None = None
    """When a daily contest stops taking entries, and the next begins."""
    closes_at: AwareDatetime | None
    closed: bool
    total: int
    """How many entries there are."""


class ContestList(Output):
    """One page of a game's contests, in the order of their ids."""

    contests: list[ContestSummary]
    next_cursor: str | None
    """The `cursor` of the next page; null on the last."""


class Contest(ContestSummary, Generic[LevelT]):
    """A contest, and one page of its standings."""

    levels: list[LevelT] | None
    """The levels that every entry played. Null until the contest closes."""
    seed: Annotated[int, INT64] | None
    """The seed of the levels, if they were generated. Null until the contest closes."""
    standings: list[Standing]
    next_cursor: str | None
    """The `cursor` of the next page; null on the last."""


class Permissions(Output):
    """What this caller may do with a session, beside playing and reading it."""

    allowed: list[str] = Field(examples=[[*PERMISSIONS]])
    """Which of `hint`, `preview`, `load`, `fork`, `share` and `delete` this caller may use."""


class Share(Output):
    """A watch-only link to a session."""

    share_id: str
    """Whoever has it can watch the session, but cannot change it or learn its id."""
    url: str
    """The path that the read-only routes start with."""
