"""What a session remembers of requests that had an idempotency key.

A receipt keeps the first answer itself, so a retry gets the same bytes even after a load or from a
later release. A session's answers differ from each other in very few places. So each is deflated
with the session's first keyed answer as zlib's dictionary, which leaves about a tenth of it.

How keys, fingerprints and answers are packed here is part of the stored format.
"""

import struct
import zlib
from hashlib import sha256
from typing import NamedTuple

MAX_RECEIPTS = 256
KEY_BYTES = 8
FINGERPRINT_BYTES = 8

_ENTRY = struct.Struct(f"{KEY_BYTES}sI")
"""A receipt's key, and the length of its content."""

# Every answer ends with the session, and this holds the largest one.
_DICTIONARY_BYTES = 4096
# These are the level, the method, the window and the memory. A negative window leaves out zlib's
# header, and small settings make a compressor cheap to set up.
_DEFLATE = (5, zlib.DEFLATED, -13, 5)


def unquote_key(text: str) -> str:
    """An idempotency key without the quotes that the IETF draft puts around it.

    Doing this twice changes nothing more, so it is safe on stored keys, which may have quotes.
    """
    inner = text[1:-1]
    return inner if text == f'"{inner}"' and inner and inner == inner.strip(' "') else text


class Key(NamedTuple):
    """An idempotency key, and the request that it came with."""

    text: str
    fingerprint: bytes
    """The start of a digest of the request."""

    @property
    def digest(self) -> bytes:
        return sha256(self.text.encode()).digest()[:KEY_BYTES]


class Receipt(NamedTuple):
    key: bytes
    """The key's digest."""
    content: bytes
    """The request's fingerprint, and then the deflated answer."""

    @staticmethod
    def of(key: Key, answer: bytes, dictionary: bytes = b"") -> "Receipt":
        return Receipt(key.digest, key.fingerprint + _deflate(answer, dictionary))

    def is_for(self, key: Key) -> bool:
        """Whether the key came with the same request as it does now."""
        return self.content.startswith(key.fingerprint)

    def answer(self, dictionary: bytes) -> bytes:
        """An answer that was deflated with no dictionary inflates with any."""
        return _inflate(self.content[FINGERPRINT_BYTES:], dictionary)


class Receipts(NamedTuple):
    """A session's receipts. The most recent lie end to end, oldest first, to save memory."""

    creation: Receipt | None = None
    """That of the request that made the session. Later keys never push it out."""
    packed_dictionary: bytes = b""
    """It is deflated itself, and never changes once it is set."""
    entries: bytes = b""
    contents: bytes = b""

    @property
    def dictionary(self) -> bytes:
        return _inflate(self.packed_dictionary) if self.packed_dictionary else b""

    @property
    def last(self) -> Receipt | None:
        if not self.entries:
            return None
        key, length = _ENTRY.unpack(self.entries[-_ENTRY.size :])
        return Receipt(key, self.contents[-length:])

    def find(self, key: Key) -> Receipt | None:
        wanted, start = key.digest, 0
        if wanted in self.entries:  # It is nearly always absent, and this is quick to say so.
            for digest, length in _ENTRY.iter_unpack(self.entries):
                if digest == wanted:
                    return Receipt(digest, self.contents[start : start + length])
                start += length
        return None

    def remember(self, key: Key, answer: bytes) -> "Receipts":
        receipts = self if self.packed_dictionary else self._with_dictionary(answer)
        return receipts.add(Receipt.of(key, answer, receipts.dictionary))

    def add(self, receipt: Receipt) -> "Receipts":
        creation, dictionary, entries, contents = self
        if len(entries) == MAX_RECEIPTS * _ENTRY.size:
            entries, contents = entries[_ENTRY.size :], contents[_ENTRY.unpack_from(entries)[1] :]
        entries += _ENTRY.pack(receipt.key, len(receipt.content))
        return Receipts(creation, dictionary, entries, contents + receipt.content)

    def _with_dictionary(self, answer: bytes) -> "Receipts":
        dictionary, creation = answer[-_DICTIONARY_BYTES:], self.creation
        if creation:
            smaller = _deflate(creation.answer(b""), dictionary)
            creation = Receipt(creation.key, creation.content[:FINGERPRINT_BYTES] + smaller)
        return self._replace(creation=creation, packed_dictionary=_deflate(dictionary))


def _deflate(data: bytes, dictionary: bytes = b"") -> bytes:
    compressor = zlib.compressobj(*_DEFLATE, zdict=dictionary)
    return compressor.compress(data) + compressor.flush()


def _inflate(data: bytes, dictionary: bytes = b"") -> bytes:
    return zlib.decompressobj(-zlib.MAX_WBITS, dictionary).decompress(data)
