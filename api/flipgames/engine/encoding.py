"""A game as numbers, for reinforcement learning. Only Gymnasium's environments import this."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

Observations = NDArray[Any]
Numbers = NDArray[np.intp]
Flags = NDArray[np.bool_]
Masks = NDArray[np.int8]


class Stepped(NamedTuple):
    outcomes: NDArray[np.object_]
    won: Flags
    lost: Flags


class Boards(Protocol):
    """Many boards as arrays, which are stepped all at once."""

    planes: Observations
    """The observation of each board. It is changed in place."""

    def load(self, boards: Numbers, starts: Observations) -> None:
        """Put these boards at the start of the levels that have these first observations."""

    def step(self, actions: Numbers) -> Stepped:
        """Play one action on each board. A finished board holds nonsense until it is reloaded."""

    def action_masks(self) -> Masks: ...


class Encoding(NamedTuple):
    actions: tuple[str, ...]
    """An action's number is its place here."""
    shape: tuple[int, ...]
    dtype: type[np.int8] | type[np.float32]
    observe: Callable[[Any], Observations]
    """It is given the published state. One that does not fit the shape is a ValueError."""
    boards: Callable[[int], Boards] | None = None
    """Makes that many boards, if the game has a faster way than stepping each by itself."""
    sizes: tuple[str, ...] = ()
    """The options that make room for larger levels."""


def size_in(options: Mapping[str, int], name: str, default: int, most: int) -> int:
    if not 1 <= (size := options.get(name, default)) <= most:
        raise ValueError(f"{name} must be from 1 to {most}")
    return size
