"""The layout of the SQLite file, and opening one without harming it."""

import secrets
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import apsw

from flipgames.errors.fatal import StoreError
from flipgames.stores.journal.format import FORMAT_VERSION

APPLICATION_ID = int.from_bytes(b"flip", "big")
BUSY_SECONDS = 2.0

_FORMAT_1 = (
    "CREATE TABLE store (secret BLOB NOT NULL, sessions INTEGER NOT NULL)",
    """CREATE TABLE packs (
        pack INTEGER PRIMARY KEY,
        digest BLOB NOT NULL UNIQUE,
        levels BLOB NOT NULL
    )""",
    """CREATE TABLE sessions (
        session INTEGER PRIMARY KEY,
        id TEXT NOT NULL UNIQUE,
        game TEXT NOT NULL,
        pack INTEGER NOT NULL,
        version INTEGER NOT NULL,
        stamp BLOB NOT NULL,
        size INTEGER NOT NULL,
        expires REAL NOT NULL,
        origin BLOB NOT NULL
    )""",
    "CREATE INDEX sessions_by_expiry ON sessions (expires)",
    "CREATE INDEX sessions_by_pack ON sessions (pack)",
    """CREATE TABLE journal (
        session INTEGER NOT NULL,
        size INTEGER NOT NULL,
        entry BLOB NOT NULL,
        PRIMARY KEY (session, size)
    ) WITHOUT ROWID""",
    """CREATE TABLE receipts (
        number INTEGER PRIMARY KEY,
        session INTEGER NOT NULL,
        receipt BLOB NOT NULL
    )""",
    "CREATE INDEX receipts_by_session ON receipts (session)",
    """CREATE TRIGGER session_made AFTER INSERT ON sessions BEGIN
        UPDATE store SET sessions = sessions + 1;
    END""",
    """CREATE TRIGGER session_loaded AFTER UPDATE OF pack ON sessions BEGIN
        DELETE FROM packs WHERE pack = old.pack
            AND NOT EXISTS (SELECT 1 FROM sessions WHERE pack = old.pack);
    END""",
    """CREATE TRIGGER session_gone AFTER DELETE ON sessions BEGIN
        UPDATE store SET sessions = sessions - 1;
        DELETE FROM journal WHERE session = old.session;
        DELETE FROM receipts WHERE session = old.session;
        DELETE FROM packs WHERE pack = old.pack
            AND NOT EXISTS (SELECT 1 FROM sessions WHERE pack = old.pack);
    END""",
    f"PRAGMA application_id = {APPLICATION_ID}",
)
_FORMAT_2 = (
    "ALTER TABLE sessions ADD COLUMN dictionary BLOB NOT NULL DEFAULT x''",
    "CREATE TABLE probe (probe INTEGER PRIMARY KEY, filler BLOB NOT NULL)",
)
_FORMAT_3 = (
    "ALTER TABLE sessions ADD COLUMN extras BLOB NOT NULL DEFAULT x''",
    "ALTER TABLE store ADD COLUMN scorecards INTEGER NOT NULL DEFAULT 0",
    """CREATE TABLE scorecards (
        id TEXT PRIMARY KEY,
        expires REAL NOT NULL,
        description BLOB NOT NULL
    )""",
    "CREATE INDEX scorecards_by_expiry ON scorecards (expires)",
    """CREATE TABLE episodes (
        scorecard TEXT NOT NULL,
        session TEXT NOT NULL,
        extras BLOB NOT NULL,
        PRIMARY KEY (scorecard, session)
    )""",
    """CREATE TRIGGER scorecard_made AFTER INSERT ON scorecards BEGIN
        UPDATE store SET scorecards = scorecards + 1;
    END""",
    """CREATE TRIGGER scorecard_gone AFTER DELETE ON scorecards BEGIN
        UPDATE store SET scorecards = scorecards - 1;
        DELETE FROM episodes WHERE scorecard = old.id;
    END""",
)
# No table changes. The new number keeps out older servers, which would ignore what is forbidden.
_FORMAT_4 = ()
# Deadlines go by the file's own clock. It is not known when an older file was last served, so all
# that it holds gets at least a whole lifetime. `kept` is how long a record outlives its session.
_FORMAT_5 = (
    "ALTER TABLE store ADD COLUMN clock REAL NOT NULL DEFAULT 0",
    "ALTER TABLE sessions ADD COLUMN kept REAL NOT NULL DEFAULT 0",
    """UPDATE sessions SET expires = max(expires - unixepoch(), :ttl), kept = :scorecard_ttl
        WHERE expires > 0""",
    "UPDATE scorecards SET expires = max(expires - unixepoch(), :scorecard_ttl)",
    "CREATE TABLE deletions (number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE)",
    "ALTER TABLE scorecards ADD COLUMN entries INTEGER NOT NULL DEFAULT 0",
    """CREATE TABLE standings (
        scorecard TEXT NOT NULL,
        entry TEXT NOT NULL,
        place TEXT NOT NULL,
        standing BLOB NOT NULL,
        save BLOB NOT NULL,
        PRIMARY KEY (scorecard, entry)
    )""",
    "CREATE INDEX standings_in_order ON standings (scorecard, place)",
    """CREATE TRIGGER standing_made AFTER INSERT ON standings BEGIN
        UPDATE scorecards SET entries = entries + 1 WHERE id = new.scorecard;
    END""",
    """CREATE TRIGGER standing_gone AFTER DELETE ON standings BEGIN
        UPDATE scorecards SET entries = entries - 1 WHERE id = old.scorecard;
    END""",
    """CREATE TRIGGER contest_gone AFTER DELETE ON scorecards BEGIN
        DELETE FROM standings WHERE scorecard = old.id;
    END""",
)
# An entry's name moves to its entrant, so that removing the entry leaves it nowhere else.
_WITHOUT_NAME = """SET extras = CAST(json_set(CAST(extras AS TEXT), '$.entry.name', NULL) AS BLOB)
    WHERE instr(extras, CAST('"entry":{' AS BLOB))"""
_FORMAT_6 = (
    "ALTER TABLE standings ADD COLUMN entrant BLOB NOT NULL DEFAULT x''",
    """UPDATE standings SET
        entrant = CAST(json_object('name', CAST(standing AS TEXT) -> 'name') AS BLOB),
        standing = CAST(json_set(CAST(standing AS TEXT), '$.name', NULL) AS BLOB)""",
    f"UPDATE sessions {_WITHOUT_NAME}",
    f"UPDATE episodes {_WITHOUT_NAME}",
    """CREATE TABLE barred (
        scorecard TEXT NOT NULL,
        entry TEXT NOT NULL,
        PRIMARY KEY (scorecard, entry)
    ) WITHOUT ROWID""",
    """CREATE TRIGGER bars_gone AFTER DELETE ON scorecards BEGIN
        DELETE FROM barred WHERE scorecard = old.id;
    END""",
)
_MIGRATIONS = (_FORMAT_1, _FORMAT_2, _FORMAT_3, _FORMAT_4, _FORMAT_5, _FORMAT_6)
"""Each leads to its format from the one before. A new file goes through all of them."""


def connect(path: Path, flags: int = apsw.SQLITE_OPEN_READWRITE) -> apsw.Connection:
    connection = apsw.Connection(str(path.absolute()), flags)
    connection.set_busy_timeout(round(BUSY_SECONDS * 1000))
    return connection


@contextmanager
def transaction(connection: apsw.Connection, begin: str) -> Iterator[None]:
    connection.execute(begin)
    try:
        yield
        connection.execute("COMMIT")
    finally:
        if connection.in_transaction:
            connection.execute("ROLLBACK")


def prepare(path: Path, ttl: float, scorecard_ttl: float) -> None:
    """Make sure that the file is a sound flipgames database, in today's format."""
    try:
        # Session ids are credentials, so the file is for its owner alone.
        if not path.exists():
            path.touch(mode=0o600)
        with closing(connect(path, apsw.SQLITE_OPEN_READONLY)) as reader:
            reader.execute("BEGIN")
            _check(path, reader)
        with closing(connect(path)) as writer:
            _use_wal(writer)
            if _format_of(writer) < FORMAT_VERSION:
                _migrate(writer, {"ttl": ttl, "scorecard_ttl": scorecard_ttl})
    except OSError as error:
        raise StoreError(f"{path} cannot be opened: {error.strerror}.") from None
    except (apsw.CorruptError, apsw.NotADBError) as error:
        raise _unusable_file(path, f"is damaged or is not an SQLite database ({error})") from None
    except apsw.Error as error:
        raise StoreError(f"{path} cannot be opened: {error}.") from None


def _is_blank(connection: apsw.Connection) -> bool:
    marked = connection.execute("PRAGMA application_id").get
    return not marked and not connection.execute("SELECT 1 FROM sqlite_master").fetchall()


def _format_of(connection: apsw.Connection) -> int:
    """A blank file is in format 0."""
    return 0 if _is_blank(connection) else int(connection.execute("PRAGMA user_version").get)


def _check(path: Path, reader: apsw.Connection) -> None:
    if _is_blank(reader):
        return
    if reader.execute("PRAGMA application_id").get != APPLICATION_ID:
        raise _unusable_file(path, "is another program's database")
    version = _format_of(reader)
    if version > FORMAT_VERSION:
        raise _unusable_file(path, f"is from a newer release of flipgames (format {version})")
    if reader.execute("PRAGMA quick_check(1)").get != "ok":
        raise _unusable_file(path, "is damaged")


def _use_wal(writer: apsw.Connection) -> None:
    # SQLite does not wait for this lock, and several servers may start on a new file together.
    deadline = time.monotonic() + BUSY_SECONDS
    while True:
        try:
            writer.pragma("journal_mode", "WAL")
            return
        except apsw.BusyError:
            if time.monotonic() > deadline:
                raise
            time.sleep(0.02)


def _migrate(writer: apsw.Connection, lifetimes: dict[str, float]) -> None:
    with transaction(writer, "BEGIN IMMEDIATE"):
        found = _format_of(writer)  # Another server may have got the lock first.
        for version, statements in enumerate(_MIGRATIONS[found:], start=found + 1):
            for statement in (*statements, f"PRAGMA user_version = {version}"):
                writer.execute(statement, lifetimes)
        if not found:
            writer.execute("INSERT INTO store VALUES (?, 0, 0, 0)", [secrets.token_bytes(32)])


def _unusable_file(path: Path, cause: str) -> StoreError:
    return StoreError(f"{path} {cause}. It was left untouched; give --store another file.")
