"""Journals in an SQLite file that several processes may share."""

import asyncio
import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Literal

from apsw import Connection

from flipgames.errors.refusal import Refusal
from flipgames.stores.base import full
from flipgames.stores.journal.database import (
    Database,
    Fetched,
    Missing,
    NewSession,
    StoredScorecard,
    Unchanged,
    Write,
)
from flipgames.stores.journal.format import JournalEnd, read_extras
from flipgames.stores.sqlite import queries
from flipgames.stores.sqlite.connections import Role, connections_to
from flipgames.stores.sqlite.file import prepare
from flipgames.stores.sqlite.lifetimes import Lifetimes
from flipgames.stores.sqlite.queries import NOW, Table
from flipgames.stores.sqlite.standings import SqliteStandings, has_standing, place
from flipgames.stores.sqlite.thread import ConnectionThread

_NEWS_SECONDS = 0.05
# A nearly full disk may take a small write and refuse a move, which changes several pages.
_PROBE_BYTES = 48 * 1024

# A job returns this, because raising would undo the other jobs in its transaction.
_Insertion = Literal["inserted", "taken", "full"]


class SqliteDatabase(Database):
    standings: SqliteStandings

    def __init__(
        self,
        path: Path,
        ttl: float,
        scorecard_ttl: float,
        max_sessions: int,
        sync: Literal["normal", "full"],
    ) -> None:
        self._path = path
        self._ttls = ttl, scorecard_ttl
        self._max_sessions = max_sessions
        self._sync = sync
        self.standings = SqliteStandings()
        self._followed = 0
        self._data_version = 0

    async def open(self) -> None:
        await asyncio.to_thread(prepare, self._path, *self._ttls)
        # On macOS a plain fsync leaves the data in the drive's cache. Elsewhere it is enough.
        writer, reader = (
            Role("writer", f"synchronous = {self._sync}", "fullfsync = ON"),
            Role("reader"),
        )
        self._connections = connections_to(self._path)
        await asyncio.to_thread(self._connections.open, writer, reader)
        # Reads have a thread of their own, because a write lock does not hold them up.
        self._writer = ConnectionThread(self._connections, writer)
        self._reader = ConnectionThread(self._connections, reader)
        self.standings.reader, self.standings.writer = self._reader, self._writer
        self._lifetimes = Lifetimes(*self._ttls, self._writer)
        self._timekeeper = asyncio.create_task(self._lifetimes.keep_time())

    async def close(self) -> None:
        self._timekeeper.cancel()
        try:
            await self._reader.finish()
            await self._writer.finish()
        finally:
            self._connections.close()

    async def insert(self, session: NewSession) -> bool:
        def insert(db: Connection) -> _Insertion:
            if queries.is_taken(db, session.id) or (
                session.placing and has_standing(db, session.placing)
            ):
                return "taken"
            # A ranked session will leave a scorecard.
            cards = 1 if read_extras(session.extras).tally else 0
            return self._insert_sessions(db, [session], cards)

        return _was_inserted(await self._writer.run(insert))

    async def insert_scorecard(
        self, scorecard_id: str, description: bytes, sessions: Sequence[NewSession], delay: float
    ) -> bool:
        def insert(db: Connection) -> _Insertion:
            if queries.is_taken(db, scorecard_id):
                return "taken"
            if self._insert_sessions(db, sessions, cards=1) == "full":
                return "full"
            episodes = {one.id: one.extras for one in sessions}
            lifetime = delay + self._lifetimes.of_scorecard
            queries.insert_scorecard(db, scorecard_id, description, episodes, lifetime)
            return "inserted"

        return _was_inserted(await self._writer.run(insert))

    async def fetch_scorecard(self, scorecard_id: str) -> StoredScorecard | None:
        return await self._reader.run(lambda db: queries.read_scorecard(db, scorecard_id))

    async def fetch(self, session_id: str, known: JournalEnd | None) -> Fetched:
        def fetch(db: Connection) -> tuple[Fetched, float]:
            query = (
                f"SELECT session, stamp, size, version, expires - {NOW} FROM sessions WHERE id = ?"
            )
            row = db.execute(query, (session_id,)).fetchone()
            if row is None:
                return Missing(), math.inf
            session, stamp, size, version, seconds_left = row
            end = JournalEnd(stamp, size)
            if end == known:
                return Unchanged(), seconds_left
            return queries.read_since(db, session, end, version, known), seconds_left

        fetched, seconds_left = await self._reader.run(fetch)
        if seconds_left <= 0:
            # This drops it, so that its record can be read. A renewal may have come first.
            await self._writer.run(lambda db: queries.is_taken(db, session_id))
            return await self.fetch(session_id, known)
        if self._lifetimes.needs_renewal(seconds_left):
            self._lifetimes.renew_soon(session_id)
        return fetched

    async def write(self, session_id: str, write: Write) -> bool:
        lifetimes = self._lifetimes

        def apply(db: Connection) -> bool:
            query = f"SELECT session, expires - {NOW} FROM sessions WHERE id = ? AND stamp = ?"
            row = db.execute(query, (session_id, write.expected.stamp)).fetchone()
            session, seconds_left = row or (0, 0)
            if seconds_left <= 0:
                return False
            queries.write_session(db, session, write)
            if lifetimes.needs_renewal(seconds_left):
                queries.renew(db, "sessions", session_id, lifetimes.of_session)
            if card := write.scorecard:
                queries.write_episode(db, card, session_id, write.extras, lifetimes.of_scorecard)
            if write.placing and has_standing(db, write.placing):
                place(db, write.placing, lifetimes.of_scorecard)
            return True

        try:
            return await self._writer.run(apply)
        except Refusal:
            lifetimes.renew_soon(session_id)  # The session is in use, though the move is lost.
            raise

    async def delete(self, session_id: str) -> bool:
        return await self._writer.run(lambda db: queries.delete_session(db, session_id))

    async def was_deleted(self, session_id: str) -> bool:
        query = "SELECT 1 FROM deletions WHERE id = ?"
        return await self._reader.run(lambda db: bool(db.execute(query, [session_id]).get))

    def follow(self, session_id: str) -> None:
        self._followed += 1

    def unfollow(self, session_id: str) -> None:
        self._followed -= 1

    async def wait_for_news(self) -> None:
        """SQLite sends no news, but one number says whether anything at all has been committed."""
        seen = self._data_version
        while self._data_version == seen:
            await asyncio.sleep(_NEWS_SECONDS)
            if self._followed:
                self._data_version = await self._reader.run(queries.data_version)

    async def stamps(self, session_ids: Sequence[str]) -> Mapping[str, bytes]:
        return await self._reader.run(lambda db: queries.read_stamps(db, session_ids))

    async def sweep(self) -> bool:
        await self._lifetimes.write_owed_renewals()
        return await self._sweep_table("sessions") or await self._sweep_table("scorecards")

    async def count(self) -> int:
        return await self._reader.run(lambda db: queries.count(db, "sessions"))

    async def secret(self) -> bytes:
        query = "SELECT secret FROM store"
        return await self._reader.run(lambda db: bytes(db.execute(query).get))

    async def check_writable(self) -> None:
        query = "REPLACE INTO probe VALUES (1, randomblob(?))"
        await self._writer.run(lambda db: db.execute(query, (_PROBE_BYTES,)).get)

    async def _sweep_table(self, table: Table) -> bool:
        """True if there may be more. It takes the write lock only if there is work to do."""
        if not await self._reader.run(lambda db: queries.has_expired(db, table)):
            return False
        return await self._writer.run(lambda db: queries.drop_expired(db, table))

    def _insert_sessions(
        self, db: Connection, sessions: Sequence[NewSession], cards: int
    ) -> _Insertion:
        """All of them or none, and only if there is room for these scorecards too."""
        has_room = not cards or self._make_room(db, "scorecards", cards)
        if not (has_room and self._make_room(db, "sessions", len(sessions))):
            return "full"
        lifetimes = self._lifetimes
        for session in sessions:
            queries.insert_session(db, session, lifetimes.of_session, lifetimes.of_scorecard)
            if session.placing:
                place(db, session.placing, lifetimes.of_scorecard)
        return "inserted"

    def _make_room(self, db: Connection, table: Table, needed: int) -> bool:
        while queries.count(db, table) + needed > self._max_sessions:
            if not queries.drop_expired(db, table):
                return False
        return True


def _was_inserted(result: _Insertion) -> bool:
    if result == "full":
        raise full()
    return result == "inserted"
