"""The memory that some sessions take. What they share is counted once."""

from collections import Counter, defaultdict
from itertools import count
from sys import getsizeof

from flipgames.engine.contests import Contest, Entrant
from flipgames.engine.game import Run
from flipgames.engine.history import History
from flipgames.engine.pack import Pack
from flipgames.engine.sizes import size_of
from flipgames.stores.base import NO_EXTRAS, Extras, Scorecard, StoredSession

# These sizes are measured and rounded up. The tests hold them above what tracemalloc sees.
_SESSION = 432
_PLAYED_SESSION = 592
_NEWEST_ACTION = 8
_OLDER_CHUNK = 832
_RECEIPTS = 320
_EXTRAS = 112
_ENTRY = 704
_PLACING = 512
_FORBIDDEN = 48
_SHARE_LINK = 256
_TALLY = 384
_TALLIED_LEVEL = 40
_PLAYED_TALLY = 368
_PLAYED_LEVEL = 72
_ENDING = 176
_SCORECARD = 1536
_EPISODE = 48
_SESSION_ID = 96
_LEVEL = 2048
_SOURCE_BYTE = 4
_COUNTED_POSITION = 160


class MemoryUsage:
    def __init__(self) -> None:
        self.total = 0
        self._pack_users: Counter[Pack[object]] = Counter()
        # A chunk's users are the sessions and the chunks directly after it. The key is its id(),
        # because hashing a history reads all of it.
        self._chunk_users: Counter[int] = Counter()
        # For each sequence of `kept_positions`, each position's users and its size, by its id().
        self._positions: defaultdict[int, dict[int, tuple[int, int]]] = defaultdict(dict)

    def add(self, stored: StoredSession) -> None:
        pack = stored.run.pack
        self._pack_users[pack] += 1
        self.total += _size_of(stored) + (_size_of_pack(pack) if self._pack_users[pack] == 1 else 0)
        self._add_user(stored.run.history.older)
        self._count_positions(stored.run, 1)

    def remove(self, stored: StoredSession) -> None:
        pack = stored.run.pack
        self._pack_users[pack] -= 1
        self.total -= _size_of(stored)
        if not self._pack_users[pack]:
            del self._pack_users[pack]
            self.total -= _size_of_pack(pack)
        self._remove_user(stored.run.history.older)
        self._count_positions(stored.run, -1)

    def replace(self, old: StoredSession, new: StoredSession) -> None:
        before, after = old.run.history, new.run.history
        if after.older is before.older and new.run.pack is old.run.pack:
            if new.run.kept_positions:
                self._count_positions(new.run, 1, unless_in=old.run)
                self._count_positions(old.run, -1, unless_in=new.run)
            # This is an ordinary move, which is common enough to be worth a short cut.
            if (
                new.receipts is old.receipts
                and new.extras is old.extras
                and before.newest
                and after.newest
            ):
                self.total += _NEWEST_ACTION * (len(after.newest) - len(before.newest))
                self.total += new.run.history_bytes - old.run.history_bytes
            else:
                self.total += _size_of(new) - _size_of(old)
        else:
            self.add(new)
            self.remove(old)

    def _count_positions(self, run: Run, change: int, unless_in: Run | None = None) -> None:
        """A position is measured once, as what it adds to the one before it."""
        for place, positions in enumerate(run.kept_positions):
            others = unless_in.kept_positions[place] if unless_in else ()
            if positions is others:
                continue
            counted = self._positions[place]
            # A step may give back its own state, which is then measured where it first stands.
            indexes = dict(zip(map(id, reversed(positions)), count(len(positions) - 1, -1)))
            for key in indexes.keys() - map(id, others):
                users, size = counted.pop(key, (0, 0))
                if not users:
                    at = indexes[key]
                    before = positions[at - 1] if at else None
                    size = _COUNTED_POSITION + size_of(positions[at], before)
                    self.total += size
                if users + change:
                    counted[key] = users + change, size
                else:
                    self.total -= size

    def _add_user(self, chunk: History | None) -> None:
        while chunk is not None:
            self._chunk_users[id(chunk)] += 1
            if self._chunk_users[id(chunk)] > 1:
                return
            self.total += _OLDER_CHUNK
            chunk = chunk.older

    def _remove_user(self, chunk: History | None) -> None:
        while chunk is not None:
            self._chunk_users[id(chunk)] -= 1
            if self._chunk_users[id(chunk)]:
                return
            del self._chunk_users[id(chunk)]
            self.total -= _OLDER_CHUNK
            chunk = chunk.older


def size_of_card(card: Scorecard | Contest) -> int:
    if isinstance(card, Scorecard):
        return _SCORECARD + _EPISODE * len(card.sessions)
    return _SCORECARD + _SOURCE_BYTE * len(card.levels) + _size_of_extras(Extras(card.tally))


def size_of_standing(save: bytes, entrant: Entrant) -> int:
    return _PLACING + _ENTRY + len(save) + getsizeof(entrant.name) + getsizeof(entrant.player)


def size_left_on_scorecard(stored: StoredSession) -> int:
    """What a card shared with one of its sessions, and keeps when that session has gone."""
    return _SESSION_ID + _size_of_extras(stored.extras)


def size_of_kept_record(stored: StoredSession) -> int:
    """It is no more than the session took, so the end of a session never needs room."""
    return _SESSION + _size_of_extras(stored.extras)


def most_left_by(stored: StoredSession) -> int:
    """What a session may leave when it has gone, however it is played until then."""
    if not (tally := stored.extras.tally):
        return 0
    level = _TALLIED_LEVEL + _PLAYED_LEVEL + _ENDING * (tally.endings is not None)
    levels = level * len(tally.pars)
    size = _SESSION + _EXTRAS + _TALLY + _PLAYED_TALLY + _ENTRY * bool(stored.extras.entry) + levels
    return 2 * size if stored.extras.scorecard else size


def _size_of(stored: StoredSession) -> int:
    history = stored.run.history
    size = _SESSION + _NEWEST_ACTION * len(history.newest) + stored.run.history_bytes
    if history.newest or history.older:
        size += _PLAYED_SESSION
    receipts = stored.receipts
    if receipts.creation:
        size += _RECEIPTS + len(receipts.creation.deflated)
    if receipts.packed:
        size += _RECEIPTS + len(receipts.packed) + receipts.cut_bytes
    for kept in receipts.answers:
        size += _RECEIPTS + len(kept.deflated)
    return size if stored.extras is NO_EXTRAS else size + _size_of_extras(stored.extras)


def _size_of_extras(extras: Extras) -> int:
    size = _EXTRAS + (_SHARE_LINK if extras.share_id else 0) + _FORBIDDEN * len(extras.forbidden)
    size += _ENTRY if extras.entry else 0
    size += getsizeof(extras.player) if extras.player else 0
    if tally := extras.tally:
        size += _TALLY + _TALLIED_LEVEL * len(tally.pars)
        if tally.actions:
            size += _PLAYED_TALLY + _PLAYED_LEVEL * len(tally.pars)
            size += _ENDING * len(tally.endings or ())
    return size


def _size_of_pack(pack: Pack[object]) -> int:
    return _LEVEL * len(pack.levels) + _SOURCE_BYTE * len(pack.source)
