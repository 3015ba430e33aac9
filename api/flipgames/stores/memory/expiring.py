"""Values by id, each of which is dropped once it has not been renewed for a while."""

from collections import OrderedDict
from collections.abc import Callable
from heapq import heappop, heappush
from typing import Generic, TypeVar

from msgspec import Struct

T = TypeVar("T")

# A dict stops the server while it grows, for a time that goes with its size. So there are many.
_SHARDS = 64


class Entry(Struct, Generic[T], gc=False):
    value: T
    expires: float


class Expiring(Generic[T]):
    def __init__(
        self, ttl: float, clock: Callable[[], float], on_drop: Callable[[str, T], None]
    ) -> None:
        self._ttl = ttl
        self._clock = clock
        self._on_drop = on_drop
        # In each of these, the next to expire comes first.
        self._shards: list[OrderedDict[str, Entry[T]]] = [OrderedDict() for _ in range(_SHARDS)]
        # A value whose time has yet to start running would spoil that order, so it waits here.
        self._waiting: dict[str, Entry[T]] = {}
        self._starts: list[tuple[float, str]] = []
        self._sweeping = 0
        self._length = 0

    def __len__(self) -> int:
        return self._length

    def add(self, id: str, value: T, delay: float = 0) -> None:
        start = self._clock() + delay
        place = self._waiting if delay else self._shards[hash(id) % _SHARDS]
        place[id] = Entry(value, start + self._ttl)
        if delay:
            heappush(self._starts, (start, id))
        self._length += 1

    def find(self, id: str, renew: bool = False) -> Entry[T] | None:
        if self._starts:
            self._start_those_due()
        shard = self._shards[hash(id) % _SHARDS]
        entry = shard.get(id)
        if entry is None:
            return self._waiting.get(id)
        now = self._clock()
        if entry.expires <= now:
            self.drop(id)
            return None
        if renew:
            entry.expires = now + self._ttl
            shard.move_to_end(id)
        return entry

    def drop(self, id: str) -> None:
        self._length -= 1
        self._on_drop(id, self._shards[hash(id) % _SHARDS].pop(id).value)

    def drop_expired(self) -> bool:
        """Drop one, if any has expired."""
        self._start_those_due()
        for _ in range(_SHARDS):
            oldest = next(iter(self._shards[self._sweeping]), None)
            if oldest is not None and self.find(oldest) is None:
                return True
            self._sweeping = (self._sweeping + 1) % _SHARDS
        return False

    def _start_those_due(self) -> None:
        while self._starts and self._starts[0][0] <= self._clock():
            _, id = heappop(self._starts)
            self._shards[hash(id) % _SHARDS][id] = self._waiting.pop(id)
