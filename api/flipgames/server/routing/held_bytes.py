"""One bound on all the bytes that clients make a process hold, coming in or going out."""

from collections import OrderedDict
from typing import Protocol

from flipgames.errors.refusal import Refusal

MAX_HELD_BYTES = 96 * 2**20
# An ordinary request or stream holds less than this, so it is never dropped for another's sake.
_UNCOUNTED_BYTES = 16 * 1024
# Larger bodies cannot take the last quarter of the room, which keeps it free for moves.
_LARGEST_MOVE_BYTES = 64 * 1024


class Holder(Protocol):
    def evict(self) -> None:
        """Let go of all that is held, which fails the request or closes the connection."""


class HeldBytes:
    """Bytes either wait for their client to send or read more, or are pinned while we work.

    When room runs out, the client that has been still for longest loses its bytes. Refusing the
    newest would let a few stalled clients shut everyone else out.
    """

    def __init__(self) -> None:
        self._waiting: OrderedDict[Holder, int] = OrderedDict()
        self._pinned = 0
        self.total = 0

    def hold(self, holder: Holder, size: int) -> None:
        """Say that a client has just made progress, and how much now waits for it."""
        self.total -= self._waiting.pop(holder, 0)
        if size > _UNCOUNTED_BYTES:
            self._waiting[holder] = size
            self._add(size)

    def pin(self, size: int) -> None:
        room = MAX_HELD_BYTES if size <= _LARGEST_MOVE_BYTES else MAX_HELD_BYTES * 3 // 4
        if self._pinned + size > room:
            raise too_many_bodies()
        self._pinned += size
        self._add(size)

    def unpin(self, size: int) -> None:
        self._pinned -= size
        self.total -= size

    def _add(self, size: int) -> None:
        self.total += size
        while self.total > MAX_HELD_BYTES:
            stillest, freed = self._waiting.popitem(last=False)
            self.total -= freed
            stillest.evict()


def too_many_bodies() -> Refusal:
    return Refusal("server_busy", "Too many large bodies are in flight. Try again shortly.")
