"""All the positions of a room, searched a whole layer at a time with NumPy.

A position is one number, with a byte for each token: its y and then its x, four bits each. Token A
has the highest byte, so numbers sort as the generator's description lists positions. A layer is a
sorted array of the positions at one distance.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from flipgames.engine.search import Budget
from flipgames.games.gap_flip.lines import shifts
from flipgames.games.gap_flip.room import DOWN, Cells, x_and_y

Layer = NDArray[Any]

# Work is done in pieces of about this many numbers. That keeps it in the processor's cache, and
# lets a search be stopped between two pieces.
_PIECE = 1 << 18


class Space:
    def __init__(self, floor: bytes, tokens: int) -> None:
        is_floor = np.frombuffer(floor, np.uint8).reshape(-1, DOWN)[1:-1]
        ys, xs = np.nonzero(is_floor)
        self._side = side = int(max(xs.max(), ys.max())) + 1
        # Each row, and then each column, with a bit for each of its floor cells.
        self._lines = np.zeros(32, np.uint16)
        np.bitwise_or.at(self._lines, np.r_[ys, 16 + xs], (1 << np.r_[xs, ys]).astype(np.uint16))
        self._shifts = shifts(side).ravel()
        self._type: Any = np.uint32 if tokens <= 4 else np.uint64
        self._bytes: Layer = np.arange(tokens, dtype=self._type)[::-1, None] * 8
        self._units: Layer = np.left_shift(
            np.array([1, 16], self._type)[:, None, None], self._bytes
        )

    def layer_of(self, cells: Cells) -> Layer:
        places = bytes(y << 4 | x for x, y in map(x_and_y, cells))
        return np.array([int.from_bytes(places)], self._type)

    def cells_of(self, position: int) -> Cells:
        places = int(position).to_bytes(len(self._bytes))
        return tuple(((place >> 4) + 1) * DOWN + (place & 15) for place in places)

    def places(self, layer: Layer) -> NDArray[np.uint8]:
        """Each token's byte, by token and then by position."""
        return np.asarray(layer >> self._bytes).astype(np.uint8)

    def flipped(self, layer: Layer) -> Layer:
        """Where each flip leads, by axis, token and position. With equal gaps, that is nowhere."""
        places = self.places(layer)
        along = np.stack([places & 15, places >> 4])
        line = np.stack([along[1], along[0] + 16])
        in_line = line[:, :, None] == line[:, None]
        taken = np.bitwise_or.reduce(in_line * (np.uint16(1) << along)[:, None], axis=2)
        free = self._lines.take(line) ^ taken
        moves = self._shifts.take(free * np.intp(self._side) + along)
        # A move to the left or up wraps round to a huge number, and adding that wraps back.
        return np.asarray(layer + moves.astype(self._type) * self._units)

    def pieces(self, layer: Layer) -> Iterator[slice]:
        size = _PIECE // len(self._bytes) ** 2
        return (slice(start, start + size) for start in range(0, len(layer), size))

    def grow(self, layers: list[Layer], budget: Budget) -> Layer:
        """The layer after the last of these. If the budget runs out, it is only part of that.

        A flip is its own inverse, so it leads to the same layer, the one before or the one after.
        """
        last, found = layers[-1], layers[-1][:0]
        waiting: list[Layer] = []
        for piece in self.pieces(last):
            waiting.append(_unique(self.flipped(last[piece]).ravel()))
            if piece.stop >= len(last) or sum(map(len, waiting)) > max(_PIECE, len(found) // 2):
                new, waiting = _unique(np.concatenate(waiting)), []
                for known in layers[-2:]:
                    new = new[~holds(known, new)]
                found = _unique(np.concatenate([found, new]), "stable") if len(found) else new
                if len(found) > budget.left:
                    break
        budget.spend(len(found))
        return found

    def layers_from(self, cells: Cells, budget: Budget, depth: float = np.inf) -> list[Layer]:
        """The whole layers from these cells, up to `depth` or as far as the budget reaches."""
        layers = [self.layer_of(cells)]
        while len(layers) <= depth and len(layer := self.grow(layers, budget)) and budget:
            layers.append(layer)
        return layers


def holds(layer: Layer, positions: Layer) -> NDArray[np.bool_]:
    """Whether the layer has each of the positions."""
    return np.asarray(layer.take(layer.searchsorted(positions), mode="clip") == positions)


def _unique(positions: Layer, kind: Any = None) -> Layer:
    """`numpy.unique` is several times slower. A stable sort merges parts that are in order."""
    positions.sort(kind=kind)
    is_first = np.ones(len(positions), bool)
    np.not_equal(positions[1:], positions[:-1], out=is_first[1:])
    return positions[is_first]
