"""The only writer of runs: read, reduce, write if nobody came first, then announce."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Sequence
from typing import NamedTuple
from weakref import WeakValueDictionary

from msgspec.json import encode

from flipgames.contract.dicts import SessionDict
from flipgames.contract.requests import DEFAULT_RANKED_ACTIONS
from flipgames.engine.contests import Entry, is_closed
from flipgames.engine.game import AnyGame, Level, Run
from flipgames.engine.levels import make_pack, read_pack, without_seed
from flipgames.engine.runs import repeat_changes
from flipgames.engine.tally import Tally, action_limit, start_tally
from flipgames.engine.value import replace
from flipgames.errors.refusal import Refusal
from flipgames.service import views
from flipgames.service.ids import keyed_id
from flipgames.service.jobs import run_job
from flipgames.service.metrics import Metrics
from flipgames.service.referee import (
    Referee,
    already_entered,
    contest_closed,
    placing_after,
    with_entry,
)
from flipgames.service.turns import AnswerT, Play, Turn
from flipgames.service.watchdog import TooSlow, one_turn
from flipgames.service.watchers import Watchers
from flipgames.service.workers.pool import WorkerPool
from flipgames.stores.base import (
    Appended,
    Change,
    Extras,
    KeptRecord,
    RulesChanged,
    Store,
    StoredSession,
    random_id,
)
from flipgames.stores.receipts import ANY_RUN, KeptAnswer, Key, Past, Receipt, Receipts
from flipgames.stores.standings import Placing


class Made(NamedTuple):
    """What a create made, or had made before if it is replayed."""

    id: str
    answer: bytes
    is_replayed: bool = False


_SLOW_TURN = 0.1
"""A slow turn's share of a worker's queue, where the largest load takes 1."""


class _NeedsAWorker(Exception):
    """A turn is too slow for the event loop. It is pure, so a worker can play it from the start."""

    def __init__(self, stored: StoredSession) -> None:
        self.stored = stored


class _NeedsTheReferee(Exception):
    """The session is an entry, and its contest must be read before it can move."""

    def __init__(self, entry: Entry) -> None:
        self.entry = entry


_Played = tuple[Turn[AnswerT], Extras, Placing | None]


def _played(game: AnyGame, play: Play[AnswerT], run: Run, extras: Extras) -> _Played[AnswerT]:
    """The turn, the extras that count it, and the standing that it has earned in a contest."""
    turn = play(game, run)
    if not (before := extras.tally):
        return turn, extras, None
    trail = turn.trail(game, run)
    tally = before.after(game, run, trail, time.time())
    placing = placing_after(game, extras.entry, before, tally, trail) if extras.entry else None
    return turn, replace(extras, tally=tally), placing


def _play_from(game: AnyGame, past: Past, play: Play[AnswerT]) -> Turn[AnswerT]:
    return play(game, repeat_changes(game, game.start(read_pack(game, past.levels)), past.actions))


def _identity(stored: StoredSession) -> object:
    """Equal for two readings of a session if nothing has been played between them."""
    return stored.version, stored.stamp, stored.extras


class Sessions:
    """The sessions of one game."""

    def __init__(
        self,
        game: AnyGame,
        store: Store,
        watchers: Watchers,
        metrics: Metrics,
        pool: WorkerPool,
        referee: Referee,
    ) -> None:
        self._referee = referee
        self.game = game
        self._store = store
        self._watchers = watchers
        self._metrics = metrics
        self._pool = pool
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def create(
        self,
        open_session: Callable[[], Awaitable[StoredSession]],
        key: Key | None = None,
        parent: str = "",
    ) -> Made:
        """A fork's key is scoped to its `parent`."""
        session_id = await self._new_id(key, parent)
        return await self.create_as(session_id, open_session, key, may_exist=key is not None)

    async def create_as(
        self,
        session_id: str,
        open_session: Callable[[], Awaitable[StoredSession]],
        key: Key | None,
        may_exist: bool,
        place: Callable[[StoredSession], Placing] | None = None,
    ) -> Made:
        """If another request has made this session, the answer is the session as it is now."""
        while True:
            if may_exist and (first := await self._store.read(session_id)):
                kept = first.receipts.creation
                if key and kept and kept.key == key.digest:
                    _check_request(key, kept)
                    return Made(session_id, kept.answer, is_replayed=True)
                return Made(session_id, encode(self.show(session_id, first)))
            stored = await open_session()
            answer = encode(self.show(session_id, stored))
            if key:
                kept = KeptAnswer.of(key.digest, key.fingerprint, answer)
                stored = replace(stored, receipts=Receipts(kept))
            match await self._store.create(session_id, stored, place(stored) if place else None):
                case "made":
                    return Made(session_id, answer)
                case "exists":
                    continue  # Another request came first.
                case _ if place:
                    raise already_entered()
                case _:
                    detail = (
                        "This Idempotency-Key made a ranked session that has ended. Send a new key."
                    )
                    raise Refusal.without_field("idempotency_key_reused", detail)

    async def made_with(self, key: Key | None, parent: str) -> StoredSession | None:
        """The session that a create with this key has made, if it is still there."""
        return await self._store.read(await self._new_id(key, parent)) if key else None

    async def _new_id(self, key: Key | None, parent: str) -> str:
        if key is None:
            return random_id()
        return keyed_id(await self._store.secret(), f"{self.game.id} {parent} {key.text}")

    async def read(self, session_id: str) -> StoredSession:
        stored = await self._store.read(session_id)
        if stored is None or stored.run.pack.game != self.game.id:
            raise session_not_found()
        return await self._referee.up_to_date(stored)

    async def tally(self, session_id: str) -> Tally:
        return tally_of(await self.lasting_extras(session_id))

    async def lasting_extras(self, session_id: str) -> Extras:
        """A session's extras. A ranked session's can be read for a while after it has gone."""
        if extras := await self._lasting_extras(session_id):
            return extras
        raise session_not_found()

    async def extras_if_kept(self, session_id: str) -> Extras | None:
        """As `lasting_extras`, but None if it has gone, and even if its rules have changed."""
        try:
            return await self._lasting_extras(session_id)
        except RulesChanged as refusal:
            return refusal.extras if refusal.game == self.game.id else None

    async def _lasting_extras(self, session_id: str) -> Extras | None:
        if stored := await self._store.read(session_id):
            return stored.extras if stored.run.pack.game == self.game.id else None
        kept = await self._store.read_card(session_id)
        # A kept record needs no rules, so it is read whichever version of them it was stored under.
        if isinstance(kept, KeptRecord) and kept.game.partition("@")[0] == self.game.id:
            return kept.extras
        return None

    def show(self, session_id: str, stored: StoredSession) -> SessionDict:
        return views.session(self.game, session_id, stored.run, stored.version)

    async def extras(self, session_id: str) -> Extras:
        """A live session's extras, which can be read even if its rules have changed."""
        try:
            return (await self.read(session_id)).extras
        except RulesChanged as refusal:
            if refusal.game != self.game.id:
                raise session_not_found() from None
            return refusal.extras

    async def delete(self, session_id: str) -> None:
        """The caller has read the session's extras, and so knows that it is this game's."""
        if not await self._store.delete(session_id):
            raise session_not_found()
        self._watchers.end(session_id, "deleted")

    async def preview(
        self,
        session_id: str,
        stored: StoredSession,
        play: Play[AnswerT],
        expected_version: int | None,
    ) -> AnswerT:
        if expected_version is not None:
            self._check_version(session_id, stored, expected_version)
        try:
            turn, *_ = self._play_here(play, stored)
        except _NeedsAWorker:
            turn, *_ = await self._play_elsewhere(play, stored)
        return self._answer(session_id, turn, stored.version)

    async def change(
        self,
        session_id: str,
        play: Play[AnswerT],
        expected_version: int | None = None,
        key: Key | None = None,
        actions: int = 1,
    ) -> Change:
        """Every check comes before the rules are called, since even their time can tell a secret.

        `actions` is how many the turn counts for in a ranked session.
        """
        has_secrets = self.game.has_secrets
        ready: dict[object, _Played[AnswerT]] = {}
        just_read: dict[str, Entry] = {}

        def decide(stored: StoredSession) -> Change:
            if stored.run.pack.game != self.game.id:
                raise session_not_found()
            if key and (receipt := stored.receipts.find(key)):
                _check_request(key, receipt)
                return Change(stored, Appended(()), b"", is_replayed=True)
            if entry := stored.extras.entry:
                if not (current := self._referee.known(entry) or just_read.get(entry.id)):
                    raise _NeedsTheReferee(entry)
                if is_closed(current, time.time()):
                    raise contest_closed(self.show(session_id, stored))
                stored = with_entry(stored, current)
            if expected_version is not None:
                self._check_version(session_id, stored, expected_version)
            if tally := stored.extras.tally:
                self._check_limit(session_id, stored, tally, actions)
            played = (ready and ready.get(_identity(stored))) or self._play_here(play, stored)
            turn, extras, placing = played
            version, receipts = stored.version + turn.changed, stored.receipts
            answer = encode(self._answer(session_id, turn, version))
            edit, addition = turn.edit, None
            if key or receipts.packed:
                changes = len(edit.lines) if isinstance(edit, Appended) else None
                addition = receipts.addition(key, stored.version, stored.run, turn.run, changes)
                receipts = receipts.add(addition) if addition else receipts
            if turn.changed or key or extras.tally:
                stored = StoredSession(turn.run, version, receipts, extras)
            return Change(stored, edit, answer, turn.outcomes, False, placing, addition)

        async def store() -> Change | None:
            while True:
                try:
                    return await self._store.update(session_id, decide, must_count=has_secrets)
                except _NeedsAWorker as slow:
                    ready[_identity(slow.stored)] = await self._play_elsewhere(play, slow.stored)
                except _NeedsTheReferee as unread:
                    just_read[unread.entry.id] = await self._referee.current(unread.entry)

        if has_secrets:
            # No other turn may overtake one that has gone to a worker, and so get it refused.
            async with self._locks.setdefault(session_id, asyncio.Lock()):
                change = await store()
        else:
            change = await store()
        if change is None:
            raise session_not_found()
        self._watchers.announce(session_id, change.stored)
        if key and change.is_replayed:
            answer = await self._first_answer(session_id, change.stored, play, key)
            return replace(change, answer=answer)
        self._metrics.count_outcomes(self.game.id, change.outcomes)
        return change

    async def _first_answer(
        self, session_id: str, stored: StoredSession, play: Play[AnswerT], key: Key
    ) -> bytes:
        """The request is played again from where the run stood, and nothing is stored."""
        receipt = stored.receipts.find(key)
        if isinstance(receipt, KeptAnswer):
            return receipt.answer
        assert receipt
        if receipt.length == ANY_RUN:
            turn = play(self.game, stored.run)
        elif past := stored.receipts.past_of(receipt, stored.run):
            turn = await run_job(self._pool, len(past.actions), _play_from, self.game, past, play)
        else:
            detail = (
                "This request has been played, but so much has been taken back since that its "
                "answer is gone. This answer has the current session."
            )
            raise Refusal("version_conflict", detail, session=self.show(session_id, stored))
        return encode(self._answer(session_id, turn, receipt.version + turn.changed))

    def _play_here(self, play: Play[AnswerT], stored: StoredSession) -> _Played[AnswerT]:
        if self.game.is_built_in:
            return _played(self.game, play, stored.run, stored.extras)
        try:
            with one_turn():
                return _played(self.game, play, stored.run, stored.extras)
        except TooSlow:
            raise _NeedsAWorker(stored) from None

    async def _play_elsewhere(self, play: Play[AnswerT], stored: StoredSession) -> _Played[AnswerT]:
        # A turn that has begun against a secret must not be refused for a full queue.
        weight = 0 if self.game.has_secrets else _SLOW_TURN
        return await self._pool.run(
            _played, self.game, play, stored.run, stored.extras, weight=weight
        )

    def _check_version(self, session_id: str, stored: StoredSession, expected: int) -> None:
        if expected != stored.version:
            raise Refusal(
                "version_conflict",
                f"The session is at version {stored.version}, not {expected}. "
                "This answer has the current session; choose your action again from that.",
                session=self.show(session_id, stored),
            )

    def _check_limit(
        self, session_id: str, stored: StoredSession, tally: Tally, actions: int
    ) -> None:
        left = tally.max_actions - tally.actions
        if actions > left:
            raise Refusal(
                "action_limit_reached",
                f"This ranked session has {left} of its {tally.max_actions} actions left, and the "
                f"request has {actions}. {'Send fewer.' if left else 'Its record is final.'}",
                session=self.show(session_id, stored),
            )

    def _answer(self, session_id: str, turn: Turn[AnswerT], version: int) -> AnswerT:
        return turn.answer(views.session(self.game, session_id, turn.run, version))


def ranked(
    game: AnyGame, levels: Sequence[Level], max_actions: int | None, scorecard: str | None = None
) -> StoredSession:
    """The levels must have been given their pars."""
    # Whoever knew the seed could make the same level in a session that gives hints.
    levels = [*map(without_seed, levels)]
    start = game.start(make_pack(game, levels))
    # Leaving a level may take an action too.
    needed = sum((game.par(level) or 0) + 1 for level in start.pack.levels)
    limit = max_actions or action_limit(DEFAULT_RANKED_ACTIONS, needed)
    return StoredSession(
        start, extras=Extras(start_tally(game, levels, limit, time.time()), scorecard)
    )


def tally_of(extras: Extras) -> Tally:
    if tally := extras.tally:
        return tally
    detail = 'Only a ranked session has a record. Create one with {"ranked": {}}.'
    raise Refusal("not_ranked", detail)


def _check_request(key: Key, receipt: Receipt | KeptAnswer) -> None:
    if receipt.fingerprint != key.fingerprint:
        raise key_reused()


def key_reused() -> Refusal:
    detail = "This Idempotency-Key was used for another request. Send a new key with each."
    return Refusal.without_field("idempotency_key_reused", detail)


def session_not_found() -> Refusal:
    return Refusal(
        "session_not_found",
        "This game has no such session; it may have expired or been deleted. "
        "Create a new one, from a save if you have one.",
    )
