"""Kept answers as they are stored: a create's, and before format 6 those of all receipts.

Format 1 has the key, the fingerprint in hex and the answer as three lines. Its keys may still have
their quotes, and its Gap Flip answers have no `corridors`. Later formats have a mark, the key's
digest, the fingerprint and the deflated answer.

A create's answer is deflated alone. The others have as zlib's dictionary the one that is stored
with the session, or if they are chained, the end of the answer before them.
"""

import zlib
from collections.abc import Iterable, Iterator

from flipgames.stores.receipts import FINGERPRINT_BYTES, KEY_BYTES, KeptAnswer, Key, unquote_key

LONGEST_CHAIN = 4

_PACKED, _CHAINED = b"\0", b"\1"
_DICTIONARY_BYTES = 4096


def write_kept_answer(kept: KeptAnswer) -> bytes:
    return _PACKED + kept.key + kept.fingerprint + kept.deflated


def read_kept_answer(data: bytes) -> KeptAnswer:
    if data.startswith((_PACKED, _CHAINED)):
        key, rest = data[1 : 1 + KEY_BYTES], data[1 + KEY_BYTES :]
        return KeptAnswer(key, rest[:FINGERPRINT_BYTES], rest[FINGERPRINT_BYTES:])
    text, digest, answer = data.split(b"\n", 2)
    fingerprint = bytes.fromhex(digest.decode())[:FINGERPRINT_BYTES]
    return KeptAnswer.of(Key.of(unquote_key(text.decode()), b"").digest, fingerprint, answer)


def read_chains(receipts: Iterable[bytes], dictionary: bytes) -> Iterator[KeptAnswer]:
    """The oldest may have lost the start of their chain, and are then left out."""
    first, previous = _inflate(dictionary, b""), None
    for data in receipts:
        if (known := previous if data.startswith(_CHAINED) else first) is not None:
            stored = read_kept_answer(data)
            answer = _inflate(stored.deflated, known)
            previous = answer[-_DICTIONARY_BYTES:]
            yield KeptAnswer.of(stored.key, stored.fingerprint, answer)


def _inflate(data: bytes, dictionary: bytes) -> bytes:
    return zlib.decompressobj(-zlib.MAX_WBITS, dictionary).decompress(data)
