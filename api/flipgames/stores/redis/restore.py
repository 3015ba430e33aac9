"""Restoring a Redis snapshot of any age.

Redis drops the keys whose time has passed as it reads a snapshot. At start-up it reads either its
append-only file or its snapshot, as `appendonly` says, and never the other. So both are written.

It drops no keys while it replays an append-only file, which may begin with a snapshot. So that file
is the snapshot as it is, and one command at its end renews every key. A snapshot can hold no
command, so there the deadlines themselves are changed.
"""

import mmap
import os
import re
import time
from collections.abc import Iterator
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

from hiredis import pack_command

from flipgames.errors.fatal import FileError
from flipgames.stores.redis.config import FileNames

_CHUNK_BYTES = 1024 * 1024
_END, _CHECKSUM_BYTES = b"\xff", 8
# It also forgets the replicas, since a restored Redis may stand alone and would wait for them.
_RENEW_ALL = """
local database = 0
while not redis.pcall('SELECT', database).err do
    for _, key in ipairs(redis.call('KEYS', 'flipgames:*')) do
        local left = redis.call('PTTL', key)
        local life = ARGV[1] + (key:find('}:scorecard', 1, true) and ARGV[2] or 0)
        if key:find(':replicas$') then redis.call('DEL', key)
        elseif left >= 0 and left < life then redis.call('PEXPIRE', key, life) end
    end
    database = database + 1
end
"""
# Redis keeps adding kinds of value, so a parser would fail on other programs' keys or on a later
# Redis. But what comes before a key's value is the same in every version.
_KEY_WITH_DEADLINE = re.compile(
    rb"""
    \xfc (?P<deadline> .{6} \0\0 )              # Milliseconds, with the lowest byte first.
    (?: \xf8 .{1,5}? | \xf9 . )?                # When or how often the key was used.
    [\0-\x3f]                                   # The kind of value.
    (?: [\0-\x3f] | \x40 . | \xc3 .{3,5}? )     # The name's length, or a compressed name's lengths.
    flipgames: (?P<of_session> \{ [\w-]+ \}: (?!scorecard) [a-z]{4} )?
    """,
    re.DOTALL | re.VERBOSE,
)


def check_snapshot(snapshot: Path) -> None:
    with snapshot.open("rb") as file:
        if not file.peek().startswith((b"REDIS", b"VALKEY")):
            raise FileError(snapshot, "This is not a Redis snapshot. Give the dump.rdb of BGSAVE.")
        file.seek(max(0, snapshot.stat().st_size - _CHECKSUM_BYTES - len(_END)))
        if file.read(len(_END)) != _END:
            raise FileError(snapshot, "This snapshot is cut short.")


def log_in(folder: Path, names: FileNames) -> Path | None:
    """An append-only file, or a folder of them, whatever the settings call it."""
    logs = [
        *folder.glob("appendonly*"),
        *folder.glob("*.aof"),
        *(manifest.parent for manifest in folder.glob("*/*.manifest")),
        folder / names.appendfilename,
    ]
    return next(filter(Path.exists, logs), None)


def keep_aside(path: Path) -> Path:
    """Move a file to a name that is not yet taken."""
    names = (path.with_name(f"{path.name}.replaced-{number}") for number in count(1))
    return path.rename(next(name for name in names if not os.path.lexists(name)))


def append_only_file(snapshot: Path, ttl: float, scorecard_ttl: float) -> Iterator[bytes]:
    with snapshot.open("rb") as file:
        yield from iter(partial(file.read, _CHUNK_BYTES), b"")
    command: tuple[Any, ...] = "EVAL", _RENEW_ALL, 0, round(ttl * 1000), round(scorecard_ttl * 1000)
    yield pack_command(command)


def renewed_snapshot(snapshot: Path, ttl: float, scorecard_ttl: float) -> Iterator[bytes]:
    now, copied = time.time(), 0
    with snapshot.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        for key in _KEY_WITH_DEADLINE.finditer(data):
            life = ttl if key["of_session"] else ttl + scorecard_ttl
            deadline = max(int.from_bytes(key["deadline"], "little"), round((now + life) * 1000))
            yield data[copied : key.start("deadline")] + deadline.to_bytes(8, "little")
            copied = key.end("deadline")
        yield data[copied:-_CHECKSUM_BYTES]
    yield bytes(_CHECKSUM_BYTES)  # To Redis, zero means that there is no checksum.
