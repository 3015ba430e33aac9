"""The sessions that one process has seen lately, within a memory budget."""

from collections import OrderedDict

from flipgames.engine.value import Value
from flipgames.stores.base import StoredSession
from flipgames.stores.journal.format import JournalEnd
from flipgames.stores.usage import MemoryUsage

_CACHED_BYTES = 512  # Beside the session, it has the id and the end of the journal.


class Cached(Value):
    """A session as it was when its journal had this end."""

    stored: StoredSession
    end: JournalEnd


class Cache:
    def __init__(self, budget: int) -> None:
        self._budget = budget
        self._sessions: OrderedDict[str, Cached] = (
            OrderedDict()
        )  # The least recently used is first.
        self._usage = MemoryUsage()

    def get(self, session_id: str) -> Cached | None:
        return self._sessions.get(session_id)

    def put(self, session_id: str, cached: Cached) -> None:
        if old := self._sessions.pop(session_id, None):
            self._usage.replace(old.stored, cached.stored)
        else:
            self._usage.add(cached.stored)
        self._sessions[session_id] = cached
        # The newest stays even if it alone is too large, or each of its moves would rebuild it.
        while self._size() > self._budget and len(self._sessions) > 1:
            self.drop(next(iter(self._sessions)))

    def _size(self) -> int:
        return self._usage.total + _CACHED_BYTES * len(self._sessions)

    def drop(self, session_id: str) -> None:
        if old := self._sessions.pop(session_id, None):
            self._usage.remove(old.stored)
