"""Contests' standings in memory."""

import asyncio
from bisect import bisect_left, insort
from collections.abc import Callable
from operator import attrgetter

from flipgames.engine.contests import Entrant, Standing
from flipgames.engine.value import Value, replace
from flipgames.stores.standings import Page, Placing, Row, Standings
from flipgames.stores.usage import size_of_standing

_PLACE = attrgetter("place")
_BARRED_BYTES = 160
_CLEARED_AT_ONCE = 500


class _Placed(Value):
    standing: Standing
    entrant: Entrant
    save: bytes


class _Table:
    def __init__(self) -> None:
        self.in_order: list[Standing] = []
        self.by_entry: dict[str, _Placed] = {}
        self.barred: set[str] = set()
        self.size = 0


class MemoryStandings(Standings):
    """The store says when a contest's card comes and goes."""

    def __init__(self, on_growth: Callable[[int], None]) -> None:
        self._on_growth = on_growth
        self._tables: dict[str, _Table] = {}

    async def page(self, contest: str, first_place: str, count: int) -> Page:
        table = self._table(contest)
        first = bisect_left(table.in_order, first_place, key=_PLACE)
        rows = [
            Row(one, table.by_entry[one.id].entrant)
            for one in table.in_order[first : first + count]
        ]
        return Page(rows, first, len(table.in_order))

    async def find(self, contest: str, entry_id: str) -> tuple[Row, bytes] | None:
        placed = self._table(contest).by_entry.get(entry_id)
        return (Row(placed.standing, placed.entrant), placed.save) if placed else None

    async def set_entrant(self, contest: str, entry_id: str, entrant: Entrant) -> bool:
        table = self._table(contest)
        if old := self._take_out(table, entry_id):
            self._put_in(table, replace(old, entrant=entrant))
        return old is not None

    async def remove(self, contest: str, entry_id: str, bars_return: bool) -> bool:
        table = self._table(contest)
        if (old := self._take_out(table, entry_id)) and bars_return:
            table.barred.add(entry_id)
            self._grow(table, _BARRED_BYTES)
        return old is not None

    async def clear(self, contest: str) -> None:
        table = self._table(contest)
        while table.in_order:
            for standing in reversed(table.in_order[-_CLEARED_AT_ONCE:]):
                self._take_out(table, standing.id)
            await asyncio.sleep(0)
        self.drop(contest)

    def has_entered(self, placing: Placing) -> bool:
        table, entry_id = self._table(placing.entry.contest), placing.entry.id
        return entry_id in table.by_entry or entry_id in table.barred

    def put(self, placing: Placing) -> bool:
        """False if the entry has been removed."""
        table = self._tables.setdefault(placing.entry.contest, _Table())
        if old := self._take_out(table, placing.entry.id):
            self._put_in(table, _Placed(placing.standing, old.entrant, placing.save or old.save))
        elif placing.entrant:
            self._put_in(table, _Placed(placing.standing, placing.entrant, placing.save))
        return bool(old or placing.entrant)

    def drop(self, contest: str) -> None:
        if table := self._tables.pop(contest, None):
            self._grow(table, -table.size)

    def _table(self, contest: str) -> _Table:
        return self._tables.get(contest) or _Table()

    def _put_in(self, table: _Table, placed: _Placed) -> None:
        table.by_entry[placed.standing.id] = placed
        insort(table.in_order, placed.standing, key=_PLACE)
        self._grow(table, size_of_standing(placed.save, placed.entrant))

    def _take_out(self, table: _Table, entry_id: str) -> _Placed | None:
        if old := table.by_entry.pop(entry_id, None):
            del table.in_order[bisect_left(table.in_order, old.standing.place, key=_PLACE)]
            self._grow(table, -size_of_standing(old.save, old.entrant))
        return old

    def _grow(self, table: _Table, size: int) -> None:
        table.size += size
        self._on_growth(size)
