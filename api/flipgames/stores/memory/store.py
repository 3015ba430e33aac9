"""The memory store. No method that writes awaits, so each is atomic."""

import asyncio
import secrets
from collections import defaultdict
from collections.abc import AsyncIterator, Callable, Mapping, Sequence

from msgspec import Struct

from flipgames.engine.contests import Contest
from flipgames.engine.value import replace
from flipgames.stores.base import (
    Card,
    Change,
    Creation,
    Decide,
    Extras,
    KeptRecord,
    Scorecard,
    Store,
    StoredSession,
    scorecard_to_update,
)
from flipgames.stores.memory.expiring import Expiring, T
from flipgames.stores.memory.standings import MemoryStandings
from flipgames.stores.room import (
    SHARE_FOR_NEW_SESSIONS,
    full,
    full_of_results,
    most_cards,
    most_sessions,
    share_for_results,
)
from flipgames.stores.standings import Placing, seconds_to_close
from flipgames.stores.usage import (
    MemoryUsage,
    most_left_by,
    size_left_on_scorecard,
    size_of_card,
    size_of_kept_record,
    size_of_standing,
)

# A sweep takes only a few sessions at a time, so that it holds up no request for long.
_MAX_SWEPT_AT_ONCE = 50
_ROOM_FOR_A_MOVE = 2048
_LOOKED_THROUGH_AT_ONCE = 5_000


class _Kept(Struct, gc=False):
    card: Card
    size: int


class MemoryStore(Store):
    standings: MemoryStandings

    def __init__(
        self,
        ttl: float,
        scorecard_ttl: float,
        max_sessions: int,
        budget: int,
        clock: Callable[[], float],
    ) -> None:
        self._max_sessions = max_sessions
        self._budget = budget
        self._ttl = ttl
        self._usage = MemoryUsage()
        self._results = 0
        """The bytes of what outlives sessions, with what the ranked ones in play will leave."""
        self._contests: defaultdict[str, set[str]] = defaultdict(set)
        self.standings = MemoryStandings(self._grow_results)
        self._sessions = Expiring(ttl, clock, self._on_session_dropped)
        self._cards = Expiring(scorecard_ttl, clock, self._on_card_dropped)
        self._secret = secrets.token_bytes(32)

    async def open(self) -> None:
        pass

    async def close(self) -> None:
        pass

    async def create(
        self, session_id: str, stored: StoredSession, placing: Placing | None = None
    ) -> Creation:
        if self._sessions.find(session_id, renew=True):
            return "exists"
        if (
            placing
            and self._cards.find(placing.entry.contest)
            and self.standings.has_entered(placing)
        ):
            return "entered"
        if self._cards.find(session_id):
            return "ended"
        size = size_of_standing(placing.save, placing.entrant) if placing and placing.entrant else 0
        if stored.extras.tally:
            is_reserved = bool(placing and placing.is_reserved)
            self._make_room_for_results(size + most_left_by(stored), is_reserved)
        self._add({session_id: stored}, size, most_sessions(self._max_sessions, placing))
        if placing:
            self._place(placing)
        return "made"

    async def hold(self, session_id: str, seconds: float) -> None:
        self._sessions.restart(session_id, max(0, seconds - self._ttl))

    async def sessions_of(self, player: str) -> Mapping[str, Extras]:
        # Sessions come first, since one that ends meanwhile is then found among the cards.
        found = {
            id: stored.extras
            async for id, stored in _each(self._sessions)
            if stored.extras.player == player
        }
        async for id, kept in _each(self._cards):
            if isinstance(kept.card, KeptRecord) and kept.card.extras.player == player:
                found[id] = kept.card.extras
        return found

    async def create_card(
        self, card_id: str, card: Scorecard | Contest, sessions: Sequence[StoredSession] = ()
    ) -> bool:
        if self._cards.find(card_id):
            return False
        size, is_contest = size_of_card(card), isinstance(card, Contest)
        is_reserved = isinstance(card, Contest) and card.is_reserved
        self._make_room_for_results(size + sum(map(most_left_by, sessions)), is_reserved)
        ids = card.sessions if isinstance(card, Scorecard) else ()
        self._add(dict(zip(ids, sessions, strict=True)), size, self._max_sessions)
        self._grow_results(size)
        delay = seconds_to_close(card) if isinstance(card, Contest) else 0
        self._cards.add(card_id, _Kept(card, size), delay)
        if is_contest:
            self._contests[card_id.partition(".")[0]].add(card_id)
        return True

    async def read_card(self, card_id: str) -> Card | None:
        found = self._cards.find(card_id)
        return found.value.card if found else None

    async def delete_card(self, card_id: str) -> None:
        if self._cards.find(card_id):
            self._cards.drop(card_id)

    async def change_contest(
        self, card_id: str, edit: Callable[[Contest], Contest]
    ) -> Contest | None:
        found = self._cards.find(card_id)
        if not (found and isinstance(found.value.card, Contest)):
            return None
        contest = edit(found.value.card)
        self._grow_results((size := size_of_card(contest)) - found.value.size)
        found.value = _Kept(contest, size)
        self._cards.restart(card_id, seconds_to_close(contest))
        return contest

    async def contest_ids(self, game_id: str) -> list[str]:
        return sorted(self._contests[game_id])

    async def read(self, session_id: str) -> StoredSession | None:
        timed = self._sessions.find(session_id, renew=True)
        return timed.value if timed else None

    async def update(
        self, session_id: str, decide: Decide, must_count: bool = False
    ) -> Change | None:
        timed = self._sessions.find(session_id, renew=True)
        if timed is None:
            return None
        if must_count:
            self._make_room_for_a_move()
        change = decide(timed.value)
        self._usage.replace(timed.value, change.stored)
        while self._usage.total > self._budget and not must_count:
            if not self._drop_expired():
                self._usage.replace(change.stored, timed.value)
                raise full()
        if scorecard_id := scorecard_to_update(timed.value, change.stored):
            self._update_card(scorecard_id, session_id, change.stored.extras)
        if change.placing:
            self._place(change.placing)
        timed.value = change.stored
        return change

    async def delete(self, session_id: str) -> bool:
        if self._sessions.find(session_id) is None:
            return False
        self._sessions.drop(session_id)
        return True

    async def was_deleted(self, session_id: str) -> bool:
        return False

    def follow(self, session_id: str) -> None:
        pass

    def unfollow(self, session_id: str) -> None:
        pass

    async def wait_for_news(self) -> None:
        await asyncio.Future()  # No other process can change anything here.

    async def changed_elsewhere(self, stamps: Mapping[str, bytes]) -> list[str]:
        return []

    async def sweep(self) -> bool:
        return all(self._drop_expired() for _ in range(_MAX_SWEPT_AT_ONCE))

    async def count(self) -> int:
        return len(self._sessions)

    async def secret(self) -> bytes:
        return self._secret

    async def check_writable(self) -> None:
        self._make_room_for_a_move()

    def _make_room_for_a_move(self) -> None:
        while self._usage.total > self._budget - _ROOM_FOR_A_MOVE:
            if not self._drop_expired():
                raise full()

    def _make_room_for_results(self, size: int, is_reserved: bool) -> None:
        most = most_cards(self._max_sessions, is_reserved)
        room = self._budget * share_for_results(is_reserved)
        while len(self._cards) >= most or self._results + size > room:
            if not self._drop_expired():
                raise full_of_results()

    def _grow_results(self, size: int) -> None:
        self._usage.total += size
        self._results += size

    def _on_session_dropped(self, session_id: str, stored: StoredSession) -> None:
        self._usage.remove(stored)
        self._results -= most_left_by(stored)
        if stored.extras.tally:
            kept = _Kept(
                KeptRecord(stored.run.pack.game, stored.extras), size_of_kept_record(stored)
            )
            self._cards.add(session_id, kept)
            self._grow_results(kept.size)
        if stored.extras.scorecard and (found := self._cards.find(stored.extras.scorecard)):
            found.value.size += (left := size_left_on_scorecard(stored))
            self._grow_results(left)

    def _on_card_dropped(self, card_id: str, kept: _Kept) -> None:
        self._grow_results(-kept.size)
        if isinstance(kept.card, Contest):
            self._contests[card_id.partition(".")[0]].remove(card_id)
            self.standings.drop(card_id)

    def _place(self, placing: Placing) -> None:
        if self._cards.find(placing.entry.contest) and self.standings.put(placing):
            self._cards.find(placing.entry.contest, renew=True)

    def _update_card(self, card_id: str, session_id: str, extras: Extras) -> None:
        found = self._cards.find(card_id)
        if (
            found
            and isinstance(card := found.value.card, Scorecard)
            and session_id in card.sessions
        ):
            episodes = [*card.episodes]
            episodes[card.sessions.index(session_id)] = extras
            found.value.card = replace(card, episodes=episodes)
            self._cards.find(card_id, renew=True)

    def _add(self, sessions: Mapping[str, StoredSession], spare_bytes: int, most: int) -> None:
        """Add all of these sessions, or none."""
        for stored in sessions.values():
            self._usage.add(stored)
        while (
            len(self._sessions) + len(sessions) > most
            or self._usage.total + spare_bytes > self._budget * SHARE_FOR_NEW_SESSIONS
        ):
            if not self._drop_expired():
                for stored in sessions.values():
                    self._usage.remove(stored)
                raise full()
        for session_id, stored in sessions.items():
            self._sessions.add(session_id, stored)
            self._results += most_left_by(stored)

    def _drop_expired(self) -> bool:
        return self._sessions.drop_expired() or self._cards.drop_expired()


async def _each(table: Expiring[T]) -> AsyncIterator[tuple[str, T]]:
    """Each id and value, with pauses in which other requests get their turns."""
    for part in table.parts():
        for number, id in enumerate([*part]):
            if number % _LOOKED_THROUGH_AT_ONCE == 0:
                await asyncio.sleep(0)
            if timed := part.get(id) or table.find(id):
                yield id, timed.value
