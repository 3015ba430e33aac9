"""The actions that still stand in a run."""

from collections.abc import Iterator, Sequence
from itertools import chain

from flipgames.engine.value import Value

_CHUNK = 64


class History(Value, eq=False):
    """An immutable stack whose push and pop cost the same at any length.

    It is a chain of short tuples: histories share all but their newest one, and an action takes
    little more room than a pointer.
    """

    older: "History | None" = None
    newest: tuple[str, ...] = ()
    length: int = 0

    @staticmethod
    def of(actions: Sequence[str]) -> "History":
        history = History()
        for start in range(0, len(actions), _CHUNK):
            chunk = tuple(actions[start : start + _CHUNK])
            history = History(history or None, chunk, start + len(chunk))
        return history

    @property
    def last(self) -> str:
        return self.newest[-1]

    def push(self, action: str) -> "History":
        if len(self.newest) == _CHUNK:
            return History(self, (action,), self.length + 1)
        return History(self.older, self.newest + (action,), self.length + 1)  # noqa: RUF005 - faster

    def drop(self, count: int) -> "History":
        """The history without its last `count` actions."""
        history = self
        while history.older is not None and count >= len(history.newest):
            count -= len(history.newest)
            history = history.older
        kept = len(history.newest) - count
        return History(history.older, history.newest[:kept], len(history) - count)

    def between(self, start: int, end: int) -> list[str]:
        """As a slice of its actions. It costs nothing for those before `start`."""
        chunks, history = [], self
        while history.older is not None and history.older.length > start:
            chunks.append(history.newest)
            history = history.older
        first = history.length - len(history.newest)
        return [*chain(history.newest, *reversed(chunks))][start - first : end - first]

    def __len__(self) -> int:
        return self.length

    def __iter__(self) -> Iterator[str]:
        chunks = []
        history: History | None = self
        while history is not None:
            chunks.append(history.newest)
            history = history.older
        return chain.from_iterable(reversed(chunks))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, History) and tuple(self) == tuple(other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __repr__(self) -> str:
        return f"<History of {self.length} actions>"

    def __hash__(self) -> int:
        return hash(tuple(self))

    def __reduce__(self) -> tuple[object, ...]:
        # It is sent as one tuple, because pickle would recurse down the chain and run out of stack.
        return History.of, (tuple(self),)
