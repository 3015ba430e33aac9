"""Locks that stand in for SQLite's own when something else in the process drops those.

SQLite takes POSIX locks, which belong to a process. So a second copy of SQLite in the process, such
as a site's `sqlite3`, does not see them, and closing any descriptor of the file drops them all
(https://sqlite.org/howtocorrupt.html, 2.2 and 2.3). That copy then takes itself for the last user
and deletes the log, and other processes walk into our transactions.

Linux also has locks that belong to one descriptor. They conflict with POSIX locks, even those of
the same process, and only their holder can drop them. The bytes that they cover here are part of
SQLite's file format (https://sqlite.org/walformat.html).
"""

import errno
import os
import struct
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal, NamedTuple

import apsw

if sys.platform == "linux":
    import fcntl

ARE_AVAILABLE = sys.platform == "linux"


class _Bytes(NamedTuple):
    start: int
    length: int = 1


# These two are in the database. Nobody deletes the log while another shares the first. The second
# is ours alone, because holding SQLite's write lock would shut out our own connection.
_DATABASE_IN_USE = _Bytes(0x4000_0002, 510)
_WRITERS_TURN = _Bytes(0x4000_0200)
# These two are in the log's index, the -shm file. Nobody empties it while another shares the first.
# While the second is shared, no checkpoint goes past a point that every later reader can see.
_INDEX_IN_USE = _Bytes(128)
_FIRST_READ_MARK = _Bytes(124)

_SHORTEST_PAUSE, _LONGEST_PAUSE = 0.0005, 0.01

_descriptors: set[int] = set()


class Locks:
    """One connection's. Closing them drops SQLite's locks, so no transaction may be running."""

    def __init__(self) -> None:
        self._database: int | None = None
        self._index: int | None = None

    def keep_log(self, path: Path, seconds: float) -> None:
        """Keep the log and its index from being deleted or emptied, until `release`."""
        if not ARE_AVAILABLE:
            return
        self._database = _open(path, os.O_RDWR)
        try:
            _wait_for(self._database, "shared", _DATABASE_IN_USE, seconds)
        except OSError as error:
            if error.errno != errno.EINVAL:
                raise
            self.close()  # Some sandboxes have no such locks.
            return
        self._index = _open(Path(f"{path}-shm"), os.O_RDWR | os.O_CREAT)
        # The first user empties an index that a crash left. SQLite will not, once it sees our lock.
        if _try(self._index, "exclusive", _INDEX_IN_USE):
            os.ftruncate(self._index, 0)
        _wait_for(self._index, "shared", _INDEX_IN_USE, seconds)

    @contextmanager
    def for_transaction(self, writes: bool, seconds: float) -> Iterator[None]:
        if self._database is None or self._index is None:
            yield
            return
        descriptor, where = (
            (self._database, _WRITERS_TURN) if writes else (self._index, _FIRST_READ_MARK)
        )
        _wait_for(descriptor, "exclusive" if writes else "shared", where, seconds)
        try:
            yield
        finally:
            _try(descriptor, "none", where)

    def release(self) -> None:
        """Let the file's last connection move the log into the database as it closes."""
        if self._database is not None and self._index is not None:
            _try(self._database, "none", _DATABASE_IN_USE)
            _try(self._index, "none", _INDEX_IN_USE)

    def close(self) -> None:
        for descriptor in _descriptors & {self._database, self._index}:
            _descriptors.remove(descriptor)
            os.close(descriptor)
        self._database = self._index = None


_Kind = Literal["shared", "exclusive", "none"]


def _open(path: Path, flags: int) -> int:
    descriptor = os.open(path, flags, 0o600)
    _descriptors.add(descriptor)
    return descriptor


def _try(descriptor: int, kind: _Kind, where: _Bytes) -> bool:
    assert sys.platform == "linux"
    code = {"shared": fcntl.F_RDLCK, "exclusive": fcntl.F_WRLCK, "none": fcntl.F_UNLCK}[kind]
    try:
        fcntl.fcntl(descriptor, fcntl.F_OFD_SETLK, struct.pack("hhqqi4x", code, 0, *where, 0))
    except BlockingIOError:
        return False
    return True


def _wait_for(descriptor: int, kind: _Kind, where: _Bytes, seconds: float) -> None:
    deadline, pause = time.monotonic() + seconds, _SHORTEST_PAUSE
    while not _try(descriptor, kind, where):
        if time.monotonic() > deadline:
            raise apsw.BusyError("database is locked")
        time.sleep(pause)
        pause = min(2 * pause, _LONGEST_PAUSE)


def _close_in_child() -> None:
    """A forked child shares these locks, and would keep them after its parent was killed."""
    while _descriptors:
        os.close(_descriptors.pop())


if sys.platform == "linux":
    os.register_at_fork(after_in_child=_close_in_child)
