"""All that can be reached from a room's start, for its designer."""

from collections.abc import Sequence

import numpy as np

from flipgames.engine.search import MAX_COUNT, Analysis, Budget
from flipgames.games.gap_flip.room import Room, draw
from flipgames.games.gap_flip.space import Layer, Space, holds


def analyse(room: Room, budget: Budget) -> Analysis:
    space = Space(room.floor, len(room.start))
    layers, goal = space.layers_from(room.start, budget), space.layer_of(room.goal)
    par = next((distance for distance, layer in enumerate(layers) if holds(layer, goal)[0]), None)
    solutions = _count_ways(space, layers[:par], goal) if par else None
    if not budget:
        return Analysis(solutions=solutions)

    def picture(position: int) -> list[str]:
        return draw(room.grid, room.letters, space.cells_of(position))

    positions = sum(map(len, layers))
    farthest = (len(layers) - 1, picture(layers[-1][0])) if layers[1:] else None
    if par:
        return Analysis(positions, solutions, farthest)
    arrives, nearest = _compare(space, layers, goal)
    stuck = [letter for letter, does in zip(room.letters, arrives, strict=True) if not does]
    return Analysis(positions, 0, farthest, stuck, None if nearest is None else picture(nearest))


def _count_ways(space: Space, layers: Sequence[Layer], goal: Layer) -> int | None:
    """Going back from the goal, each position has the ways of all those that it leads to."""
    positions, ways = goal, np.ones(1)
    for layer in reversed(layers):
        counted = np.zeros(len(layer))
        for piece in space.pieces(positions):
            reached = space.flipped(positions[piece])
            is_nearer = holds(layer, reached)
            weights = np.broadcast_to(ways[piece], reached.shape)[is_nearer]
            np.add.at(counted, layer.searchsorted(reached[is_nearer]), weights)
        positions, ways = layer[counted > 0], counted[counted > 0]
    return int(ways[0]) if ways[0] <= MAX_COUNT else None


def _compare(space: Space, layers: Sequence[Layer], goal: Layer) -> tuple[list[bool], int | None]:
    """Whether each token ever stands on its goal, and the position that is most like the goal.

    That has the most tokens in place, and then the fewest steps between the others and their
    places. It is never the start, since a room may not start solved.
    """
    wanted = space.places(goal).astype(np.int16)
    arrives, best = (space.places(layers[0]) == wanted)[:, 0], []
    for layer in layers[1:]:
        for piece in space.pieces(layer):
            places = space.places(layer[piece])
            steps = abs((places & 15) - (wanted & 15)) + abs((places >> 4) - (wanted >> 4))
            arrives |= (steps == 0).any(1)
            unlike = (steps > 0).sum(0) * 1000 + steps.sum(0)
            best.append((unlike.min(), int(layer[piece][unlike.argmin()])))
    return arrives.tolist(), min(best)[1] if best else None
