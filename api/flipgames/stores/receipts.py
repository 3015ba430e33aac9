"""What a session remembers of requests that had an idempotency key.

The rules are pure, and a retry brings its own request. So a receipt keeps no answer, only where the
run stood, and a retry plays the request again from there.

A run follows from its levels and its history, and an earlier history is nearly always the start of
today's. So a receipt holds just its length. When an undo, a restart or a load takes back actions
that a receipt counts on, they are kept as a cut. Putting the cuts back, newest first, gives the
history of any receipt.

The fields of `Receipt`, `Cut` and `Addition` are stored, in their order.
"""

import struct
import zlib
from hashlib import sha256
from typing import NamedTuple

from flipgames.engine.game import Run
from flipgames.engine.value import Value, replace

REMEMBERED_KEYS = 256
KEY_BYTES = FINGERPRINT_BYTES = 8
MAX_CUT_BYTES = 8 * 2**20
"""For all of a session's cuts. One that would pass this is not kept."""
ANY_RUN = -1
"""As a length, for a load, which does the same whatever the run was."""

_PACKED = struct.Struct(f"={KEY_BYTES}s{FINGERPRINT_BYTES}sqi")
_BYTES_OF_A_CUT = 192  # Beside its text, in memory.


def unquote_key(text: str) -> str:
    """An idempotency key without the quotes that the IETF draft puts around it.

    Unquoting a key twice gives the same as doing it once.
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


class Receipt(Value, array_like=True):
    key: bytes
    """The key's digest."""
    fingerprint: bytes
    version: int
    """The session's, before the request."""
    length: int
    """That of the run's history, before the request."""


class KeptAnswer(Value):
    """The receipt of a request that cannot be played again, such as a create."""

    key: bytes
    fingerprint: bytes
    deflated: bytes

    @staticmethod
    def of(key: bytes, fingerprint: bytes, answer: bytes) -> "KeptAnswer":
        return KeptAnswer(key, fingerprint, zlib.compress(answer, 3, -zlib.MAX_WBITS))

    @property
    def answer(self) -> bytes:
        return zlib.decompress(self.deflated, -zlib.MAX_WBITS)


class Cut(Value, array_like=True):
    """What the change from `version` took away, of all that receipts count on."""

    version: int
    start: int
    """The length of the history before `actions`."""
    actions: bytes | None
    """A line for each. None if there was no room for them."""
    levels: bytes = b""
    """The source of the pack, if the change replaced it."""

    @property
    def size(self) -> int:
        return _BYTES_OF_A_CUT + len(self.actions or b"") + len(self.levels)


class Addition(Value, array_like=True, omit_defaults=True):
    """What one change adds to a session's receipts."""

    receipt: Receipt | None
    cut: Cut | None = None


class Past(NamedTuple):
    """Where a run once stood."""

    levels: bytes
    actions: list[str]


class Receipts(Value):
    creation: KeptAnswer | None = None
    """That of the request that made the session. Later keys never push it out."""
    packed: bytes = b""
    """The receipts, oldest first. They lie end to end to save memory."""
    cuts: tuple[Cut, ...] = ()
    cut_bytes: int = 0
    needed: int = ANY_RUN
    """How much of the run's history the receipts count on."""
    answers: tuple[KeptAnswer, ...] = ()
    """Those that a store's older format kept. They came before all the other receipts."""

    def find(self, key: Key) -> Receipt | KeptAnswer | None:
        # Most keys are new, and a search of the raw bytes shows that without unpacking any.
        if key.digest in self.packed:
            for fields in _PACKED.iter_unpack(self.packed):
                if fields[0] == key.digest:
                    return Receipt(*fields)
        for kept in self.answers:
            if kept.key == key.digest:
                return kept
        return None

    def addition(
        self, key: Key | None, version: int, before: Run, after: Run, changes: int | None
    ) -> Addition | None:
        """What a request adds that made this many `changes`. For a load, `changes` is None."""
        length = ANY_RUN if changes is None else before.history.length
        receipt = Receipt(key.digest, key.fingerprint, version, length) if key else None
        needed = max(length, self.needed) if key else self.needed
        # Each change adds at most one action, so at least this much of the history is the same.
        same = 0 if changes is None else max(0, after.history.length - changes)
        is_same_pack = after.pack is before.pack or after.pack.source == before.pack.source
        if needed == ANY_RUN or (needed <= same and is_same_pack):
            return Addition(receipt) if receipt else None
        # In a row of undos with no keys, each cut takes as much again as those before it did. That
        # keeps them few.
        taken = 0 if key else self._unpack(-1).length - needed
        start = max(0, same - max(0, taken))
        actions = "\n".join(before.history.between(start, needed)).encode()
        cut = Cut(version, start, actions, b"" if is_same_pack else before.pack.source)
        has_room = self.cut_bytes + cut.size <= MAX_CUT_BYTES
        return Addition(receipt, cut if has_room else Cut(version, 0, None))

    def add(self, addition: Addition) -> "Receipts":
        packed, needed, answers = self.packed, self.needed, self.answers
        if receipt := addition.receipt:
            packed = packed[(1 - REMEMBERED_KEYS) * _PACKED.size :] + _PACKED.pack(
                receipt.key, receipt.fingerprint, receipt.version, receipt.length
            )
            needed = max(needed, receipt.length)
            if answers and len(answers) + len(packed) // _PACKED.size > REMEMBERED_KEYS:
                answers = answers[1:]
        receipts = Receipts(self.creation, packed, self.cuts, self.cut_bytes, needed, answers)
        return receipts._with_cut(addition.cut) if addition.cut or self.cuts else receipts

    def past_of(self, receipt: Receipt, run: Run) -> Past | None:
        """Where `run` stood before the receipt's request. None if a cut was not kept."""
        levels, actions = run.pack.source, [*run.history]
        for cut in reversed(self.cuts):
            if cut.version < receipt.version:
                break
            if cut.actions is None:
                return None
            actions[cut.start :] = cut.actions.decode().split("\n") if cut.actions else ()
            levels = cut.levels or levels
        return Past(levels, actions[: receipt.length])

    def _with_cut(self, new: Cut | None) -> "Receipts":
        """It also drops the cuts that came before the oldest receipt."""
        cuts, size, needed = self.cuts, self.cut_bytes, self.needed
        if new:
            cuts, size = (*cuts, new), size + new.size
            needed = ANY_RUN if new.actions is None or new.levels else new.start
        while cuts and (not self.packed or cuts[0].version < self._unpack(0).version):
            cuts, size = cuts[1:], size - cuts[0].size
        return replace(self, cuts=cuts, cut_bytes=size, needed=needed)

    def _unpack(self, index: int) -> Receipt:
        return Receipt(*_PACKED.unpack_from(self.packed, index * _PACKED.size))
