"""When sessions and scorecards in SQLite expire.

Deadlines are not by the wall clock, but by a clock in the file that counts the seconds for which it
has been served. That stands still in a backup, while no server runs, and while writes fail. So none
of those, and no jump of the wall clock, makes anything expire.

Every process offers to move the clock on by the time since it last looked. The offer counts only if
no other process has moved it meanwhile, so no second is counted twice.

Renewing a session takes a write, which fails on a full disk while the session is still being read.
Each process therefore keeps the renewals that it owes until they are written.
"""

import asyncio
import time
from contextlib import suppress
from functools import partial

from apsw import Connection

from flipgames.errors.refusal import Refusal
from flipgames.stores.sqlite import queries
from flipgames.stores.sqlite.thread import ConnectionThread

# A session is given this much more than its time to live, so that most uses need not renew it.
_TTL_FACTOR = 1.01
_SHORTEST_TICK, _LONGEST_TICK = 0.05, 10.0
# A process that is later than this for its tick was paused, and served nothing.
_LATE_SECONDS = 1.0


class Lifetimes:
    def __init__(self, ttl: float, scorecard_ttl: float, writer: ConnectionThread) -> None:
        # The clock may be a tick behind, so each lifetime has that much more.
        self._tick = max(_SHORTEST_TICK, min(ttl / 100, scorecard_ttl / 100, _LONGEST_TICK))
        self._ttl = ttl + self._tick
        self.of_session = self._ttl * _TTL_FACTOR
        self.of_scorecard = scorecard_ttl + self._tick
        self._writer = writer
        self._owed: set[str] = set()

    async def keep_time(self) -> None:
        seen, looked_at = None, time.monotonic()
        while True:
            before, looked_at = looked_at, time.monotonic()
            seconds = min(looked_at - before, self._tick + _LATE_SECONDS)
            with suppress(Refusal):
                seen = await self._writer.run(
                    partial(queries.move_clock, seen=seen, seconds=seconds)
                )
            await asyncio.sleep(self._tick)

    def needs_renewal(self, seconds_left: float) -> bool:
        return seconds_left < self._ttl

    def renew_soon(self, session_id: str) -> None:
        """Nobody waits for the write, so a locked or full file can still be read."""
        if session_id not in self._owed:
            self._owed.add(session_id)
            self._write_renewals([session_id])

    async def write_owed_renewals(self) -> None:
        if self._owed:
            await self._write_renewals(list(self._owed))

    def _write_renewals(self, session_ids: list[str]) -> asyncio.Future[None]:
        def renew(db: Connection) -> None:
            for session_id in session_ids:
                queries.renew(db, "sessions", session_id, self.of_session)

        def written(result: asyncio.Future[None]) -> None:
            if not result.cancelled() and not result.exception():
                self._owed.difference_update(session_ids)

        result = self._writer.run(renew)
        result.add_done_callback(written)
        return result
