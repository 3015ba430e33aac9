"""The statements that read and write rows. Each function runs inside its caller's transaction."""

import json
from collections.abc import Mapping, Sequence
from hashlib import sha256
from typing import Literal

from apsw import Connection

from flipgames.stores.journal.database import (
    Header,
    NewSession,
    Rewrite,
    StoredCard,
    Tail,
    Whole,
    Write,
)
from flipgames.stores.journal.format import (
    JournalEnd,
    count_additions,
    read_extras,
    write_kept_record,
)

Table = Literal["sessions", "scorecards"]
"""Those whose rows have an id and expire."""

# This much of a journal is at most about a thousand rows, and as many receipts.
_SWEPT_BYTES = 16 * 1024
# A description lists its sessions, so this much is about two hundred episodes.
_SWEPT_DESCRIPTION_BYTES = 5 * 1024
_SWEPT_STANDINGS = 200
_SEARCHED_ROWS = 2_000
# A stream asks within seconds why its session has gone, so this many deletions are enough.
_DELETIONS = 10_000

NOW = "(SELECT clock FROM store)"
_NEWEST_RECEIPTS = "FROM receipts WHERE session = ? ORDER BY number DESC LIMIT"
_APPEND = "INSERT INTO journal VALUES (?, ?, ?)"


def count(db: Connection, table: Table) -> int:
    return int(db.execute(f"SELECT {table} FROM store").get)


def data_version(db: Connection) -> int:
    return int(db.execute("PRAGMA data_version").get)


def move_clock(db: Connection, seen: float | None, seconds: float) -> float:
    """The clock after this. It always moves a little, so that other processes see the change."""
    query = "UPDATE store SET clock = clock + max(?, 0.001) WHERE clock = coalesce(?, clock)"
    db.execute(query, (seconds, seen))
    return float(db.execute(f"SELECT {NOW}").get)


def renew(db: Connection, table: Table, id: str, lifetime: float) -> None:
    """Another server may have given it longer, which stands."""
    db.execute(f"UPDATE {table} SET expires = max(expires, {NOW} + ?) WHERE id = ?", (lifetime, id))


def holder_of(db: Connection, id: str) -> Table | None:
    """Whether a session or a card has the id. One that has expired is dropped first."""
    query = f"SELECT session FROM sessions WHERE id = ? AND expires <= {NOW}"
    if (session := db.execute(query, [id]).get) is not None:
        _end_session(db, session)
    db.execute(f"DELETE FROM scorecards WHERE id = ? AND expires <= {NOW}", [id])
    tables: tuple[Table, ...] = "sessions", "scorecards"
    for table in tables:
        if db.execute(f"SELECT 1 FROM {table} WHERE id = ?", [id]).get:
            return table
    return None


def set_lifetime(db: Connection, table: Table, id: str, lifetime: float) -> None:
    query = f"UPDATE {table} SET expires = {NOW} + ? WHERE id = ? AND expires > {NOW}"
    db.execute(query, (lifetime, id))


def extras_with(
    db: Connection, table: Literal["sessions", "episodes"], mark: bytes, after: int
) -> tuple[dict[str, bytes], int | None]:
    """Search a few milliseconds' worth of rows. It also gives where to go on, if there are more."""
    query = (
        f"SELECT rowid FROM {table} WHERE rowid > ? ORDER BY rowid LIMIT 1 OFFSET {_SEARCHED_ROWS}"
    )
    last, session_id = db.execute(query, [after]).get, "id" if table == "sessions" else "session"
    rows = f"{table} WHERE rowid > ? AND rowid <= ?"
    query = f"SELECT {session_id}, extras FROM {rows} AND instr(extras, ?)"
    return dict(db.execute(query, (after, last or 2**63 - 1, mark))), last


def delete_session(db: Connection, id: str) -> bool:
    query = f"SELECT session FROM sessions WHERE id = ? AND expires > {NOW}"
    if (session := db.execute(query, [id]).get) is None:
        return False
    _end_session(db, session)
    db.execute("REPLACE INTO deletions VALUES (NULL, ?)", [id])
    db.execute("DELETE FROM deletions WHERE number <= ?", [db.last_insert_rowid() - _DELETIONS])
    return True


def _end_session(db: Connection, session: int) -> None:
    _leave_record(db, session)
    db.execute("DELETE FROM sessions WHERE session = ?", [session])


def _leave_record(db: Connection, session: int) -> None:
    query = (
        f"SELECT id, game, extras, kept + min(0, expires - {NOW}) FROM sessions WHERE session = ?"
    )
    id, game, extras, lifetime = db.execute(query, [session]).get
    if read_extras(extras).tally:
        insert_card(db, id, write_kept_record(game, id), {id: extras}, lifetime)


def has_expired(db: Connection, table: Table) -> bool:
    return bool(db.execute(f"SELECT 1 FROM {table} WHERE expires <= {NOW} LIMIT 1").get)


def drop_expired(db: Connection, table: Table) -> bool:
    """Do a few milliseconds' worth, since moves wait behind it. False if nothing had expired."""
    return _drop_expired_sessions(db) if table == "sessions" else _drop_expired_scorecards(db)


def drop_some_standings(db: Connection, card_id: str) -> bool:
    """False if there were none."""
    some = f"SELECT rowid FROM standings WHERE scorecard = ? LIMIT {_SWEPT_STANDINGS}"
    db.execute(f"DELETE FROM standings WHERE rowid IN ({some})", [card_id])
    return bool(db.changes())


def _drop_expired_scorecards(db: Connection) -> bool:
    query = f"SELECT id, length(description) FROM scorecards WHERE expires <= {NOW} LIMIT 50"
    expired, left = [*db.execute(query)], _SWEPT_DESCRIPTION_BYTES
    for id, size in expired:
        if drop_some_standings(db, id):
            break
        db.execute("DELETE FROM scorecards WHERE id = ?", [id])
        if (left := left - size) <= 0:
            break
    return bool(expired)


def _drop_expired_sessions(db: Connection) -> bool:
    query = f"SELECT session, size FROM sessions WHERE expires <= {NOW} ORDER BY expires LIMIT 50"
    expired, left = [*db.execute(query)], _SWEPT_BYTES
    for session, size in expired:
        if size > _SWEPT_BYTES:
            _shorten(db, session, size - _SWEPT_BYTES)
        else:
            _end_session(db, session)
        if (left := left - size) <= 0:
            break
    return bool(expired)


def _shorten(db: Connection, session: int, size: int) -> None:
    """A journal that has lost its end must never be read, so the row first loses its id."""
    _leave_record(db, session)
    abandoned = "id = randomblob(16), expires = 0, extras = x''"
    db.execute(f"UPDATE sessions SET {abandoned}, size = ? WHERE session = ?", (size, session))
    db.execute("DELETE FROM journal WHERE session = ? AND size > ?", (session, size))


def insert_session(db: Connection, session: NewSession, lifetime: float, kept: float) -> None:
    header, end = session.header, session.first.end
    values = [session.id, header.game, _pack(db, header.levels), end.stamp, end.size, lifetime]
    db.execute(
        f"INSERT INTO sessions VALUES (NULL, ?, ?, ?, 0, ?, ?, {NOW} + ?, ?, x'', ?, ?)",
        (*values, header.creation or b"", session.extras, kept),
    )
    db.execute(_APPEND, (db.last_insert_rowid(), end.size, session.first.text))


def write_session(db: Connection, session: int, write: Write) -> None:
    text, end = write.journal.block.text, write.journal.block.end
    db.execute(
        "UPDATE sessions SET version = ?, stamp = ?, size = ?, extras = ? WHERE session = ?",
        (write.version, end.stamp, end.size, write.extras, session),
    )
    if isinstance(write.journal, Rewrite):
        pack = _pack(db, write.journal.levels)
        db.execute("UPDATE sessions SET pack = ? WHERE session = ?", (pack, session))
        db.execute("DELETE FROM journal WHERE session = ?", (session,))
    db.execute(_APPEND, (session, end.size, text))
    if write.addition:
        db.execute("INSERT INTO receipts VALUES (NULL, ?, ?)", (session, write.addition))
        older = f"SELECT number {_NEWEST_RECEIPTS} -1 OFFSET ?"
        query = f"DELETE FROM receipts WHERE number IN ({older})"
        db.execute(query, (session, write.additions_to_keep))


def read_stamps(db: Connection, session_ids: Sequence[str]) -> dict[str, bytes]:
    query = "SELECT id, stamp FROM sessions WHERE id IN (SELECT value FROM json_each(?))"
    return dict(db.execute(f"{query} AND +expires > {NOW}", [json.dumps(session_ids)]))


def read_since(
    db: Connection, session: int, end: JournalEnd, version: int, known: JournalEnd | None
) -> Tail | Whole:
    def column(query: str, *values: int) -> list[bytes]:
        return [value for (value,) in db.execute(query, (session, *values))]

    def tail(offset: int) -> Tail:
        query = "SELECT entry FROM journal WHERE session = ? AND size > ? ORDER BY size"
        journal = b"".join(column(query, offset))
        query = f"SELECT receipt {_NEWEST_RECEIPTS} ?"
        receipts = column(query, count_additions(journal) if offset else -1)[::-1]
        query = "SELECT dictionary, extras FROM sessions WHERE session = ?"
        dictionary, extras = db.execute(query, (session,)).get
        return Tail(end, version, journal, receipts, dictionary, extras)

    query = "SELECT entry FROM journal WHERE session = ? AND size = ?"
    if known and any(block.endswith(known.stamp) for block in column(query, known.size)):
        return tail(known.size)
    query = "SELECT game, levels, origin FROM sessions JOIN packs USING (pack) WHERE session = ?"
    game, levels, creation = db.execute(query, (session,)).get
    return Whole(Header(game, levels, creation or None), tail(0))


def insert_card(
    db: Connection, id: str, description: bytes, episodes: Mapping[str, bytes], lifetime: float
) -> None:
    db.execute(f"INSERT INTO scorecards VALUES (?, {NOW} + ?, ?, 0)", (id, lifetime, description))
    db.executemany(
        "INSERT INTO episodes VALUES (?, ?, ?)", [(id, *one) for one in episodes.items()]
    )


def write_episode(db: Connection, id: str, session_id: str, extras: bytes, lifetime: float) -> None:
    live = f"(SELECT id FROM scorecards WHERE id = ? AND expires > {NOW})"
    query = f"UPDATE episodes SET extras = ? WHERE scorecard = {live} AND session = ?"
    db.execute(query, (extras, id, session_id))
    if db.changes():
        renew(db, "scorecards", id, lifetime)


def read_card(db: Connection, id: str) -> StoredCard | None:
    query = f"SELECT description FROM scorecards WHERE id = ? AND expires > {NOW}"
    if (description := db.execute(query, [id]).get) is None:
        return None
    episodes = db.execute("SELECT session, extras FROM episodes WHERE scorecard = ?", [id])
    return StoredCard(description, dict(episodes))


def _pack(db: Connection, levels: bytes) -> int:
    digest = sha256(levels).digest()
    db.execute("INSERT OR IGNORE INTO packs VALUES (NULL, ?, ?)", (digest, levels))
    return int(db.execute("SELECT pack FROM packs WHERE digest = ?", (digest,)).get)
