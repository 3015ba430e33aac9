"""The seam between a game and everything else."""

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple, Protocol, TypeVar, get_args

from flipgames.engine.fields import Input, Output
from flipgames.engine.history import History
from flipgames.engine.pack import Pack
from flipgames.engine.search import Solution
from flipgames.engine.seeded_random import SeededRandom

Json = dict[str, Any]
Difficulty = Literal["easy", "medium", "hard", "expert"]
DIFFICULTIES: tuple[Difficulty, ...] = get_args(Difficulty)
DEFAULT_DIFFICULTY: Difficulty = "medium"

CLEARED = ("solved", "completed")
"""The statuses of a won level. Any other but `playing` is a loss."""


class Run(Protocol):
    """One play of a pack, as an immutable value. The rest of it is its game's own business."""

    @property
    def pack(self) -> Pack[Any]: ...

    @property
    def history(self) -> History:
        """Played from the pack's start, these actions give this very run."""


RunT = TypeVar("RunT", bound=Run)


class Shapes(NamedTuple):
    """A game's published types."""

    level: type[Input]
    state: type[Output]
    effect: type[Output]
    action: Any
    """What a client may send as an action."""
    legal_action: Any
    """The canonical form, in which the server lists actions."""


class Game(Protocol[RunT]):
    """Inside the server an action is one line of text, spelt as in a save."""

    id: str
    title: str
    summary: tuple[str, ...]
    """The rules in brief."""
    rules_version: int
    actions: tuple[str, ...]
    """One example of each kind."""
    outcomes: Mapping[str, bool]
    """Each outcome, and whether it changes the run."""
    shapes: Shapes
    example_level: Input

    def build_level(self, level: Any, /) -> object:
        """A valid `shapes.level` in the form that the reducer uses."""

    def start(self, pack: Pack[Any], /) -> RunT: ...

    def read_action(self, value: object, /) -> str | None:
        """The action that a client's value stands for; None if it is unknown."""

    def reduce(self, run: RunT, action: str | None, /) -> tuple[RunT, str]:
        """The next run and the outcome. It never raises, and a no-op gives back `run` itself."""

    def restart(self, run: RunT, /) -> RunT: ...

    def describe(self, run: RunT, /) -> tuple[Json, list[Any], str]:
        """The state, the legal actions and the status text."""

    def narrate(
        self, before: RunT, action: str | None, after: RunT, outcome: str, /
    ) -> tuple[str, Json | None]:
        """The message and the effect of one step."""

    def publish_action(self, action: str, /) -> object:
        """An action as a `shapes.legal_action`."""

    def board_text(self, run: RunT, /) -> str: ...

    def board_svg(self, run: RunT, /) -> str: ...

    def solve(self, run: RunT, budget: int, /) -> Solution:
        """A shortest way to clear the current level."""

    def generate(self, rng: SeededRandom, difficulty: Difficulty, /) -> Json:
        """A solvable level, without a name."""


AnyGame = Game[Any]
