"""Journals in an SQLite file that several processes may share."""

import asyncio
import json
import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from sqlite3 import Connection
from typing import Literal

from flipgames.errors.refusal import Refusal
from flipgames.stores.base import full
from flipgames.stores.journal.database import (
    Database,
    Fetched,
    Head,
    Header,
    Missing,
    NewSession,
    Rewrite,
    Tail,
    Unchanged,
    Whole,
    Write,
)
from flipgames.stores.journal.format import JournalEnd
from flipgames.stores.receipts import MAX_RECEIPTS
from flipgames.stores.sqlite.expiry import Expiry
from flipgames.stores.sqlite.file import connect, prepare
from flipgames.stores.sqlite.thread import ConnectionThread

_MAX_SWEPT_AT_ONCE = 50
# A nearly full disk may take a small write and refuse a move, which changes several pages.
_PROBE_BYTES = 48 * 1024

# A job returns this, because raising would undo the other jobs in its transaction.
_Insertion = Literal["inserted", "taken", "full"]


class SqliteDatabase(Database):
    def __init__(
        self, path: Path, ttl: float, max_sessions: int, sync: Literal["normal", "full"]
    ) -> None:
        self._path = path
        self._ttl = ttl
        self._max_sessions = max_sessions
        self._sync = sync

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
            if self._is_taken(db, "sessions", session.id):
                return "taken"
            if not self._make_room(db, 1):
                return "full"
            self._insert(db, session)
            return "inserted"

        return _was_inserted(await self._writer.run(insert))

    def _is_taken(self, db: Connection, table: Literal["sessions"], id: str) -> bool:
        db.execute(
            f"DELETE FROM {table} WHERE id = ? AND expires <= ?", (id, self._expiry.cutoff())
        )
        return bool(db.execute(f"SELECT 1 FROM {table} WHERE id = ?", (id,)).fetchall())

    def _make_room(self, db: Connection, needed: int) -> bool:
        while _count(db) + needed > self._max_sessions:
            if not self._sweep(db):
                return False
        return True

    def _insert(self, db: Connection, session: NewSession) -> None:
        session_id, (game, levels, creation), (text, end), extras = session
        pack, deadline = _pack(db, levels), self._expiry.new_deadline()
        number = db.execute(
            "INSERT INTO sessions VALUES (NULL, ?, ?, ?, 0, ?, ?, ?, ?, x'', ?)",
            (session_id, game, pack, *end, deadline, creation or b"", extras),
        ).lastrowid
        db.execute(_APPEND, (number, end.size, text))

    async def fetch(self, session_id: str, known: JournalEnd | None) -> Fetched:
        def fetch(db: Connection) -> tuple[Fetched, float]:
            query = "SELECT session, stamp, size, version, expires FROM sessions WHERE id = ?"
            row = db.execute(query, (session_id,)).fetchone()
            if row is None:
                return Missing(), math.inf
            session, stamp, size, version, deadline = row
            end = JournalEnd(stamp, size)
            found = Unchanged() if end == known else _read_since(db, session, end, version, known)
            return found, deadline

        fetched, deadline = await self._reader.run(fetch)
        if deadline <= self._expiry.cutoff():
            # If this fails, another process may have been unable to renew it, and expiry is held.
            with suppress(Refusal):
                await self.check_writable()
        if deadline <= self._expiry.cutoff():
            return Missing()
        if self._expiry.needs_renewal(deadline):
            self._expiry.renew_soon(session_id)
        return fetched

    async def write(self, session_id: str, write: Write) -> bool:
        text, end = write.journal.entry

        def apply(db: Connection) -> bool:
            row = db.execute(
                "SELECT session, expires FROM sessions WHERE id = ? AND stamp = ? AND expires > ?",
                (session_id, write.expected.stamp, self._expiry.cutoff()),
            ).fetchone()
            if row is None:
                return False
            session, expires = row
            db.execute(
                "UPDATE sessions SET version = ?, stamp = ?, size = ?, extras = ?"
                " WHERE session = ?",
                (write.version, *end, write.extras, session),
            )
            if self._expiry.needs_renewal(expires):
                renewal = (self._expiry.new_deadline(), session)
                db.execute("UPDATE sessions SET expires = ? WHERE session = ?", renewal)
            if isinstance(write.journal, Rewrite):
                pack = _pack(db, write.journal.levels)
                db.execute("UPDATE sessions SET pack = ? WHERE session = ?", (pack, session))
                db.execute("DELETE FROM journal WHERE session = ?", (session,))
            db.execute(_APPEND, (session, end.size, text))
            if write.new_receipt:
                _add_receipt(db, session, write.new_receipt)
            if write.new_dictionary:
                query = "UPDATE sessions SET dictionary = ? WHERE session = ?"
                db.execute(query, (write.new_dictionary, session))
            return True

        try:
            return await self._writer.run(apply)
        except Refusal:
            self._expiry.renew_soon(session_id)  # The session is in use, though the move is lost.
            raise

    async def delete(self, session_id: str) -> bool:
        query = "DELETE FROM sessions WHERE id = ? AND expires > ?"
        return await self._writer.run(
            lambda db: db.execute(query, (session_id, self._expiry.cutoff())).rowcount > 0
        )

    async def heads(self, session_ids: Sequence[str]) -> Mapping[str, Head]:
        query = (
            "SELECT id, version, extras FROM sessions"
            " WHERE id IN (SELECT value FROM json_each(?)) AND +expires > ?"
        )
        ids = json.dumps(session_ids)
        rows = await self._reader.run(
            lambda db: db.execute(query, (ids, self._expiry.cutoff())).fetchall()
        )
        return {session_id: Head(version, extras) for session_id, version, extras in rows}

    async def sweep(self) -> bool:
        await self._expiry.write_owed_renewals()
        if self._expiry.is_held:
            await self.check_writable()  # For as long as this fails, expiry stays held.
            return False
        query = "SELECT 1 FROM sessions WHERE expires <= ? LIMIT 1"
        if not await self._reader.run(
            lambda db: db.execute(query, (self._expiry.cutoff(),)).fetchall()
        ):
            return False
        return await self._writer.run(self._sweep) == _MAX_SWEPT_AT_ONCE

    async def count(self) -> int:
        return await self._reader.run(_count)

    async def secret(self) -> bytes:
        query = "SELECT secret FROM store"
        return await self._reader.run(lambda db: bytes(db.execute(query).fetchone()[0]))

    async def check_writable(self) -> None:
        query = "REPLACE INTO probe VALUES (1, randomblob(?))"
        await self._writer.run(lambda db: db.execute(query, (_PROBE_BYTES,)).rowcount)

    def _sweep(self, db: Connection) -> int:
        return db.execute(
            "DELETE FROM sessions WHERE session IN"
            " (SELECT session FROM sessions WHERE expires <= ? LIMIT ?)",
            (self._expiry.cutoff(), _MAX_SWEPT_AT_ONCE),
        ).rowcount


_APPEND = "INSERT INTO journal VALUES (?, ?, ?)"


def _was_inserted(result: _Insertion) -> bool:
    if result == "full":
        raise full()
    return result == "inserted"


def _count(db: Connection) -> int:
    return int(db.execute("SELECT sessions FROM store").fetchone()[0])


def _pack(db: Connection, levels: bytes) -> int:
    digest = sha256(levels).digest()
    db.execute("INSERT OR IGNORE INTO packs VALUES (NULL, ?, ?)", (digest, levels))
    return int(db.execute("SELECT pack FROM packs WHERE digest = ?", (digest,)).fetchone()[0])


def _add_receipt(db: Connection, session: int, receipt: bytes) -> None:
    db.execute("INSERT INTO receipts VALUES (NULL, ?, ?)", (session, receipt))
    db.execute(
        "DELETE FROM receipts WHERE number IN"
        " (SELECT number FROM receipts WHERE session = ? ORDER BY number DESC LIMIT -1 OFFSET ?)",
        (session, MAX_RECEIPTS),
    )


def _read_since(
    db: Connection, session: int, end: JournalEnd, version: int, known: JournalEnd | None
) -> Tail | Whole:
    def column(query: str, *values: int) -> list[bytes]:
        return [value for (value,) in db.execute(query, (session, *values))]

    def tail(offset: int) -> Tail:
        query = "SELECT entry FROM journal WHERE session = ? AND size > ? ORDER BY size"
        entries = column(query, offset)
        # An entry brings at most one receipt.
        query = "SELECT receipt FROM receipts WHERE session = ? ORDER BY number DESC LIMIT ?"
        receipts = column(query, len(entries) if offset else MAX_RECEIPTS)[::-1]
        query = "SELECT dictionary, extras FROM sessions WHERE session = ?"
        dictionary, extras = db.execute(query, (session,)).fetchone()
        return Tail(end, version, b"".join(entries), receipts, dictionary, extras)

    query = "SELECT entry FROM journal WHERE session = ? AND size = ?"
    if known and any(entry.endswith(known.stamp) for entry in column(query, known.size)):
        return tail(known.size)
    query = "SELECT game, levels, origin FROM sessions JOIN packs USING (pack) WHERE session = ?"
    game, levels, creation = db.execute(query, (session,)).fetchone()
    return Whole(Header(game, levels, creation or None), tail(0))
