"""A store that many processes share. This package's docstring says how it works."""

import asyncio
from abc import abstractmethod
from collections.abc import Awaitable, Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Protocol, TypeVar
from weakref import WeakValueDictionary

from flipgames.engine.contests import Contest
from flipgames.engine.game import Run
from flipgames.engine.value import replace
from flipgames.errors.refusal import Refusal
from flipgames.stores.base import (
    Appended,
    Card,
    Change,
    Creation,
    Decide,
    Extras,
    RulesChanged,
    Scorecard,
    Store,
    StoredSession,
    scorecard_to_update,
    unavailable,
)
from flipgames.stores.journal.cache import Cache, Cached
from flipgames.stores.journal.database import (
    Append,
    Fetched,
    Header,
    Missing,
    NewSession,
    Rewrite,
    StoredCard,
    Tail,
    Unchanged,
    Whole,
    Write,
)
from flipgames.stores.journal.format import (
    JournalEnd,
    additions_to_keep,
    block,
    mark_of,
    read_card,
    read_extras,
    read_receipts,
    write_addition,
    write_extras,
)
from flipgames.stores.journal.kept_answers import read_kept_answer, write_kept_answer
from flipgames.stores.receipts import Receipts
from flipgames.stores.standings import Placing

T = TypeVar("T")

# Undo, restart and keyed no-ops lengthen a journal but not its run. A journal that outgrows this
# allowance is rewritten, which is rare enough that the average cost of a move stays level.
_JOURNAL_BYTES = 64 * 1024
_JOURNAL_BYTES_PER_ACTION = 48


class Replayer(Protocol):
    """Turns what is stored back into a run, which takes knowing its game."""

    def start(self, game: str, levels: bytes) -> Run | None:
        """None for a game that this server does not offer."""

    def stored_name(self, game_id: str) -> str:
        """What a header calls the game. It includes any version of the rules but the first."""

    def digest(self, run: Run) -> str | None: ...

    async def play_journal(self, run: Run, journal: bytes, digest: str | None) -> Run:
        """It must end at the position that has this digest, if there is one."""


class _SessionQueue:
    """Lets one process's requests for a session go one at a time."""

    def __init__(self) -> None:
        self._lock = asyncio.Lock()
        self._outages = 0

    async def run(self, step: Callable[[], Awaitable[T]]) -> T:
        outages = self._outages
        async with self._lock:
            if self._outages != outages:
                # The request ahead found the database down. Trying again would make each request
                # in the queue wait for a timeout of its own.
                raise unavailable()
            try:
                return await step()
            except Refusal as refusal:
                self._outages += refusal.code == "store_unavailable"
                raise


class JournaledStore(Store):
    """The part that SQLite and Redis share. They add the abstract methods, each of them atomic."""

    def __init__(self, replayer: Replayer, cache_budget: int) -> None:
        self._replayer = replayer
        self._cache = Cache(cache_budget)
        self._queues: WeakValueDictionary[str, _SessionQueue] = WeakValueDictionary()

    @abstractmethod
    async def insert(self, session: NewSession) -> Creation: ...

    @abstractmethod
    async def fetch(self, session_id: str, known: JournalEnd | None) -> Fetched:
        """What has happened since the journal ended at `known`, or all of it."""

    @abstractmethod
    async def write(self, session_id: str, write: Write) -> bool:
        """False, with nothing written, unless the journal ends where it is expected to."""

    @abstractmethod
    async def delete_journal(self, session_id: str) -> bool: ...

    @abstractmethod
    async def stamps(self, session_ids: Sequence[str]) -> Mapping[str, bytes]:
        """Of those sessions that exist. This renews none of them."""

    @abstractmethod
    async def extras_with(self, mark: bytes) -> Mapping[str, bytes]:
        """By session, the extras that contain these bytes. It includes those of kept records."""

    @abstractmethod
    async def insert_card(
        self, card_id: str, card: Scorecard | Contest, sessions: Sequence[NewSession]
    ) -> bool: ...

    @abstractmethod
    async def fetch_card(self, card_id: str) -> StoredCard | None: ...

    @abstractmethod
    async def replace_contest(self, card_id: str, expected: bytes, contest: Contest) -> bool:
        """False, with nothing written, unless its description is the expected one."""

    async def create(
        self, session_id: str, stored: StoredSession, placing: Placing | None = None
    ) -> Creation:
        session = replace(self._new_session(session_id, stored), placing=placing)
        if (creation := await self.insert(session)) == "made":
            end = session.first.end
            self._cache.put(session_id, Cached(replace(stored, stamp=end.stamp), end))
        return creation

    async def sessions_of(self, player: str) -> Mapping[str, Extras]:
        marked = await self.extras_with(mark_of(player))
        return {id: read_extras(extras) for id, extras in marked.items()}

    async def read(self, session_id: str) -> StoredSession | None:
        if self._cache.get(session_id):
            return await self._read(session_id)
        # The first in the queue rebuilds the session, and the others then find it in the cache.
        return await self._queue(session_id).run(partial(self._read, session_id))

    async def update(
        self, session_id: str, decide: Decide, must_count: bool = False
    ) -> Change | None:
        # Writes that raced each other would only have to be tried again.
        step = partial(self._update, session_id, decide, must_count)
        return await self._queue(session_id).run(step)

    def _queue(self, session_id: str) -> _SessionQueue:
        return self._queues.setdefault(session_id, _SessionQueue())

    async def _read(self, session_id: str) -> StoredSession | None:
        cached = await self._refresh(session_id, self._cache.get(session_id))
        return cached.stored if cached else None

    async def _update(self, session_id: str, decide: Decide, must_count: bool) -> Change | None:
        cached = self._cache.get(session_id)
        change = _change_to_try(decide, cached.stored) if cached and not must_count else None
        if cached and change and (written := await self._write(session_id, cached, change)):
            return written
        while cached := await self._refresh(session_id, cached):
            change = decide(cached.stored)
            if change.stored is cached.stored:
                return change
            if written := await self._write(session_id, cached, change):
                return written
        return None

    async def delete(self, session_id: str) -> bool:
        self._cache.drop(session_id)
        return await self.delete_journal(session_id)

    async def create_card(
        self, card_id: str, card: Scorecard | Contest, sessions: Sequence[StoredSession] = ()
    ) -> bool:
        ids = card.sessions if isinstance(card, Scorecard) else ()
        return await self.insert_card(card_id, card, [*map(self._new_session, ids, sessions)])

    async def read_card(self, card_id: str) -> Card | None:
        card = await self.fetch_card(card_id)
        return read_card(card_id, card.description, card.episodes) if card else None

    async def change_contest(
        self, card_id: str, edit: Callable[[Contest], Contest]
    ) -> Contest | None:
        while card := await self.fetch_card(card_id):
            old = read_card(card_id, card.description, card.episodes)
            if not isinstance(old, Contest):
                break
            if await self.replace_contest(card_id, card.description, new := edit(old)):
                return new
        return None

    async def changed_elsewhere(self, stamps: Mapping[str, bytes]) -> list[str]:
        now = await self.stamps(list(stamps))
        return [id for id, stamp in stamps.items() if now.get(id) != stamp]

    async def _write(self, session_id: str, cached: Cached, change: Change) -> Change | None:
        """The change as it was stored, or None if another writer came first."""
        stored, run = change.stored, change.stored.run
        addition = write_addition(change.addition) if change.addition else None
        allowance = _JOURNAL_BYTES + _JOURNAL_BYTES_PER_ACTION * len(run.history)
        journal: Append | Rewrite
        if isinstance(change.edit, Appended) and cached.end.size <= allowance:
            journal = Append(block(change.edit.lines, cached.end.size, bool(addition)))
        else:
            journal = Rewrite(block(run.history), run.pack.source)
        extras, scorecard = self._extras_of(stored), scorecard_to_update(cached.stored, stored)
        write = Write(
            cached.end,
            journal,
            stored.version,
            addition,
            additions_to_keep(stored.receipts),
            extras,
            scorecard,
            change.placing,
        )
        if not await self.write(session_id, write):
            return None
        stored = replace(stored, stamp=journal.block.end.stamp)
        self._cache.put(session_id, Cached(stored, journal.block.end))
        return replace(change, stored=stored)

    async def _refresh(self, session_id: str, cached: Cached | None) -> Cached | None:
        """The session as the database has it now."""
        match await self.fetch(session_id, cached.end if cached else None):
            case Missing():
                cached = None
            case Unchanged():
                pass
            case Tail() as tail:
                assert cached is not None
                with _naming_the_session(cached.stored.run.pack.game, tail):
                    cached = await self._catch_up(cached.stored, tail)
            case Whole(header, tail):
                with _naming_the_session(header.game.partition("@")[0], tail):
                    cached = await self._rebuild(header, tail)
        if cached:
            self._cache.put(session_id, cached)
        else:
            self._cache.drop(session_id)
        return cached

    async def _rebuild(self, header: Header, tail: Tail) -> Cached | None:
        start = self._replayer.start(header.game, header.levels)
        if start is None:
            return None
        creation = read_kept_answer(header.creation) if header.creation else None
        return await self._catch_up(StoredSession(start, receipts=Receipts(creation)), tail)

    async def _catch_up(self, stored: StoredSession, tail: Tail) -> Cached:
        extras = read_extras(tail.extras)
        run = await self._replayer.play_journal(stored.run, tail.journal, extras.digest)
        receipts = read_receipts(stored.receipts, tail.receipts, tail.dictionary)
        return Cached(StoredSession(run, tail.version, receipts, extras, tail.end.stamp), tail.end)

    def _new_session(self, session_id: str, stored: StoredSession) -> NewSession:
        pack, first = stored.run.pack, block(stored.run.history)
        creation = write_kept_answer(kept) if (kept := stored.receipts.creation) else None
        header = Header(self._replayer.stored_name(pack.game), pack.source, creation)
        return NewSession(session_id, header, first, self._extras_of(stored))

    def _extras_of(self, stored: StoredSession) -> bytes:
        digest = self._replayer.digest(stored.run)
        return write_extras(replace(stored.extras, digest=digest) if digest else stored.extras)


@contextmanager
def _naming_the_session(game: str, tail: Tail) -> Iterator[None]:
    try:
        yield
    except RulesChanged as refusal:
        refusal.game, refusal.extras = game, read_extras(tail.extras)
        raise


def _change_to_try(decide: Decide, cached: StoredSession) -> Change | None:
    """None for a refusal or a no-op, since no write would show that the cache was right."""
    try:
        change = decide(cached)
    except Refusal:
        return None
    return None if change.stored is cached else change
