"""Seeded random numbers for level generators, and for games with chance."""

from collections.abc import Sequence
from hashlib import sha256
from typing import TypeVar

T = TypeVar("T")


class SeededRandom:
    """Random numbers that, unlike `random`'s, are the same in every version of Python."""

    def __init__(self, seed: str) -> None:
        self._state = seed.encode()

    def below(self, bound: int) -> int:
        self._state = sha256(self._state).digest()
        return int.from_bytes(self._state, "big") % bound

    def pick(self, choices: Sequence[T]) -> T:
        return choices[self.below(len(choices))]

    def sample(self, choices: Sequence[T], count: int) -> list[T]:
        left = list(choices)
        return [left.pop(self.below(len(left))) for _ in range(count)]
