"""The bytes of what is stored, which are the same in SQLite and in Redis."""

import secrets
from collections.abc import Iterable

from msgspec import json

from flipgames.engine.contests import Standing
from flipgames.engine.value import Value
from flipgames.stores.base import NO_EXTRAS, Extras, Scorecard
from flipgames.stores.receipts import FINGERPRINT_BYTES, KEY_BYTES, Key, Receipt, unquote_key

FORMAT_VERSION = 5
"""Format 4 has no contests or digests of positions, does not say which pars are proven, keeps no
record after its session, and in SQLite expires by the wall clock. Format 3 also has nothing
forbidden, no times of clearing and no versions of rules. Format 2 also has no extras, scorecards or
chained receipts. Format 1 also keeps receipts as text."""

# A receipt of format 1 starts with its key, which is printable.
_PACKED, _CHAINED = b"\0", b"\1"


class JournalEnd(Value):
    """The last stamp of a journal, and its length in bytes."""

    stamp: bytes
    size: int


class Entry(Value):
    text: bytes
    end: JournalEnd
    """The journal's end once this is on it."""


def entry(lines: Iterable[str], offset: int = 0) -> Entry:
    stamp = f"@{secrets.token_hex(8)}\n"
    text = "\n".join([*lines, stamp]).encode()
    return Entry(text, JournalEnd(stamp.encode(), offset + len(text)))


def changes_in(journal: bytes) -> list[str]:
    return [line for line in journal.decode().splitlines() if not line.startswith("@")]


def count_entries(journal: bytes) -> int:
    return journal.count(b"\n@") + journal.startswith(b"@")


def count_changes(journal: bytes) -> int:
    return journal.count(b"\n") - count_entries(journal)


def write_receipt(receipt: Receipt) -> bytes:
    return (_CHAINED if receipt.is_chained else _PACKED) + receipt.key + receipt.content


def read_receipt(data: bytes) -> Receipt:
    if data.startswith((_PACKED, _CHAINED)):
        return Receipt(data[1 : 1 + KEY_BYTES], data[1 + KEY_BYTES :], data.startswith(_CHAINED))
    text, digest, answer = data.split(b"\n", 2)
    key = Key.of(unquote_key(text.decode()), bytes.fromhex(digest.decode())[:FINGERPRINT_BYTES])
    return Receipt.of(key, answer)


def write_extras(extras: Extras) -> bytes:
    return b"" if extras is NO_EXTRAS else json.encode(extras)


def read_extras(data: bytes) -> Extras:
    return json.decode(data, type=Extras) if data else NO_EXTRAS


def write_scorecard(scorecard: Scorecard) -> bytes:
    return json.encode(scorecard)


def read_scorecard(data: bytes) -> Scorecard:
    return json.decode(data, type=Scorecard)


def write_standing(standing: Standing) -> bytes:
    return json.encode(standing)


def read_standing(data: bytes) -> Standing:
    return json.decode(data, type=Standing)
