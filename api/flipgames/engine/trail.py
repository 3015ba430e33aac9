"""The actions that still stand in a run."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any

_CHUNK = 64


class Trail:
    """An immutable stack whose push and pop cost the same at any height.

    It is a chain of short tuples: trails share all but their newest one, and an action takes
    little more room than a pointer.
    """

    __slots__ = ("_height", "_newest", "_older")

    def __init__(
        self, older: "Trail | None" = None, newest: tuple[str, ...] = (), height: int = 0
    ) -> None:
        self._older = older
        self._newest = newest
        self._height = height

    @staticmethod
    def of(actions: Sequence[str]) -> "Trail":
        trail = Trail()
        for start in range(0, len(actions), _CHUNK):
            chunk = tuple(actions[start : start + _CHUNK])
            trail = Trail(trail or None, chunk, start + len(chunk))
        return trail

    @property
    def last(self) -> str:
        return self._newest[-1]

    def push(self, action: str) -> "Trail":
        if len(self._newest) == _CHUNK:
            return Trail(self, (action,), self._height + 1)
        return Trail(self._older, self._newest + (action,), self._height + 1)  # noqa: RUF005 - faster

    def drop(self, count: int) -> "Trail":
        """The trail without its last `count` actions."""
        trail = self
        while trail._older is not None and count >= len(trail._newest):
            count -= len(trail._newest)
            trail = trail._older
        kept = len(trail._newest) - count
        return Trail(trail._older, trail._newest[:kept], trail._height - count)

    def __len__(self) -> int:
        return self._height

    def __iter__(self) -> Iterator[str]:
        chunks = []
        trail: Trail | None = self
        while trail is not None:
            chunks.append(trail._newest)
            trail = trail._older
        return chain.from_iterable(reversed(chunks))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Trail) and tuple(self) == tuple(other)

    def __hash__(self) -> int:
        return hash(tuple(self))

    def __reduce__(self) -> tuple[Any, ...]:
        # Flat, because pickle would recurse down the chain and run out of stack.
        return Trail.of, (tuple(self),)
