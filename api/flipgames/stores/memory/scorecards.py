"""The memory store's scorecards, which outlive their sessions."""

from collections import OrderedDict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from flipgames.engine.tally import Tally
from flipgames.stores.base import Record, Results, Scorecard
from flipgames.stores.usage import MemoryUsage, size_of_scorecard


@dataclass(slots=True)
class _Entry:
    scorecard: Scorecard
    tallies: dict[str, Tally]
    expires: float


class Scorecards:
    def __init__(self, ttl: float, usage: MemoryUsage, clock: Callable[[], float]) -> None:
        self._ttl = ttl
        self._usage = usage
        self._clock = clock
        self._entries: OrderedDict[str, _Entry] = OrderedDict()  # The next to expire comes first.

    def __len__(self) -> int:
        return len(self._entries)

    def add(self, scorecard_id: str, scorecard: Scorecard, records: Sequence[Record]) -> None:
        self._entries[scorecard_id] = _Entry(scorecard, {}, self._clock() + self._ttl)
        self._usage.total += size_of_scorecard(scorecard)
        for session_id, record in zip(scorecard.sessions, records, strict=True):
            assert record.extras.tally is not None
            self._entries[scorecard_id].tallies[session_id] = record.extras.tally

    def read(self, scorecard_id: str) -> Results | None:
        entry = self._find(scorecard_id)
        return Results(entry.scorecard, list(entry.tallies.values())) if entry else None

    def update(self, scorecard_id: str, session_id: str, record: Record) -> None:
        entry, tally = self._find(scorecard_id), record.extras.tally
        if entry and tally and session_id in entry.tallies:
            entry.tallies[session_id] = tally
            entry.expires = self._clock() + self._ttl
            self._entries.move_to_end(scorecard_id)

    def drop_expired(self) -> bool:
        oldest = next(iter(self._entries), None)
        return oldest is not None and self._find(oldest) is None

    def _find(self, scorecard_id: str) -> _Entry | None:
        entry = self._entries.get(scorecard_id)
        if entry and entry.expires <= self._clock():
            del self._entries[scorecard_id]
            self._usage.total -= size_of_scorecard(entry.scorecard)
            return None
        return entry
