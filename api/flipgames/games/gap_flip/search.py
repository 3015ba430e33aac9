"""Shortest solutions, and the distance of any position from the goal."""

from collections.abc import Sequence

import numpy as np

from flipgames.engine.search import UNKNOWN, Budget, Guidance, Solution
from flipgames.games.gap_flip.room import Cells, Room
from flipgames.games.gap_flip.rules import Run, exit_action
from flipgames.games.gap_flip.space import Layer, Space, holds


def solve(room: Room, cells: Cells, budget: Budget) -> Solution:
    """Both ends grow a whole layer at a time, so their first meeting is on a shortest path."""
    if cells == room.goal:
        return Solution("found")
    space = Space(room.floor, len(cells))
    ends = [space.layer_of(cells)], [space.layer_of(room.goal)]
    while budget:
        near, far = sorted(ends, key=lambda layers: len(layers[-1]))
        near.append(layer := space.grow(near, budget))
        if len(met := layer[holds(far[-1], layer)]):
            there, onward = (_way_back(room, space, layers, met[:1]) for layers in ends)
            return Solution("found", (*reversed(there), *onward), budget.spent)
        if not len(layer):
            return Solution("unsolvable", spent=budget.spent)
    return Solution("unknown", spent=budget.spent)


def _way_back(room: Room, space: Space, layers: Sequence[Layer], position: Layer) -> list[str]:
    actions = []
    for layer in reversed(layers[:-1]):
        action, position = _flips_into(room, space, layer, position)[0]
        actions.append(action)
    return actions


def _flips_into(room: Room, space: Space, layer: Layer, position: Layer) -> list[tuple[str, Layer]]:
    reached = space.flipped(position)[:, :, 0].T.ravel()  # This is the order of the room's flips.
    return [
        (room.flips[at][0], reached[at : at + 1]) for at in np.flatnonzero(holds(layer, reached))
    ]


class Guide:
    """One search from the goal serves every position. It goes only as far as it is asked to."""

    def __init__(self, room: Room, budget: Budget) -> None:
        self._room, self._budget = room, budget
        self._space = Space(room.floor, len(room.goal))
        self._layers = [self._space.layer_of(room.goal)]

    def __call__(self, run: Run) -> Guidance:
        if run.status != "playing":
            return Guidance(0, () if run.completed else (exit_action(run),))
        space, layers, position = self._space, self._layers, self._space.layer_of(run.cells)
        distance = 0
        while not holds(layers[distance], position)[0]:
            distance += 1
            if distance == len(layers):
                if not (self._budget and len(layer := space.grow(layers, self._budget))):
                    return UNKNOWN
                layers.append(layer)
        flips = _flips_into(self._room, space, layers[distance - 1], position)
        return Guidance(distance, tuple(action for action, _ in flips))
