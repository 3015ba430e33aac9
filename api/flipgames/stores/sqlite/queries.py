"""The statements that read and write rows. Each function runs inside its caller's transaction."""

import json
from collections.abc import Mapping, Sequence
from hashlib import sha256
from typing import Literal

from apsw import Connection

from flipgames.stores.base import Scorecard
from flipgames.stores.journal.database import (
    Head,
    Header,
    NewSession,
    Rewrite,
    StoredScorecard,
    Tail,
    Whole,
    Write,
)
from flipgames.stores.journal.format import JournalEnd, read_extras, write_scorecard
from flipgames.stores.receipts import MAX_RECEIPTS

Table = Literal["sessions", "scorecards"]
"""Those whose rows have an id and expire."""

# This much of a journal is at most about a thousand rows, and as many receipts.
_SWEPT_BYTES = 24 * 1024
# A description lists its sessions, so this much is about two hundred episodes.
_SWEPT_DESCRIPTION_BYTES = 5 * 1024

_APPEND = "INSERT INTO journal VALUES (?, ?, ?)"


def count(db: Connection, table: Table) -> int:
    return int(db.execute(f"SELECT {table} FROM store").get)


def data_version(db: Connection) -> int:
    return int(db.execute("PRAGMA data_version").get)


def is_taken(db: Connection, id: str, cutoff: float, scorecard_ttl: float) -> bool:
    """Whether a session or a scorecard has the id."""
    query = "SELECT session FROM sessions WHERE id = ? AND expires <= ?"
    for (session,) in [*db.execute(query, (id, cutoff))]:
        end_session(db, session, cutoff, scorecard_ttl)
    db.execute("DELETE FROM scorecards WHERE id = ? AND expires <= ?", (id, cutoff))
    query = "SELECT 1 FROM sessions WHERE id = ?1 UNION SELECT 1 FROM scorecards WHERE id = ?1"
    return bool(db.execute(query, [id]).fetchall())


def end_session(db: Connection, session: int, now: float, scorecard_ttl: float) -> None:
    _leave_own_card(db, session, now, scorecard_ttl)
    db.execute("DELETE FROM sessions WHERE session = ?", [session])


def _leave_own_card(db: Connection, session: int, now: float, scorecard_ttl: float) -> None:
    query = "SELECT id, game, extras, expires FROM sessions WHERE session = ?"
    id, game, extras, expires = db.execute(query, [session]).get
    if read_extras(extras).tally:
        description, deadline = (
            write_scorecard(Scorecard(game, [id])),
            min(now, expires) + scorecard_ttl,
        )
        insert_scorecard(db, id, description, {id: extras}, deadline)


def has_expired(db: Connection, table: Table, cutoff: float) -> bool:
    return bool(
        db.execute(f"SELECT 1 FROM {table} WHERE expires <= ? LIMIT 1", [cutoff]).fetchall()
    )


def drop_expired(db: Connection, table: Table, cutoff: float, scorecard_ttl: float) -> bool:
    """Do a few milliseconds' worth, since moves wait behind it. False if nothing had expired."""
    if table == "sessions":
        return _drop_expired_sessions(db, cutoff, scorecard_ttl)
    query = "SELECT id, length(description) FROM scorecards WHERE expires <= ? LIMIT 50"
    expired, left = [*db.execute(query, [cutoff])], _SWEPT_DESCRIPTION_BYTES
    for id, size in expired:
        db.execute("DELETE FROM scorecards WHERE id = ?", [id])
        if (left := left - size) <= 0:
            break
    return bool(expired)


def _drop_expired_sessions(db: Connection, cutoff: float, scorecard_ttl: float) -> bool:
    query = "SELECT session, size FROM sessions WHERE expires <= ? ORDER BY expires LIMIT 50"
    expired, left = [*db.execute(query, [cutoff])], _SWEPT_BYTES
    for session, size in expired:
        if size > _SWEPT_BYTES:
            _leave_own_card(db, session, cutoff, scorecard_ttl)
            _shorten(db, session, size - _SWEPT_BYTES)
        else:
            end_session(db, session, cutoff, scorecard_ttl)
        if (left := left - size) <= 0:
            break
    return bool(expired)


def _shorten(db: Connection, session: int, size: int) -> None:
    """What is left is no journal, so the row first loses its id, and nothing can renew it."""
    query = (
        "UPDATE sessions SET id = randomblob(16), expires = 0, extras = x'', size = ?"
        " WHERE session = ?"
    )
    db.execute(query, (size, session))
    db.execute("DELETE FROM journal WHERE session = ? AND size > ?", (session, size))


def insert_session(db: Connection, session: NewSession, deadline: float) -> None:
    header, end = session.header, session.first.end
    values = [session.id, header.game, _pack(db, header.levels), end.stamp, end.size, deadline]
    db.execute(
        "INSERT INTO sessions VALUES (NULL, ?, ?, ?, 0, ?, ?, ?, ?, x'', ?)",
        (*values, header.creation or b"", session.extras),
    )
    db.execute(_APPEND, (db.last_insert_rowid(), end.size, session.first.text))


def write_session(db: Connection, session: int, write: Write) -> None:
    text, end = write.journal.entry.text, write.journal.entry.end
    db.execute(
        "UPDATE sessions SET version = ?, stamp = ?, size = ?, extras = ? WHERE session = ?",
        (write.version, end.stamp, end.size, write.extras, session),
    )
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


def read_heads(db: Connection, session_ids: Sequence[str], cutoff: float) -> dict[str, Head]:
    rows = db.execute(
        "SELECT id, version, extras FROM sessions"
        " WHERE id IN (SELECT value FROM json_each(?)) AND +expires > ?",
        (json.dumps(session_ids), cutoff),
    )
    return {session_id: Head(version, extras) for session_id, version, extras in rows}


def read_since(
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
        dictionary, extras = db.execute(query, (session,)).get
        return Tail(end, version, b"".join(entries), receipts, dictionary, extras)

    query = "SELECT entry FROM journal WHERE session = ? AND size = ?"
    if known and any(entry.endswith(known.stamp) for entry in column(query, known.size)):
        return tail(known.size)
    query = "SELECT game, levels, origin FROM sessions JOIN packs USING (pack) WHERE session = ?"
    game, levels, creation = db.execute(query, (session,)).get
    return Whole(Header(game, levels, creation or None), tail(0))


def insert_scorecard(
    db: Connection, id: str, description: bytes, episodes: Mapping[str, bytes], deadline: float
) -> None:
    db.execute("INSERT INTO scorecards VALUES (?, ?, ?)", (id, deadline, description))
    db.executemany(
        "INSERT INTO episodes VALUES (?, ?, ?)", [(id, *one) for one in episodes.items()]
    )


def write_episode(
    db: Connection, session_id: str, write: Write, cutoff: float, deadline: float
) -> None:
    query = "UPDATE episodes SET extras = ? WHERE scorecard = ? AND session = ?"
    db.execute(query, (write.extras, write.scorecard, session_id))
    if db.changes():
        query = "UPDATE scorecards SET expires = ? WHERE id = ? AND expires > ?"
        db.execute(query, (deadline, write.scorecard, cutoff))


def read_scorecard(db: Connection, id: str, cutoff: float) -> StoredScorecard | None:
    query = "SELECT description FROM scorecards WHERE id = ? AND expires > ?"
    row = db.execute(query, (id, cutoff)).fetchone()
    if row is None:
        return None
    episodes = db.execute("SELECT session, extras FROM episodes WHERE scorecard = ?", (id,))
    return StoredScorecard(row[0], dict(episodes))


def _pack(db: Connection, levels: bytes) -> int:
    digest = sha256(levels).digest()
    db.execute("INSERT OR IGNORE INTO packs VALUES (NULL, ?, ?)", (digest, levels))
    return int(db.execute("SELECT pack FROM packs WHERE digest = ?", (digest,)).get)


def _add_receipt(db: Connection, session: int, receipt: bytes) -> None:
    db.execute("INSERT INTO receipts VALUES (NULL, ?, ?)", (session, receipt))
    db.execute(
        "DELETE FROM receipts WHERE number IN"
        " (SELECT number FROM receipts WHERE session = ? ORDER BY number DESC LIMIT -1 OFFSET ?)",
        (session, MAX_RECEIPTS),
    )
