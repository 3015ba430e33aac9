"""Shortest paths, within a budget that is counted in states so that answers repeat."""

from collections.abc import Hashable
from typing import Literal, NamedTuple, TypeVar

PositionT = TypeVar("PositionT", bound=Hashable)
_Routes = dict[PositionT, tuple[str, PositionT] | None]

SearchStatus = Literal["found", "unsolvable", "unknown"]

DEFAULT_BUDGET = 4_000_000


class Solution(NamedTuple):
    status: SearchStatus
    actions: tuple[str, ...] = ()
    spent: int = 0
    """How many states the search took from its budget."""


class Budget:
    """States that searches may still visit. It is false once one has needed more than were left."""

    def __init__(self, states: int) -> None:
        self.left, self.spent, self._is_enough = states, 0, True

    def spend(self, states: int) -> None:
        self._is_enough &= states <= self.left
        self.spent += min(states, self.left)
        self.left -= min(states, self.left)

    def __bool__(self) -> bool:
        return self._is_enough


class Guidance(NamedTuple):
    distance: int | None
    """The fewest moves that clear the level. None if no way is known."""
    best: tuple[str, ...] = ()
    """Each action that starts a shortest way on."""


UNKNOWN = Guidance(None)

MAX_COUNT = 2**53 - 1
"""A larger number does not survive JSON in every language."""


class Analysis(NamedTuple):
    """What a level's designer wants to know. What does not apply, or is not known, is None."""

    positions: int | None = None
    solutions: int | None = None
    farthest: tuple[int, list[str]] | None = None
    """The distance and the picture of the hardest goal."""
    stuck: list[str] | None = None
    nearest: list[str] | None = None


def way_back(routes: _Routes[PositionT], position: PositionT) -> tuple[str, ...]:
    actions = []
    while step := routes[position]:
        action, position = step
        actions.append(action)
    return tuple(actions)
