"""When sessions in SQLite expire.

A session's deadline is in its row, so renewing it takes a write, and on a full disk that fails
while the session is still being read. Each process therefore keeps the renewals that it owes until
they are written. And nothing expires while writes fail or just after, since other processes may
owe renewals too.
"""

import time
from asyncio import Future

from apsw import Connection

from flipgames.stores.sqlite.thread import ConnectionThread

# A session is given this much more than its time to live, so that most uses need not renew it.
_TTL_FACTOR = 1.01
# This is long enough for every process to try its renewals again, which it does with each sweep.
_SECONDS_HELD = 5


class Expiry:
    def __init__(self, ttl: float, writer: ConnectionThread) -> None:
        self._ttl = ttl
        self._writer = writer
        self._owed: set[str] = set()

    @property
    def is_held(self) -> bool:
        return time.monotonic() < self._writer.last_failure + _SECONDS_HELD

    def cutoff(self) -> float:
        """A session whose deadline is not after this is gone."""
        return 0 if self.is_held else time.time()

    def new_deadline(self) -> float:
        return time.time() + self._ttl * _TTL_FACTOR

    def needs_renewal(self, deadline: float) -> bool:
        return deadline < time.time() + self._ttl

    def renew_soon(self, session_id: str) -> None:
        """Nobody waits for the write, so a locked or full file can still be read."""
        if session_id not in self._owed:
            self._owed.add(session_id)
            self._write_renewals([session_id])

    async def write_owed_renewals(self) -> None:
        if self._owed:
            await self._write_renewals(list(self._owed))

    def _write_renewals(self, session_ids: list[str]) -> Future[None]:
        def renew(db: Connection) -> None:
            deadline = self.new_deadline()
            rows = ((deadline, session_id) for session_id in session_ids)
            db.executemany("UPDATE sessions SET expires = ? WHERE id = ?", rows)

        def written(result: Future[None]) -> None:
            if not result.cancelled() and not result.exception():
                self._owed.difference_update(session_ids)

        result = self._writer.run(renew)
        result.add_done_callback(written)
        return result
