"""What a session remembers of requests that had an idempotency key.

A receipt keeps the first answer itself, so a retry gets the same bytes even after a load or from a
later release. A session's answers differ from each other in very few places, and least of all from
the one before. So they are deflated in short chains. The first of a chain has the session's first
keyed answer as zlib's dictionary, and each of the others has the answer before it. Without chains,
a session in a large room would take about a fifth more memory.

How keys, fingerprints and answers are packed here is part of the stored format.
"""

import struct
import zlib
from collections.abc import Iterator
from hashlib import sha256
from itertools import islice

from flipgames.engine.value import Value, replace

REMEMBERED_KEYS = 256
# A longer chain would be smaller, but a whole chain must be inflated to add a receipt to it.
_CHAIN = 4
MAX_RECEIPTS = REMEMBERED_KEYS + _CHAIN - 1
"""Reading the oldest remembered receipt may take the older ones of its chain."""
_MAX_UNPACKED = 16
KEY_BYTES = 8
FINGERPRINT_BYTES = 8

_ENTRY = struct.Struct(f"={KEY_BYTES}sI?")
"""A receipt's key, the length of its content, and whether it is chained."""

# The dictionary is the end of an answer, where the session is. The largest session fits in this.
_DICTIONARY_BYTES = 4096
# These are the level, the method, the window and the memory. A negative window leaves out zlib's
# header, and small settings make a compressor cheap to set up.
_DEFLATE = (3, zlib.DEFLATED, -13, 4)


def unquote_key(text: str) -> str:
    """An idempotency key without the quotes that the IETF draft puts around it.

    Unquoting a key twice gives the same as doing it once. So it is safe on keys from a store,
    where release 1.0 left the quotes on.
    """
    inner = text[1:-1]
    return inner if text == f'"{inner}"' and inner and inner == inner.strip(' "') else text


class Key(Value):
    """An idempotency key, and the request that it came with."""

    text: str
    digest: bytes
    fingerprint: bytes
    """The start of a digest of the request."""

    @staticmethod
    def of(text: str, fingerprint: bytes) -> "Key":
        return Key(text, sha256(text.encode()).digest()[:KEY_BYTES], fingerprint)


class Receipt(Value):
    key: bytes
    """The key's digest."""
    content: bytes
    """The request's fingerprint, and then the deflated answer."""
    is_chained: bool = False
    """Whether the answer before it is its dictionary."""

    @staticmethod
    def of(key: Key, answer: bytes) -> "Receipt":
        return Receipt(key.digest, key.fingerprint + _deflate(answer))

    def is_for(self, key: Key) -> bool:
        """Whether the key came with the same request as it does now."""
        return self.content.startswith(key.fingerprint)

    def answer(self, dictionary: bytes) -> bytes:
        """The first answer. If it was deflated with no dictionary, `dictionary` is ignored."""
        return _inflate(self.content[FINGERPRINT_BYTES:], dictionary)


class Receipts(Value):
    """A session's receipts. The most recent lie end to end, oldest first, to save memory."""

    creation: Receipt | None = None
    """The receipt of the request that made the session. Later keys never push it out."""
    packed_dictionary: bytes = b""
    """The dictionary for its answers, itself deflated. It never changes once it is set."""
    entries: bytes = b""
    contents: bytes = b""
    unpacked: tuple[tuple[Key, bytes], ...] = ()
    """The newest keys and answers, oldest first, until the store finds time to pack them."""

    @property
    def dictionary(self) -> bytes:
        return _inflate(self.packed_dictionary) if self.packed_dictionary else b""

    @property
    def last(self) -> Receipt | None:
        if not self.entries:
            return None
        key, length, is_chained = _ENTRY.unpack(self.entries[-_ENTRY.size :])
        return Receipt(key, self.contents[-length:], is_chained)

    def find(self, key: Key) -> tuple[Receipt, bytes] | None:
        """The key's receipt, and the dictionary for its answer."""
        for newer, _ in self.unpacked:
            if newer.digest == key.digest:
                return self.packed().find(key)
        count = REMEMBERED_KEYS - len(self.unpacked)
        remembered = self.entries[-count * _ENTRY.size :]
        # Most keys are new, and a search of the raw bytes shows that without unpacking an entry.
        if key.digest in remembered:
            for age, receipt in enumerate(islice(self._newest_first(), count)):
                if receipt.key == key.digest:
                    earlier = self._chain(skip=age)[1:]
                    return receipt, _dictionary_after(self.dictionary, earlier)
        return None

    def remember(self, key: Key, answer: bytes) -> "Receipts":
        receipts = self if len(self.unpacked) < _MAX_UNPACKED else self.packed()
        return replace(receipts, unpacked=(*receipts.unpacked, (key, answer)))

    def packed(self) -> "Receipts":
        if not self.unpacked:
            return self
        receipts = self if self.packed_dictionary else self._with_dictionary(self.unpacked[0][1])
        first, chain = receipts.dictionary, self._chain(skip=0)
        place = len(chain) % _CHAIN
        previous = _dictionary_after(first, chain) if place else first
        for key, answer in self.unpacked:
            content = key.fingerprint + _deflate(answer, previous if place else first)
            receipts = receipts.add(Receipt(key.digest, content, is_chained=place > 0))
            previous, place = answer[-_DICTIONARY_BYTES:], (place + 1) % _CHAIN
        return receipts

    def add(self, receipt: Receipt) -> "Receipts":
        entries, contents = self.entries, self.contents
        if len(entries) == MAX_RECEIPTS * _ENTRY.size:
            entries, contents = entries[_ENTRY.size :], contents[_ENTRY.unpack_from(entries)[1] :]
        entries += _ENTRY.pack(receipt.key, len(receipt.content), receipt.is_chained)
        return Receipts(self.creation, self.packed_dictionary, entries, contents + receipt.content)

    def _newest_first(self) -> Iterator[Receipt]:
        end = len(self.contents)
        for offset in range(len(self.entries) - _ENTRY.size, -1, -_ENTRY.size):
            key, length, is_chained = _ENTRY.unpack_from(self.entries, offset)
            yield Receipt(key, self.contents[end - length : end], is_chained)
            end -= length

    def _chain(self, skip: int) -> list[Receipt]:
        """The receipt that has `skip` newer ones, and then the older ones of its chain."""
        chain = []
        for receipt in islice(self._newest_first(), skip, None):
            chain.append(receipt)
            if not receipt.is_chained:
                break
        return chain

    def _with_dictionary(self, answer: bytes) -> "Receipts":
        dictionary, creation = answer[-_DICTIONARY_BYTES:], self.creation
        if creation:
            smaller = _deflate(creation.answer(b""), dictionary)
            creation = Receipt(creation.key, creation.content[:FINGERPRINT_BYTES] + smaller)
        return replace(self, creation=creation, packed_dictionary=_deflate(dictionary))


def _dictionary_after(first: bytes, chain: list[Receipt]) -> bytes:
    dictionary = first
    for receipt in reversed(chain):
        dictionary = receipt.answer(dictionary)[-_DICTIONARY_BYTES:]
    return dictionary


def _deflate(data: bytes, dictionary: bytes = b"") -> bytes:
    compressor = zlib.compressobj(*_DEFLATE, zdict=dictionary)
    return compressor.compress(data) + compressor.flush()


def _inflate(data: bytes, dictionary: bytes = b"") -> bytes:
    return zlib.decompressobj(-zlib.MAX_WBITS, dictionary).decompress(data)
