"""The memory store. No method that reads or writes awaits, so each is atomic."""

import asyncio
import secrets
from collections.abc import Callable, Mapping, Sequence

from msgspec import Struct

from flipgames.stores.base import (
    SHARE_FOR_NEW_SESSIONS,
    Change,
    Decide,
    Extras,
    Record,
    Results,
    Scorecard,
    Store,
    full,
    scorecard_to_update,
)
from flipgames.stores.memory.expiring import Expiring
from flipgames.stores.memory.standings import MemoryStandings
from flipgames.stores.standings import Placing, seconds_to_close
from flipgames.stores.usage import (
    MemoryUsage,
    size_left_on_scorecard,
    size_of_own_card,
    size_of_placing,
    size_of_scorecard,
)

# A sweep takes only a few sessions at a time, so that it holds up no request for long.
_MAX_SWEPT_AT_ONCE = 50
_ROOM_FOR_A_MOVE = 2048


class _Card(Struct, gc=False):
    scorecard: Scorecard
    extras: dict[str, Extras]
    """The latest of each of its sessions, which it outlives."""
    size: int


class MemoryStore(Store):
    standings: MemoryStandings

    def __init__(
        self,
        ttl: float,
        scorecard_ttl: float,
        max_sessions: int,
        budget: int,
        clock: Callable[[], float],
    ) -> None:
        self._max_sessions = max_sessions
        self._budget = budget
        self._usage = MemoryUsage()
        self.standings = MemoryStandings(self._usage)
        self._records = Expiring(ttl, clock, self._on_session_dropped)
        self._cards = Expiring(scorecard_ttl, clock, self._on_card_dropped)
        self._secret = secrets.token_bytes(32)

    async def open(self) -> None:
        pass

    async def close(self) -> None:
        pass

    async def create(self, session_id: str, record: Record, placing: Placing | None = None) -> bool:
        if self._records.find(session_id, renew=True) or self._cards.find(session_id):
            return False
        if placing and self._has_standing(placing):
            return False
        if record.extras.tally:
            self._make_room_for_a_card()
        self._add({session_id: record}, size_of_placing(placing) if placing else 0)
        if placing:
            self._place(placing)
        return True

    async def create_scorecard(
        self, scorecard_id: str, scorecard: Scorecard, records: Sequence[Record]
    ) -> bool:
        if self._cards.find(scorecard_id):
            return False
        self._make_room_for_a_card()
        by_id = dict(zip(scorecard.sessions, records, strict=True))
        size = size_of_scorecard(scorecard)
        self._add(by_id, size)
        self._usage.total += size
        extras = {session_id: record.extras for session_id, record in by_id.items()}
        self._cards.add(
            scorecard_id, _Card(scorecard, extras, size), seconds_to_close(scorecard.contest)
        )
        return True

    async def read_scorecard(self, scorecard_id: str) -> Results | None:
        entry = self._cards.find(scorecard_id)
        return Results(entry.value.scorecard, [*entry.value.extras.values()]) if entry else None

    async def read(self, session_id: str) -> Record | None:
        entry = self._records.find(session_id, renew=True)
        return entry.value if entry else None

    async def update(
        self, session_id: str, decide: Decide, must_count: bool = False
    ) -> Change | None:
        entry = self._records.find(session_id, renew=True)
        if entry is None:
            return None
        if must_count:
            self._make_room_for_a_move()
        change = decide(entry.value)
        self._usage.replace(entry.value, change.record)
        while self._usage.total > self._budget and not must_count:
            if not self._drop_expired():
                self._usage.replace(change.record, entry.value)
                raise full()
        if scorecard_id := scorecard_to_update(entry.value, change.record):
            self._update_card(scorecard_id, session_id, change.record.extras)
        if change.placing and self._has_standing(change.placing):
            self._place(change.placing)
        entry.value = change.record
        return change

    async def delete(self, session_id: str) -> bool:
        if self._records.find(session_id) is None:
            return False
        self._records.drop(session_id)
        return True

    async def was_deleted(self, session_id: str) -> bool:
        return False

    def follow(self, session_id: str) -> None:
        pass

    def unfollow(self, session_id: str) -> None:
        pass

    async def wait_for_news(self) -> None:
        await asyncio.Future()  # No other process can change anything here.

    async def changed_elsewhere(self, stamps: Mapping[str, bytes]) -> list[str]:
        return []

    async def sweep(self) -> bool:
        return all(self._drop_expired() for _ in range(_MAX_SWEPT_AT_ONCE))

    async def count(self) -> int:
        return len(self._records)

    async def secret(self) -> bytes:
        return self._secret

    async def check_writable(self) -> None:
        self._make_room_for_a_move()

    def _make_room_for_a_move(self) -> None:
        while self._usage.total > self._budget - _ROOM_FOR_A_MOVE:
            if not self._drop_expired():
                raise full()

    def _make_room_for_a_card(self) -> None:
        while len(self._cards) >= self._max_sessions:
            if not self._cards.drop_expired():
                raise full()

    def _on_session_dropped(self, session_id: str, record: Record) -> None:
        self._usage.remove(record)
        if record.extras.tally:
            own, size = Scorecard(record.run.pack.game, (session_id,)), size_of_own_card(record)
            self._cards.add(session_id, _Card(own, {session_id: record.extras}, size))
            self._usage.total += size
        if record.extras.scorecard and (entry := self._cards.find(record.extras.scorecard)):
            left = size_left_on_scorecard(record)
            entry.value.size += left
            self._usage.total += left

    def _on_card_dropped(self, scorecard_id: str, card: _Card) -> None:
        self._usage.total -= card.size
        self.standings.drop(scorecard_id)

    def _has_standing(self, placing: Placing) -> bool:
        return bool(self._cards.find(placing.entry.contest)) and self.standings.has_entry(placing)

    def _place(self, placing: Placing) -> None:
        if self._cards.find(placing.entry.contest, renew=True):
            self.standings.put(placing)

    def _update_card(self, scorecard_id: str, session_id: str, extras: Extras) -> None:
        entry = self._cards.find(scorecard_id)
        if entry and session_id in entry.value.extras:
            entry.value.extras[session_id] = extras
            self._cards.find(scorecard_id, renew=True)

    def _add(self, records: Mapping[str, Record], spare_bytes: int = 0) -> None:
        """Add all of these sessions, or none."""
        for record in records.values():
            self._usage.add(record)
        while (
            len(self._records) + len(records) > self._max_sessions
            or self._usage.total + spare_bytes > self._budget * SHARE_FOR_NEW_SESSIONS
        ):
            if not self._drop_expired():
                for record in records.values():
                    self._usage.remove(record)
                raise full()
        for session_id, record in records.items():
            self._records.add(session_id, record)

    def _drop_expired(self) -> bool:
        return self._records.drop_expired() or self._cards.drop_expired()
