"""Contests' standings in memory."""

from bisect import bisect_left, insort
from operator import attrgetter

from flipgames.engine.contests import Standing
from flipgames.stores.standings import Page, Placing, Standings
from flipgames.stores.usage import MemoryUsage, size_of_placing

_PLACE = attrgetter("place")


class _Table:
    def __init__(self) -> None:
        self.in_order: list[Standing] = []
        self.by_entry: dict[str, Placing] = {}
        self.size = 0


class MemoryStandings(Standings):
    """The store says when a contest's scorecard comes and goes."""

    def __init__(self, usage: MemoryUsage) -> None:
        self._usage = usage
        self._tables: dict[str, _Table] = {}

    async def page(self, contest: str, first_place: str, count: int) -> Page:
        in_order = self._table(contest).in_order
        first = bisect_left(in_order, first_place, key=_PLACE)
        return Page(in_order[first : first + count], first, len(in_order))

    async def save(self, contest: str, entry_id: str) -> bytes | None:
        placing = self._table(contest).by_entry.get(entry_id)
        return placing.save if placing else None

    async def remove(self, contest: str, entry_id: str) -> bool:
        return self._take_out(self._table(contest), entry_id)

    def has_entry(self, placing: Placing) -> bool:
        return placing.entry.id in self._table(placing.entry.contest).by_entry

    def put(self, placing: Placing) -> None:
        table = self._tables.setdefault(placing.entry.contest, _Table())
        self._take_out(table, placing.entry.id)
        table.by_entry[placing.entry.id] = placing
        insort(table.in_order, placing.standing, key=_PLACE)
        self._grow(table, size_of_placing(placing))

    def drop(self, contest: str) -> None:
        if table := self._tables.pop(contest, None):
            self._grow(table, -table.size)

    def _table(self, contest: str) -> _Table:
        return self._tables.get(contest) or _Table()

    def _take_out(self, table: _Table, entry_id: str) -> bool:
        if old := table.by_entry.pop(entry_id, None):
            del table.in_order[bisect_left(table.in_order, old.standing.place, key=_PLACE)]
            self._grow(table, -size_of_placing(old))
        return old is not None

    def _grow(self, table: _Table, size: int) -> None:
        table.size += size
        self._usage.total += size
