"""The stored form of a session, which SQLite and Redis share.

A session is its levels and a journal. Each write appends one entry: a line for each change, then
a random stamp. A write is conditional on the last stamp rather than on a counter, because a counter
would repeat after a restore from backup and let a server trust a state that no longer exists.
"""

import secrets
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, Protocol

from flipgames.stores.base import Receipt, unquote_key

FORMAT_VERSION = 1


class Mark(NamedTuple):
    """The end of a journal."""

    stamp: bytes
    size: int


class Entry(NamedTuple):
    text: bytes
    mark: Mark
    """The journal's end once this is on it."""


def entry(lines: Iterable[str], offset: int = 0) -> Entry:
    stamp = f"@{secrets.token_hex(8)}\n"
    text = "\n".join([*lines, stamp]).encode()
    return Entry(text, Mark(stamp.encode(), offset + len(text)))


def changes_in(journal: bytes) -> list[str]:
    return [line for line in journal.decode().splitlines() if not line.startswith("@")]


def write_receipt(receipt: Receipt | None) -> bytes:
    if receipt is None:
        return b""
    return f"{receipt.key}\n{receipt.fingerprint}\n".encode() + receipt.answer


def read_receipt(data: bytes) -> Receipt:
    key, fingerprint, answer = data.split(b"\n", 2)
    return Receipt(unquote_key(key.decode()), fingerprint.decode(), answer)


class Opening(NamedTuple):
    """What a journal starts from."""

    game: str
    levels: bytes
    origin: bytes
    """A receipt, or empty."""


class Stored(NamedTuple):
    mark: Mark
    version: int
    receipts: Sequence[bytes]
    journal: bytes
    opening: Opening | None
    """None when `journal` is only what follows the reader's mark."""


class Write(NamedTuple):
    expected: Mark
    entry: Entry
    version: int
    receipt: bytes
    """One to add, or empty."""
    levels: bytes | None
    """If given, these replace the levels, and the entry replaces the whole journal."""


class Database(Protocol):
    """The part of a journaled store that differs by database. Every method is atomic.

    Those that are not described here are as in `Store`.
    """

    async def open(self) -> None: ...

    async def close(self) -> None: ...

    async def insert(self, session_id: str, opening: Opening, first: Entry) -> bool:
        """False if the id is taken."""

    async def fetch(self, session_id: str, known: Mark | None) -> Stored | Mark | None:
        """`known` itself if the journal still ends there; None if there is no such session."""

    async def write(self, session_id: str, write: Write) -> bool:
        """False, with nothing written, unless the journal ends at the expected mark."""

    async def delete(self, session_id: str) -> bool: ...

    async def versions(self, session_ids: Sequence[str]) -> Mapping[str, int]:
        """The versions of those that exist. This renews none of them."""

    async def sweep(self) -> bool: ...

    async def count(self) -> int: ...

    async def secret(self) -> bytes: ...

    async def ping(self) -> None: ...
