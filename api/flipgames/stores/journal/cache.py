"""The sessions that one process has seen lately, within a memory budget."""

from collections import OrderedDict

from flipgames.engine.value import Value
from flipgames.stores.base import Record
from flipgames.stores.journal.format import JournalEnd
from flipgames.stores.usage import MemoryUsage

_ENTRY_BYTES = 512  # Beside the record, it has the id and the end of the journal.


class Cached(Value):
    """A record, and where its journal ended when the record was true."""

    record: Record
    end: JournalEnd


class Cache:
    def __init__(self, budget: int) -> None:
        self._budget = budget
        self._entries: OrderedDict[str, Cached] = OrderedDict()  # The least recently used is first.
        self._usage = MemoryUsage()

    def get(self, session_id: str) -> Cached | None:
        return self._entries.get(session_id)

    def put(self, session_id: str, cached: Cached) -> None:
        if old := self._entries.pop(session_id, None):
            self._usage.replace(old.record, cached.record)
        else:
            self._usage.add(cached.record)
        self._entries[session_id] = cached
        # The newest stays even if it alone is too large, or each of its moves would rebuild it.
        while self._size() > self._budget and len(self._entries) > 1:
            self.drop(next(iter(self._entries)))

    def _size(self) -> int:
        return self._usage.total + _ENTRY_BYTES * len(self._entries)

    def drop(self, session_id: str) -> None:
        if old := self._entries.pop(session_id, None):
            self._usage.remove(old.record)
