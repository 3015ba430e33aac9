"""The memory store. No method that reads or writes awaits, so each is atomic."""

import asyncio
import secrets
import time
from collections import OrderedDict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from flipgames.stores.base import (
    Change,
    Decide,
    Mark,
    Record,
    Results,
    Scorecard,
    Store,
    full,
    scorecard_to_update,
)
from flipgames.stores.memory.scorecards import Scorecards
from flipgames.stores.usage import MemoryUsage, size_of_scorecard

# A sweep takes only a few sessions at a time, so that it holds up no request for long.
_MAX_SWEPT_AT_ONCE = 50
_ROOM_FOR_A_MOVE = 2048


@dataclass(slots=True)
class _Entry:
    record: Record
    expires: float


class MemoryStore(Store):
    def __init__(
        self,
        ttl: float,
        scorecard_ttl: float,
        max_sessions: int,
        budget: int,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._ttl = ttl
        self._max_sessions = max_sessions
        self._budget = budget
        self._clock = clock
        self._entries: OrderedDict[str, _Entry] = OrderedDict()  # The next to expire comes first.
        self._usage = MemoryUsage()
        self._scorecards = Scorecards(scorecard_ttl, self._usage, clock)
        self._unpacked: set[str] = set()
        self._secret = secrets.token_bytes(32)

    async def open(self) -> None:
        pass

    async def close(self) -> None:
        pass

    async def create(self, session_id: str, record: Record) -> bool:
        if self._renew(session_id):
            return False
        self._add({session_id: record})
        return True

    async def create_scorecard(
        self, scorecard_id: str, scorecard: Scorecard, records: Sequence[Record]
    ) -> bool:
        if self._scorecards.read(scorecard_id):
            return False
        if len(self._scorecards) >= self._max_sessions and not self._scorecards.drop_expired():
            raise full()
        self._add(dict(zip(scorecard.sessions, records, strict=True)), size_of_scorecard(scorecard))
        self._scorecards.add(scorecard_id, scorecard, records)
        return True

    async def read_scorecard(self, scorecard_id: str) -> Results | None:
        return self._scorecards.read(scorecard_id)

    async def read(self, session_id: str) -> Record | None:
        entry = self._renew(session_id)
        return entry.record if entry else None

    async def update(self, session_id: str, decide: Decide) -> Change | None:
        entry = self._renew(session_id)
        if entry is None:
            return None
        change = decide(entry.record)
        self._usage.replace(entry.record, change.record)
        while self._usage.total > self._budget:
            if not self._drop_expired():
                self._usage.replace(change.record, entry.record)
                raise full()
        if scorecard_id := scorecard_to_update(entry.record, change.record):
            self._scorecards.update(scorecard_id, session_id, change.record)
        entry.record = change.record
        if change.record.receipts.unpacked:
            if not self._unpacked:
                # A stream sends its answer on the loop's next turn, so this waits for two.
                loop = asyncio.get_running_loop()
                loop.call_soon(loop.call_soon, self._pack_receipts)
            self._unpacked.add(session_id)
        return change

    async def delete(self, session_id: str) -> bool:
        if self._renew(session_id) is None:
            return False
        self._drop(session_id)
        return True

    def follow(self, session_id: str) -> None:
        pass

    def unfollow(self, session_id: str) -> None:
        pass

    async def wait_for_news(self) -> None:
        await asyncio.Future()  # No other process can change anything here.

    async def changed_elsewhere(self, marks: Mapping[str, Mark]) -> list[str]:
        return []

    async def sweep(self) -> bool:
        return all(self._drop_expired() for _ in range(_MAX_SWEPT_AT_ONCE))

    async def count(self) -> int:
        return len(self._entries)

    async def secret(self) -> bytes:
        return self._secret

    async def check_writable(self) -> None:
        while self._usage.total > self._budget - _ROOM_FOR_A_MOVE:
            if not self._drop_expired():
                raise full()

    def _pack_receipts(self) -> None:
        """No client waits for this, and many in a row cost far less than each by itself."""
        session_ids, self._unpacked = self._unpacked, set()
        for entry in filter(None, map(self._entries.get, session_ids)):
            run, version, receipts, extras = entry.record
            packed = Record(run, version, receipts.packed(), extras)
            self._usage.replace(entry.record, packed)
            entry.record = packed

    def _add(self, records: Mapping[str, Record], spare_bytes: int = 0) -> None:
        """Add all of these sessions, or none."""
        for record in records.values():
            self._usage.add(record)
        while (
            len(self._entries) + len(records) > self._max_sessions
            or self._usage.total + spare_bytes > self._budget
        ):
            if not self._drop_expired():
                for record in records.values():
                    self._usage.remove(record)
                raise full()
        for session_id, record in records.items():
            self._entries[session_id] = _Entry(record, self._clock() + self._ttl)

    def _renew(self, session_id: str) -> _Entry | None:
        entry = self._entries.get(session_id)
        if entry is None:
            return None
        now = self._clock()
        if entry.expires <= now:
            self._drop(session_id)
            return None
        entry.expires = now + self._ttl
        self._entries.move_to_end(session_id)
        return entry

    def _drop_expired(self) -> bool:
        oldest = next(iter(self._entries), None)
        if oldest is None or self._entries[oldest].expires > self._clock():
            return self._scorecards.drop_expired()
        self._drop(oldest)
        return True

    def _drop(self, session_id: str) -> None:
        self._usage.remove(self._entries.pop(session_id).record)
