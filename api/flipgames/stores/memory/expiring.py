"""Values by id, each of which is dropped once it has not been renewed for a while."""

from collections import OrderedDict
from collections.abc import Callable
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
        self._sweeping = 0
        self._length = 0

    def __len__(self) -> int:
        return self._length

    def add(self, id: str, value: T) -> None:
        self._shards[hash(id) % _SHARDS][id] = Entry(value, self._clock() + self._ttl)
        self._length += 1

    def find(self, id: str, renew: bool = False) -> Entry[T] | None:
        shard = self._shards[hash(id) % _SHARDS]
        entry = shard.get(id)
        if entry is None:
            return None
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
        for _ in range(_SHARDS):
            oldest = next(iter(self._shards[self._sweeping]), None)
            if oldest is not None and self.find(oldest) is None:
                return True
            self._sweeping = (self._sweeping + 1) % _SHARDS
        return False
