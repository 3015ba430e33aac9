"""A store that many processes share, built on a database of journals.

Runs are cached, but the cache is only ever a guess. A write goes through only if the guess was
right, and every other answer is confirmed with the database, so a move takes one round trip and no
answer is stale.
"""

import asyncio
from collections import OrderedDict
from collections.abc import Mapping
from typing import NamedTuple, Protocol
from weakref import WeakValueDictionary

from flipgames.engine.game import Run
from flipgames.errors.refusal import Refusal
from flipgames.stores.base import Change, Decide, Record, Replaced, Store, unavailable
from flipgames.stores.journal.format import (
    Database,
    Mark,
    Opening,
    Stored,
    Write,
    entry,
    read_receipt,
    write_receipt,
)
from flipgames.stores.usage import MemoryUsage

# Undo, restart and keyed no-ops lengthen a journal but not its run. Past this size it is written
# afresh, which is rare enough that the average cost of a move stays level.
_SLACK = 64 * 1024
_BYTES_AN_ACTION = 48


class Replayer(Protocol):
    """Turns what is stored back into a run, which takes knowing its game."""

    def start(self, game: str, levels: bytes) -> Run | None:
        """None for a game that this server does not offer."""

    async def follow(self, run: Run, journal: bytes) -> Run: ...


class _Known(NamedTuple):
    record: Record
    mark: Mark


class _Turns:
    """Lets one process's requests for a session go one at a time, rather than race and retry."""

    def __init__(self) -> None:
        self.lock = asyncio.Lock()
        self.outages = 0


class JournaledStore(Store):
    def __init__(self, database: Database, replayer: Replayer, cache_budget: int) -> None:
        self._database = database
        self._replayer = replayer
        self._cache_budget = cache_budget
        self._cache: OrderedDict[str, _Known] = OrderedDict()  # The least recently used is first.
        self._usage = MemoryUsage()
        self._turns: WeakValueDictionary[str, _Turns] = WeakValueDictionary()

    async def open(self) -> None:
        await self._database.open()

    async def close(self) -> None:
        await self._database.close()

    async def create(self, session_id: str, record: Record) -> bool:
        pack, first = record.run.pack, entry(record.run.history)
        opening = Opening(pack.game, pack.source, write_receipt(record.origin))
        if not await self._database.insert(session_id, opening, first):
            return False
        self._remember(session_id, _Known(record, first.mark))
        return True

    async def read(self, session_id: str) -> Record | None:
        known = await self._fetch(session_id, self._cache.get(session_id))
        return known.record if known else None

    async def update(self, session_id: str, decide: Decide) -> Change | None:
        turns = self._turns.setdefault(session_id, _Turns())
        outages = turns.outages
        async with turns.lock:
            if turns.outages != outages:
                # Otherwise each request in the queue would sit out a timeout of its own.
                raise unavailable()
            try:
                return await self._update(session_id, decide)
            except Refusal as refusal:
                turns.outages += refusal.code == "store_unavailable"
                raise

    async def _update(self, session_id: str, decide: Decide) -> Change | None:
        known = self._cache.get(session_id)
        change = _guess(decide, known.record) if known else None
        if known and change and await self._write(session_id, known, change):
            return change
        while known := await self._fetch(session_id, known):
            change = decide(known.record)
            if change.record is known.record or await self._write(session_id, known, change):
                return change
        return None

    async def delete(self, session_id: str) -> bool:
        self._forget(session_id)
        return await self._database.delete(session_id)

    async def changed_elsewhere(self, versions: Mapping[str, int]) -> list[str]:
        stored = await self._database.versions(list(versions))
        return [key for key, version in versions.items() if stored.get(key) != version]

    async def sweep(self) -> bool:
        return await self._database.sweep()

    async def count(self) -> int:
        return await self._database.count()

    async def secret(self) -> bytes:
        return await self._database.secret()

    async def ping(self) -> None:
        await self._database.ping()

    async def _write(self, session_id: str, known: _Known, change: Change) -> bool:
        record, run = change.record, change.record.run
        if isinstance(change.edit, Replaced) or known.mark.size > _SLACK + _BYTES_AN_ACTION * len(
            run.history
        ):
            new, levels = entry(run.history), run.pack.source
        else:
            new, levels = entry(change.edit.lines, known.mark.size), None
        receipt = record.receipts[-1] if record.receipts is not known.record.receipts else None
        write = Write(known.mark, new, record.version, write_receipt(receipt), levels)
        if not await self._database.write(session_id, write):
            return False
        self._remember(session_id, _Known(record, new.mark))
        return True

    async def _fetch(self, session_id: str, known: _Known | None) -> _Known | None:
        stored = await self._database.fetch(session_id, known.mark if known else None)
        if isinstance(stored, Stored):
            known = await self._catch_up(known, stored)
        if stored is None or known is None:
            self._forget(session_id)
            return None
        self._remember(session_id, known)
        return known

    async def _catch_up(self, known: _Known | None, stored: Stored) -> _Known | None:
        if opening := stored.opening:
            run = self._replayer.start(opening.game, opening.levels)
            origin = read_receipt(opening.origin) if opening.origin else None
        else:
            assert known is not None
            run, origin = known.record.run, known.record.origin
        if run is None:
            return None
        run = await self._replayer.follow(run, stored.journal)
        receipts = tuple(map(read_receipt, stored.receipts))
        return _Known(Record(run, stored.version, receipts, origin), stored.mark)

    def _remember(self, session_id: str, known: _Known) -> None:
        if old := self._cache.pop(session_id, None):
            self._usage.replace(old.record, known.record)
        else:
            self._usage.add(known.record)
        self._cache[session_id] = known
        while self._usage.total > self._cache_budget:
            self._forget(next(iter(self._cache)))

    def _forget(self, session_id: str) -> None:
        if old := self._cache.pop(session_id, None):
            self._usage.remove(old.record)


def _guess(decide: Decide, cached: Record) -> Change | None:
    """A change to try. None for a refusal or a no-op, since no write would confirm it."""
    try:
        change = decide(cached)
    except Refusal:
        return None
    return None if change.record is cached else change
