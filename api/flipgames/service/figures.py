"""Rows of numbers in shared memory, which one process writes and any may read.

prometheus_client shares figures through files in a temporary folder, which a system may clean
away under a running server.
"""

import ctypes
from collections.abc import Iterable, MutableSequence
from itertools import takewhile
from multiprocessing.sharedctypes import RawArray

Numbers = MutableSequence[float]

_ROWS = 4096
_NUMBERS_IN_A_ROW = 13
_END = b"\n"  # It is written last, so a reader never takes half of a name for a whole one.


class _Row(ctypes.Structure):
    _fields_ = (("name", ctypes.c_char * 152), ("numbers", ctypes.c_double * _NUMBERS_IN_A_ROW))


class Figures:
    """A child process gets the same memory if it is given this as it starts."""

    def __init__(self) -> None:
        self._rows = RawArray(_Row, _ROWS)

    def row(self, *words: object) -> Numbers:
        """The numbers under these words. A new row is all zeros."""
        name = " ".join(map(str, words)).encode() + _END
        # If all are taken, the numbers go to a row that nobody reads.
        row = next((row for row in self._rows if row.name in (name, b"")), _Row())
        row.name = name
        numbers: Numbers = row.numbers
        return numbers

    def read(self) -> dict[tuple[str, ...], list[float]]:
        rows = takewhile(lambda row: row.name.endswith(_END), self._rows)
        return {tuple(row.name.decode().split()): row.numbers[:] for row in rows}


def add_up(tables: Iterable[Figures]) -> dict[tuple[str, ...], list[float]]:
    totals: dict[tuple[str, ...], list[float]] = {}
    for table in tables:
        for words, numbers in table.read().items():
            so_far = totals.get(words, [0] * _NUMBERS_IN_A_ROW)
            totals[words] = [a + b for a, b in zip(so_far, numbers, strict=True)]
    return totals
