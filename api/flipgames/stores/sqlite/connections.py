"""A process's connections to one SQLite file, and noticing that its log has gone.

SQLite goes on committing to a log that has been deleted, where no backup, restart or other process
finds the commits. `locks` prevents that on Linux, though not if somebody removes the file by hand.
So each transaction checks that the files which are open are still those that have the names. If
they are not, all connections are closed, and each is opened again when it is next used.

Connections in one process share SQLite's hold on the log and its locks, even if they belong to
different stores. So they are only ever closed all together.
"""

import logging
import os
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Literal, NamedTuple, TypeVar
from weakref import WeakValueDictionary

import apsw

from flipgames.errors.fatal import StoreError
from flipgames.stores.sqlite.file import BUSY_SECONDS, connect, transaction
from flipgames.stores.sqlite.locks import Locks

T = TypeVar("T")
Job = Callable[[apsw.Connection], T]

log = logging.getLogger("flipgames")

# A transaction waits this long for a lock. Then those jobs that still have time are tried again.
_LOCK_TRY_SECONDS = 0.1

_Identity = tuple[int, int] | None


class FileGone(Exception):
    def __init__(self, name: str) -> None:
        super().__init__(f"{name} was deleted or replaced while it was in use")


class Role:
    """What a connection is for. Each role has a connection of its own."""

    def __init__(self, kind: Literal["reader", "writer"], *pragmas: str) -> None:
        self.writes, self.pragmas = kind == "writer", pragmas


class _Open(NamedTuple):
    connection: apsw.Connection
    locks: Locks
    in_use: threading.Lock


class Connections:
    def __init__(self, path: Path) -> None:
        self._path, self._log = str(path), f"{path}-wal"
        self._identity = _identity_of(self._path)
        self._open: dict[Role, _Open] = {}
        self._files: dict[str, _Identity] = {}
        """The database, the log and its index, as they were when the connections were opened."""
        self._changing = threading.Lock()

    def open(self, *roles: Role) -> None:
        try:
            with self._changing:
                for role in roles:
                    self._connect(role)
        except (OSError, apsw.Error, FileGone) as error:
            self.close()
            raise StoreError(f"{self._path} cannot be opened: {error}.") from None

    def transact(self, role: Role, job: Job[T]) -> T:
        """The job's result, once it is committed where others can find it."""
        with self._changing:
            connection, locks, in_use = self._open.get(role) or self._connect(role)
            in_use.acquire()
        try:
            with locks.for_transaction(role.writes, _LOCK_TRY_SECONDS):
                if not self._missing_file():
                    with transaction(connection, "BEGIN IMMEDIATE" if role.writes else "BEGIN"):
                        result = job(connection)
                    if role.writes and (name := self._missing_file()):
                        raise FileGone(name)
                    return result
        finally:
            in_use.release()
        self._recover()
        raise apsw.BusyError("its files keep being deleted")  # The job has not run, so it may wait.

    def close(self) -> None:
        """Another store that uses the file will connect again."""
        with self._changing:
            self._wait_until_idle()
            try:
                self._save_deleted_log()
            except apsw.Error as error:
                log.error("SQLite could not save the moves in its deleted log: %s", error)
            self._disconnect()

    def _connect(self, role: Role) -> _Open:
        if _identity_of(self._path) != self._identity:
            raise FileGone(self._path)  # What is there now has not been checked, so it is not used.
        locks, path, connection = Locks(), Path(self._path), None
        try:
            locks.keep_log(path, BUSY_SECONDS)
            connection = connect(path)
            for pragma in *role.pragmas, "schema_version":  # The first read opens the log.
                connection.execute(f"PRAGMA {pragma}").fetchall()
        except BaseException:
            self._wait_until_idle()  # Closing the locks would drop those of a transaction.
            if connection:
                connection.config(apsw.SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1)
                connection.close()
            locks.close()
            raise
        connection.set_busy_timeout(round(_LOCK_TRY_SECONDS * 1000))
        names = self._path, self._log, f"{path}-shm"
        self._files = self._files or {name: _identity_of(name) for name in names}
        self._open[role] = _Open(connection, locks, threading.Lock())
        return self._open[role]

    def _missing_file(self) -> str | None:
        for name, identity in self._files.items():
            if _identity_of(name) != identity:
                return name
        return None

    def _recover(self) -> None:
        with self._changing:
            if name := self._missing_file():  # Another thread may have come first.
                self._wait_until_idle()
                self._save_deleted_log()
                self._disconnect()
                log.warning(
                    "SQLite is reopening its files: %s. A second copy of SQLite in this process, "
                    "such as Python's sqlite3, can do that to the log.",
                    FileGone(name),
                )

    def _wait_until_idle(self) -> None:
        for one in self._open.values():
            with one.in_use:
                pass

    def _save_deleted_log(self) -> None:
        """Move its commits into the database, unless somebody has begun a new log on that."""
        if not self._open or _identity_of(self._log) == self._files[self._log]:
            return
        connection, locks, _ = next(iter(self._open.values()))
        with locks.for_transaction(True, _LOCK_TRY_SECONDS):
            if _identity_of(self._log) is None or not Path(self._log).stat().st_size:
                connection.wal_checkpoint(mode=apsw.SQLITE_CHECKPOINT_TRUNCATE)

    def _disconnect(self) -> None:
        # The last connection to close deletes the log by name, which may now be another's log.
        is_stale = bool(self._missing_file())
        for one in self._open.values():
            one.locks.release()
            one.connection.config(apsw.SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, is_stale)
            one.connection.close()
        for one in self._open.values():
            one.locks.close()
        self._open, self._files = {}, {}


_of_files: WeakValueDictionary[tuple[int, Path, _Identity], Connections] = WeakValueDictionary()
_finding = threading.Lock()


def connections_to(path: Path) -> Connections:
    """The same for every store in this process that uses the file."""
    path = path.resolve()  # SQLite puts the log beside the file that a link leads to.
    with _finding:
        return _of_files.setdefault((os.getpid(), path, _identity_of(str(path))), Connections(path))


def _identity_of(name: str) -> _Identity:
    try:
        status = os.stat(name)  # noqa: PTH116 - every transaction calls this, and a Path is slower
    except FileNotFoundError:
        return None
    return status.st_dev, status.st_ino
