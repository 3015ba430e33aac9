"""Flips as a table, for code that makes many at once. A flip depends on one line of its room."""

from functools import cache
from itertools import product

import numpy as np
from numpy.typing import NDArray

from flipgames.games.gap_flip.room import ACROSS
from flipgames.games.gap_flip.rules import corridor


@cache
def shifts(side: int) -> NDArray[np.int8]:
    """How far a flip moves a token along a row or a column of `side` cells.

    The first index has a bit for each free cell of that line. The second is the token's place.
    """
    by_gaps = np.zeros((side, side), np.int8)
    for before, after in product(range(side), repeat=2):
        floor, cell = b"\0" + b"\1" * (before + 1 + after) + b"\0", 1 + before
        by_gaps[before, after] = corridor(floor, (), cell, ACROSS)[2] - cell
    lines = np.arange(1 << side, dtype=np.uint16)
    gaps_before, gaps_after = np.zeros((2, side, len(lines)), np.uint8)
    for place in range(1, side):
        gaps_before[place] = (gaps_before[place - 1] + 1) * (lines >> place - 1 & 1)
        gaps_after[-1 - place] = (gaps_after[-place] + 1) * (lines >> side - place & 1)
    return np.ascontiguousarray(by_gaps[gaps_before, gaps_after].T)
