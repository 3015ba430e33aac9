"""Values by id, each of which is dropped once it has not been renewed for a while."""

from collections import OrderedDict
from collections.abc import Callable, Mapping
from heapq import heapify, heappop, heappush
from typing import Generic, TypeVar

from msgspec import Struct

T = TypeVar("T")

# A dict stops the server while it grows, for a time that goes with its size. So there are many.
_SHARDS = 64


class Timed(Struct, Generic[T], gc=False):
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
        self._shards: list[OrderedDict[str, Timed[T]]] = [OrderedDict() for _ in range(_SHARDS)]
        # A value whose time has yet to start running would spoil that order, so it waits here.
        self._waiting: dict[str, Timed[T]] = {}
        self._starts: list[tuple[float, str]] = []
        self._sweeping = 0
        self._length = 0

    def __len__(self) -> int:
        return self._length

    def add(self, id: str, value: T, delay: float = 0) -> None:
        self._length += 1
        self._put(id, Timed(value, 0), delay)

    def restart(self, id: str, delay: float) -> None:
        """Let its time run afresh, after a delay."""
        if self.find(id):
            self._put(id, self._take(id), delay)

    def parts(self) -> list[Mapping[str, Timed[T]]]:
        """All values, in parts that are small enough to look through between two requests."""
        return [self._waiting, *self._shards]

    def find(self, id: str, renew: bool = False) -> Timed[T] | None:
        if self._starts:
            self._start_those_due()
        shard = self._shards[hash(id) % _SHARDS]
        timed = shard.get(id)
        if timed is None:
            return self._waiting.get(id)
        now = self._clock()
        if timed.expires <= now:
            self.drop(id)
            return None
        if renew:
            timed.expires = now + self._ttl
            shard.move_to_end(id)
        return timed

    def drop(self, id: str) -> None:
        self._length -= 1
        self._on_drop(id, self._take(id).value)

    def drop_expired(self) -> bool:
        """Drop one, if any has expired."""
        self._start_those_due()
        for _ in range(_SHARDS):
            oldest = next(iter(self._shards[self._sweeping]), None)
            if oldest is not None and self.find(oldest) is None:
                return True
            self._sweeping = (self._sweeping + 1) % _SHARDS
        return False

    def _put(self, id: str, timed: Timed[T], delay: float) -> None:
        start = self._clock() + delay
        timed.expires = start + self._ttl
        if delay <= 0:
            self._shards[hash(id) % _SHARDS][id] = timed
            return
        self._waiting[id] = timed
        heappush(self._starts, (start, id))
        # A start that has been replaced stays in the heap, so now and then that is made afresh.
        if len(self._starts) > 2 * len(self._waiting) + _SHARDS:
            self._starts = [(one.expires - self._ttl, id) for id, one in self._waiting.items()]
            heapify(self._starts)

    def _take(self, id: str) -> Timed[T]:
        return self._waiting.pop(id, None) or self._shards[hash(id) % _SHARDS].pop(id)

    def _start_those_due(self) -> None:
        """Only a few at a time, since all entries of a contest come due together."""
        for _ in range(_SHARDS):
            if not self._starts or self._starts[0][0] > (now := self._clock()):
                return
            _, id = heappop(self._starts)
            if (timed := self._waiting.get(id)) and timed.expires <= now + self._ttl + 0.001:
                self._shards[hash(id) % _SHARDS][id] = self._waiting.pop(id)
