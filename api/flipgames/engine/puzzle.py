"""The small public way to write a game. `games.authored` makes a whole `Game` of it."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from types import MappingProxyType, UnionType
from typing import Any, Generic, Literal, NamedTuple, TypeVar

from flipgames.engine import game
from flipgames.engine.actions import Action, Partial
from flipgames.engine.fields import Moves, Output, Par
from flipgames.engine.search import Budget
from flipgames.engine.seeded_random import SeededRandom

Status = Literal["playing", "won", "lost"]


class Level(game.Level):
    """A Pydantic model of a level, as level files and requests have it. Add your own fields."""

    par: Par | None = None
    """The fewest moves that win it. Whatever scores the level checks this, or fills it in."""
    solution: Moves | None = None
    """Moves that win it, whose number is its par if it is beyond the search. No player sees it."""


class State(Output):
    """A frozen Pydantic model of a position. Its fields must be hashable, so use tuples.

    Players see all of it, unless the game has a `view`. The solver takes equal states for the same
    position.
    """


class Cell(NamedTuple):
    """One square of a board."""

    text: str
    """A character or two. A text board has only this, so it must tell the kinds of cell apart."""
    color: str | None = None
    """The square's colour in pictures, as in `#ffd23f`."""
    action: str | Action | Partial | None = None
    """What a click or a tap on it plays."""
    second_action: str | Action | Partial | None = None
    """What a right click or a long press plays."""


LevelT = TypeVar("LevelT", bound=Level)
StateT = TypeVar("StateT", bound=State)


class Puzzle(ABC, Generic[LevelT, StateT]):
    """A game's rules. Subclass `Puzzle[YourLevel, YourState]`, with methods that are pure.

    Give `words`, `cells` or both. `score`, `generate`, `solve`, `view` and `encode` are optional.
    For chance, give `start` or `step` a last parameter `random`, which gets a `SeededRandom`.
    """

    id: str
    """Small letters, digits and hyphens, as in `lights-out`. It is part of every path and save."""
    title: str
    rules: str
    """For people and language models: the goal, the moves and how they are spelt."""
    rules_version: int = 1
    """Raise it when the same actions would no longer give the same positions."""
    actions: Sequence[str] | type[Action] | UnionType
    """An `Action` class, or several as `Place | Note`, or every move of any position as text."""
    campaign: Sequence[LevelT]
    example: LevelT | None = None
    """A level that may be published, for the contract of a game whose campaign is secret."""
    keys: Mapping[str, str | Action] = MappingProxyType({})
    """The action of each key, by the browser's name for it, such as `ArrowUp` or `w`."""

    def __setattr__(self, name: str, value: object) -> None:
        if "_is_in_play" in vars(self):
            raise AttributeError(
                f"self.{name} cannot be set, since all sessions share one {type(self).__name__}. "
                "Put what a step needs from the level into the State, in start"
            )
        super().__setattr__(name, value)

    # These two are typed loosely, so that a type checker accepts them with or without `random`.
    @abstractmethod
    def start(self, *_: Any, **__: Any) -> StateT:
        """From a level, its opening position. A ValueError refuses the level, with its message."""

    def legal_actions(self, state: Any) -> Iterable[Any]:
        """The actions that can be played. It is asked only while the status is playing."""
        return self.actions if isinstance(self.actions, Sequence) else ()

    @abstractmethod
    def step(self, *_: Any, **__: Any) -> StateT:
        """From a state and an action, the next state. Raise `Illegal` to refuse the action."""

    @abstractmethod
    def status(self, state: StateT) -> Status: ...

    def score(self, state: StateT) -> float:
        """The game's own score, in place of par over actions. Higher is better.

        What counts is the score of the position in which a level first ends, won or lost.
        """
        raise NotImplementedError

    def view(self, state: StateT) -> State:
        """What players may see, as a `State` of its own that your return annotation names.

        `legal_actions`, `words`, `cells` and `encode` are then given this, and not the state.
        """
        return state

    def solve(
        self, state: StateT, budget: Budget
    ) -> Sequence[Any] | Literal["impossible", "gave up"]:
        """The fewest moves that win from here, in place of our own search.

        Call `budget.spend(1)` for about each `step`'s worth of work, and give up once it is false.
        """
        raise NotImplementedError

    def words(self, state: Any) -> str:
        """The position in words."""
        return ""

    def cells(self, state: Any) -> Sequence[Sequence[Cell | str]]:
        """The position as rows of squares. A string is a square with no colour."""
        return []

    def generate(self, random: SeededRandom, difficulty: str) -> LevelT:
        """A level that is easy, medium, hard or expert, made with no randomness but `random`'s.

        Its par is found for it. If a solver finds that it cannot be won, this is called again.
        """
        raise NotImplementedError

    def encode(self, state: Any) -> Sequence[object]:
        """For Gymnasium: nested lists of numbers from 0 to 1, of one shape for every position."""
        raise NotImplementedError
