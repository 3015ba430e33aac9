"""Journals in an SQLite file that several processes may share."""

import asyncio
import math
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Literal

from apsw import Connection

from flipgames.errors.refusal import Refusal
from flipgames.stores.base import full
from flipgames.stores.journal.database import (
    Database,
    Fetched,
    Head,
    Missing,
    NewSession,
    StoredScorecard,
    Unchanged,
    Write,
)
from flipgames.stores.journal.format import JournalEnd, read_extras
from flipgames.stores.sqlite import queries
from flipgames.stores.sqlite.expiry import Expiry
from flipgames.stores.sqlite.file import connect, prepare
from flipgames.stores.sqlite.queries import Table
from flipgames.stores.sqlite.thread import ConnectionThread

_NEWS_SECONDS = 0.05
# A nearly full disk may take a small write and refuse a move, which changes several pages.
_PROBE_BYTES = 48 * 1024

# A job returns this, because raising would undo the other jobs in its transaction.
_Insertion = Literal["inserted", "taken", "full"]


class SqliteDatabase(Database):
    def __init__(
        self,
        path: Path,
        ttl: float,
        scorecard_ttl: float,
        max_sessions: int,
        sync: Literal["normal", "full"],
    ) -> None:
        self._path = path
        self._ttl = ttl
        self._scorecard_ttl = scorecard_ttl
        self._max_sessions = max_sessions
        self._sync = sync
        self._followed = 0
        self._data_version = 0

    async def open(self) -> None:
        await asyncio.to_thread(prepare, self._path)
        writer = connect(self._path)
        writer.execute(f"PRAGMA synchronous = {self._sync}")
        # On macOS a plain fsync leaves the data in the drive's cache. Elsewhere this does nothing.
        writer.execute("PRAGMA fullfsync = ON")
        # Reads have a thread of their own, because a write lock does not hold them up.
        self._writer = ConnectionThread(writer, "BEGIN IMMEDIATE")
        self._reader = ConnectionThread(connect(self._path), "BEGIN")
        self._expiry = Expiry(self._ttl, self._writer)

    async def close(self) -> None:
        await self._reader.close()
        await self._writer.close()

    async def insert(self, session: NewSession) -> bool:
        def insert(db: Connection) -> _Insertion:
            if self._is_taken(db, session.id):
                return "taken"
            if read_extras(session.extras).tally and not self._make_room(db, "scorecards", 1):
                return "full"
            if not self._make_room(db, "sessions", 1):
                return "full"
            queries.insert_session(db, session, self._expiry.new_deadline())
            return "inserted"

        return _was_inserted(await self._writer.run(insert))

    async def insert_scorecard(
        self, scorecard_id: str, description: bytes, sessions: Sequence[NewSession]
    ) -> bool:
        def insert(db: Connection) -> _Insertion:
            if self._is_taken(db, scorecard_id):
                return "taken"
            if not (
                self._make_room(db, "scorecards", 1)
                and self._make_room(db, "sessions", len(sessions))
            ):
                return "full"
            for session in sessions:
                queries.insert_session(db, session, self._expiry.new_deadline())
            deadline = time.time() + self._scorecard_ttl
            queries.insert_scorecard(
                db, scorecard_id, description, {one.id: one.extras for one in sessions}, deadline
            )
            return "inserted"

        return _was_inserted(await self._writer.run(insert))

    async def fetch_scorecard(self, scorecard_id: str) -> StoredScorecard | None:
        return await self._reader.run(
            lambda db: queries.read_scorecard(db, scorecard_id, self._expiry.cutoff())
        )

    async def fetch(self, session_id: str, known: JournalEnd | None) -> Fetched:
        def fetch(db: Connection) -> tuple[Fetched, float]:
            query = "SELECT session, stamp, size, version, expires FROM sessions WHERE id = ?"
            row = db.execute(query, (session_id,)).fetchone()
            if row is None:
                return Missing(), math.inf
            session, stamp, size, version, deadline = row
            end = JournalEnd(stamp, size)
            if end == known:
                return Unchanged(), deadline
            return queries.read_since(db, session, end, version, known), deadline

        fetched, deadline = await self._reader.run(fetch)
        if deadline <= self._expiry.cutoff():
            # This ends it, so that its record can be read. If it fails, another process may have
            # been unable to renew it, and expiry is held.
            with suppress(Refusal):
                await self._writer.run(lambda db: self._is_taken(db, session_id))
        if deadline <= self._expiry.cutoff():
            return Missing()
        if self._expiry.needs_renewal(deadline):
            self._expiry.renew_soon(session_id)
        return fetched

    async def write(self, session_id: str, write: Write) -> bool:
        def apply(db: Connection) -> bool:
            row = db.execute(
                "SELECT session, expires FROM sessions WHERE id = ? AND stamp = ? AND expires > ?",
                (session_id, write.expected.stamp, self._expiry.cutoff()),
            ).fetchone()
            if row is None:
                return False
            session, expires = row
            queries.write_session(db, session, write)
            if self._expiry.needs_renewal(expires):
                renewal = (self._expiry.new_deadline(), session)
                db.execute("UPDATE sessions SET expires = ? WHERE session = ?", renewal)
            if write.scorecard:
                deadline = time.time() + self._scorecard_ttl
                queries.write_episode(db, session_id, write, self._expiry.cutoff(), deadline)
            return True

        try:
            return await self._writer.run(apply)
        except Refusal:
            self._expiry.renew_soon(session_id)  # The session is in use, though the move is lost.
            raise

    async def delete(self, session_id: str) -> bool:
        def delete(db: Connection) -> bool:
            query = "SELECT session FROM sessions WHERE id = ? AND expires > ?"
            if row := db.execute(query, (session_id, self._expiry.cutoff())).fetchone():
                queries.end_session(db, row[0], time.time(), self._scorecard_ttl)
            return row is not None

        return await self._writer.run(delete)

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

    async def heads(self, session_ids: Sequence[str]) -> Mapping[str, Head]:
        return await self._reader.run(
            lambda db: queries.read_heads(db, session_ids, self._expiry.cutoff())
        )

    async def sweep(self) -> bool:
        await self._expiry.write_owed_renewals()
        if self._expiry.is_held:
            await self.check_writable()  # For as long as this fails, expiry stays held.
            return False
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
        cutoff = self._expiry.cutoff
        if not await self._reader.run(lambda db: queries.has_expired(db, table, cutoff())):
            return False
        return await self._writer.run(lambda db: self._drop_expired(db, table))

    def _is_taken(self, db: Connection, id: str) -> bool:
        return queries.is_taken(db, id, self._expiry.cutoff(), self._scorecard_ttl)

    def _drop_expired(self, db: Connection, table: Table) -> bool:
        return queries.drop_expired(db, table, self._expiry.cutoff(), self._scorecard_ttl)

    def _make_room(self, db: Connection, table: Table, needed: int) -> bool:
        while queries.count(db, table) + needed > self._max_sessions:
            if not self._drop_expired(db, table):
                return False
        return True


def _was_inserted(result: _Insertion) -> bool:
    if result == "full":
        raise full()
    return result == "inserted"
