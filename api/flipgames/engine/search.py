"""Shortest paths, within a budget that is counted in states so that answers repeat."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import Literal, NamedTuple, TypeVar

PositionT = TypeVar("PositionT", bound=Hashable)
Moves = Callable[[PositionT], Iterable[tuple[str, PositionT]]]
_Routes = dict[PositionT, tuple[str, PositionT] | None]

SearchStatus = Literal["found", "unsolvable", "unknown"]

DEFAULT_BUDGET = 500_000


class Solution(NamedTuple):
    status: SearchStatus
    actions: tuple[str, ...] = ()
    spent: int = 0
    """How many states the search took from its budget."""


def shortest_path(
    start: PositionT, goal: PositionT, moves: Moves[PositionT], budget: int
) -> Solution:
    """Search from both ends, for games in which every action is its own inverse.

    The ends grow a whole layer at a time, so the first meeting is on a shortest path.
    """
    if start == goal:
        return Solution("found")
    from_start: _Routes[PositionT] = {start: None}
    from_goal: _Routes[PositionT] = {goal: None}
    near, near_edge, far, far_edge = from_start, [start], from_goal, [goal]
    spent = 0
    while near_edge:
        if len(far_edge) < len(near_edge):
            near, near_edge, far, far_edge = far, far_edge, near, near_edge
        layer, near_edge = near_edge, []
        for position in layer:
            for action, reached in moves(position):
                if reached in near:
                    continue
                if spent == budget:
                    return Solution("unknown", spent=spent)
                spent += 1
                near[reached] = (action, position)
                if reached in far:
                    there = way_back(from_start, reached)[::-1]
                    return Solution("found", there + way_back(from_goal, reached), spent)
                near_edge.append(reached)
    return Solution("unsolvable", spent=spent)


def way_back(routes: _Routes[PositionT], position: PositionT) -> tuple[str, ...]:
    actions = []
    while step := routes[position]:
        action, position = step
        actions.append(action)
    return tuple(actions)


def layers(
    start: PositionT, neighbours: Callable[[set[PositionT]], set[PositionT]]
) -> Iterator[set[PositionT]]:
    """The positions at distance 0, 1, 2 and so on from `start`. `neighbours` takes a layer."""
    seen, layer = {start}, {start}
    while layer:
        yield layer
        layer = neighbours(layer) - seen
        seen |= layer
