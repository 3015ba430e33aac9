"""Restoring a Redis snapshot of any age.

Redis drops the keys whose time has passed as it reads a snapshot, but drops none while it replays
an append-only file, which may begin with a snapshot. So the snapshot becomes such a file, and one
command at its end renews every key.
"""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from hiredis import pack_command

from flipgames.errors.fatal import FileError

_CHUNK_BYTES = 1024 * 1024
_RENEW_ALL = """
for _, key in ipairs(redis.call('KEYS', 'flipgames:*')) do
    local left = redis.call('PTTL', key)
    local life = ARGV[1] + (key:find('}:scorecard', 1, true) and ARGV[2] or 0)
    if left >= 0 and left < life then redis.call('PEXPIRE', key, life) end
end
"""


def append_only_file(snapshot: Path, ttl: float, scorecard_ttl: float) -> Iterator[bytes]:
    with snapshot.open("rb") as file:
        if not file.peek().startswith((b"REDIS", b"VALKEY")):
            raise FileError(snapshot, "This is not a Redis snapshot. Give the dump.rdb of BGSAVE.")
        yield from iter(partial(file.read, _CHUNK_BYTES), b"")
    command: tuple[Any, ...] = "EVAL", _RENEW_ALL, 0, round(ttl * 1000), round(scorecard_ttl * 1000)
    yield pack_command(command)
