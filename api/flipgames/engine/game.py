"""A game as the server sees it. `flipgames games check` checks what these types cannot."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Literal, NamedTuple, NewType, Protocol, TypeVar, cast, get_args

from flipgames.engine.capabilities import Difficulty as Difficulty
from flipgames.engine.capabilities import Encoder, Generator, Scorer, Solver
from flipgames.engine.fields import Input, Name, Output
from flipgames.engine.history import History
from flipgames.engine.pack import Pack
from flipgames.engine.pictures import Picture
from flipgames.engine.prompts import Wording
from flipgames.engine.value import Value

DIFFICULTIES: tuple[Difficulty, ...] = get_args(Difficulty)
DEFAULT_DIFFICULTY: Difficulty = "medium"

Status = Literal["playing", "solved", "completed", "deadlocked"]
"""A game uses `playing` and those others that it needs."""
CLEARED: tuple[Status, ...] = ("solved", "completed")
"""The statuses of a won level. Any other but `playing` is a loss."""


class Level(Input):
    """A level as its author writes it."""

    name: Name | None = None


class Run(Protocol):
    """One play of a pack, as an immutable value. A game adds whatever else it needs."""

    @property
    def pack(self) -> Pack[object]: ...

    @property
    def history(self) -> History:
        """Played from the pack's start, these actions give this very run."""

    @property
    def level(self) -> int:
        """The number of the current level, from 1. All before it are cleared."""

    @property
    def status(self) -> Status:
        """The same as the `status` in the run's state."""

    @property
    def kept_positions(self) -> Sequence[Sequence[object]]:
        """What it holds beyond its pack, its history and a few small fields. Each of these
        sequences has positions in the order of play."""

    @property
    def history_bytes(self) -> int:
        """The memory of the texts in its history. It is 0 if all runs share those."""


class GameModels(NamedTuple):
    """A game's published types. Their names start with the game's, as in `GapFlipState`."""

    level: type[Level]
    state: type[Output]
    effect: type[Output]
    session: type[Output]
    """A subclass of the contract's `Session`, for this game's state, legal action and id."""
    action: object
    """The annotation of what a client may send as an action."""
    legal_action: object
    """The annotation of the canonical form, in which the server lists actions."""


class View(Value):
    """What a session shows of its run, as JSON values."""

    state: Mapping[str, object]
    legal_actions: Sequence[object]
    status_text: str


Narration = tuple[str, Mapping[str, object] | None]
"""The message of one step, and its effect if it changed the run."""

LevelT = TypeVar("LevelT", bound=Level)
BuiltLevelT = TypeVar("BuiltLevelT")
RunT = TypeVar("RunT", bound=Run)
OutcomeT = TypeVar("OutcomeT", bound=str)


class Game(Protocol[LevelT, BuiltLevelT, RunT, OutcomeT]):
    """Inside the server an action is text, spelt as in a save.

    It is one printable line that starts with neither `@` nor `!`, which journals use.
    """

    id: str
    title: str
    summary: tuple[str, ...]
    """The rules in brief."""
    rules_version: int
    is_built_in: bool
    """Then its rules are quick and never change, and its levels and transcripts ship as files."""
    has_secrets: bool = False
    """Whether anything is hidden from its players, who then see nothing of its levels."""
    has_chance: bool = False
    """Then each level has a `chance_seed`, which is one of its secrets."""
    campaign: Sequence[LevelT]
    """Empty if it is built in."""
    actions: tuple[str, ...]
    """One example of each kind."""
    guesses: Sequence[str] = ()
    """Well-formed actions to try, in a game that does not list the legal ones."""
    outcomes: Mapping[OutcomeT, bool]
    """Each outcome, and whether it changes the run."""
    models: GameModels
    example_level: LevelT | None
    """One that may be published."""
    wording: Wording

    solver: Solver[RunT] | None = None
    generator: Generator[LevelT] | None = None
    encoder: Encoder | None = None
    scorer: Scorer[RunT] | None = None
    """A game that has none is scored by `tally.par_score`."""

    def __hash__(self) -> int:
        return hash(self.id)

    def likeness(self, level: LevelT, /) -> Hashable:
        """The same for twins: levels that are one puzzle, whatever their names."""
        return level.model_dump_json(exclude={"name", "par"})

    def controls(self) -> Mapping[str, object] | None:
        """A `Controls`, for a screen that knows nothing of the game."""
        return None

    def digest(self, run: RunT, /) -> str | None:
        """What shows that a replay has ended where the run did. None if the rules never change."""
        return None

    def has_digest(self, run: RunT, digest: str, /) -> bool:
        return digest == self.digest(run)

    def build_level(self, level: LevelT, /) -> BuiltLevelT:
        """The level in the form that the reducer uses."""

    def par(self, level: BuiltLevelT, /) -> int | None:
        """The par that the level states, or that follows from it without a search."""

    def start(self, pack: Pack[BuiltLevelT], /) -> RunT: ...

    def read_action(self, value: object, /) -> str | None:
        """The action that a client's value stands for; None if it is unknown."""

    def reduce(self, run: RunT, action: str | None, /) -> tuple[RunT, OutcomeT]:
        """The next run and the outcome. It never raises, and a no-op gives back `run` itself."""

    def restart(self, run: RunT, /) -> RunT: ...

    def legal_actions(self, run: RunT, /) -> Sequence[str]:
        """Those that `describe` lists, as text. A game may list none while it is playing."""

    def arrangement(self, run: RunT, /) -> Hashable:
        """Where things stand in the run's pack, without how they got there."""

    def describe(self, run: RunT, /) -> View: ...

    def moves_by_level(self, run: RunT, /) -> Sequence[int]:
        """The moves that stand in each level, up to and including the current one."""

    def narrate(
        self, before: RunT, action: str | None, after: RunT, outcome: OutcomeT, /
    ) -> Narration: ...

    def publish_action(self, action: str, /) -> object:
        """An action as a `models.legal_action`."""

    def board_text(self, run: RunT, /) -> str: ...

    def board_picture(self, run: RunT, /) -> Picture: ...


GameOutcome = NewType("GameOutcome", str)
"""An outcome of whichever game. Shared code can pass one on, but cannot make one up."""

Outcome = GameOutcome | Literal["restarted", "loaded"]

AnyGame = Game[Level, object, Run, GameOutcome]


def as_any_game(game: Game[LevelT, BuiltLevelT, RunT, OutcomeT]) -> AnyGame:
    """Hide a game's own types from the code that serves every game.

    This is sound because that code only ever hands a game the values that the same game made.
    """
    return cast(AnyGame, game)
