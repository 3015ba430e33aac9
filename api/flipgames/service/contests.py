"""Contests: ranked sessions on the same levels, and their standings."""

import hmac
import time
from datetime import UTC, date, datetime, timedelta
from typing import NamedTuple

from msgspec.json import decode, encode

from flipgames.contract.api_models import api_models
from flipgames.contract.dicts import ContestDict, NewContestDict, OwnStandingDict, StandingDict
from flipgames.contract.requests import ContestGenerate, ContestRequest, EntryRequest
from flipgames.engine.contests import Contest, Entry, Standing, is_closed, standing_of
from flipgames.engine.game import AnyGame, Level, Run
from flipgames.engine.levels import SEEDS
from flipgames.engine.saves import Save
from flipgames.engine.value import replace
from flipgames.errors.refusal import Fault, Refusal
from flipgames.service.ids import entry_id, keyed_id
from flipgames.service.levels import Levels, with_a_seed
from flipgames.service.permissions import Caller, until_the_close
from flipgames.service.rebuilds import Rebuilds
from flipgames.service.scorecards import card_id_for, make_once
from flipgames.service.sessions import Made, Sessions, contest_closed, ranked, tally_of
from flipgames.service.views import timestamp
from flipgames.stores.base import Extras, Record, Scorecard, Store, random_id
from flipgames.stores.receipts import Key

_LATEST = datetime(9000, 1, 1, tzinfo=UTC).timestamp()


class Found(NamedTuple):
    id: str
    card_id: str
    card: Scorecard
    contest: Contest


class Contests:
    """The contests of one game. Each is stored as a scorecard whose id starts with the game's."""

    def __init__(
        self, sessions: Sessions, levels: Levels, store: Store, rebuilds: Rebuilds, ttl: float
    ) -> None:
        self._game: AnyGame = sessions.game
        self._sessions = sessions
        self._levels = levels
        self._store = store
        self._rebuilds = rebuilds
        self._ttl = ttl

    async def create(self, request: ContestRequest[Level], key: Key | None) -> Made:
        contest_id = await card_id_for(self._store, f"contest\0{self._game.id}", key)

        async def make(fingerprint: str | None) -> tuple[Scorecard, list[Record]]:
            if request.closes_at and not time.time() < request.closes_at.timestamp() < _LATEST:
                detail = "closes_at must be in the future, and before the year 9000."
                raise Refusal("invalid_request", detail, [Fault(("closes_at",), detail)])
            return replace(await self._card_of(request), fingerprint=fingerprint), []

        _, is_replayed = await make_once(self._store, self._card_id(contest_id), make, key)
        return Made(contest_id, encode(NewContestDict(id=contest_id)), is_replayed)

    async def find(self, contest_id: str) -> Found:
        """A day's contest is stored when it is first asked for."""
        today = datetime.fromtimestamp(time.time(), UTC).date()
        contest_id = str(today) if contest_id == "today" else contest_id
        card_id = self._card_id(contest_id)
        while not (results := await self._store.read_scorecard(card_id)):
            day = _day_named(contest_id)
            # An older day's standings have expired, and empty ones would be untrue.
            is_kept = day and day <= today and _end_of(day).timestamp() + self._ttl > time.time()
            if not (day and is_kept and self._game.generator):
                raise Refusal("contest_not_found", self._why_not(contest_id))
            await self._store.create_scorecard(card_id, await self._card_of_day(day), [])
        assert results.scorecard.contest
        return Found(contest_id, card_id, results.scorecard, results.scorecard.contest)

    async def enter(self, found: Found, request: EntryRequest, key: Key | None) -> Made:
        who = f"player {request.player}" if request.player else key and f"key {key.text}"
        scope = f"entry\0{found.card_id} {who}"
        wish = keyed_id(await self._store.secret(), scope) if who else random_id()
        session_id = await self._store.standings.session_id_for(found.card_id, wish)

        async def open_record() -> Record:
            contest, now = found.contest, time.time()
            if is_closed(contest, now):
                raise contest_closed()
            name = request.name or None
            entry = Entry(found.card_id, entry_id(session_id), name, contest.closes_at)
            extras = Extras(replace(contest.tally, started_at=now), entry=entry)
            return Record(self._start(found), extras=extras)

        return await self._sessions.create_as(session_id, open_record, key, may_exist=bool(who))

    async def show(self, found: Found, cursor: str, limit: int, caller: Caller) -> ContestDict:
        contest = found.contest
        page = await self._store.standings.page(found.card_id, cursor, limit + 1)
        closed = is_closed(contest, time.time())
        # Levels that were made for other rules may not fit the contract.
        shows_levels = closed and found.card.game == self._rebuilds.stored_name(self._game.id)
        standings = enumerate(page.standings[:limit], page.ahead + 1)
        return {
            "id": found.id,
            "name": found.card.name,
            "max_actions": contest.tally.max_actions,
            "open": contest.is_open or not caller.settings.api_key,
            "closes_at": timestamp(contest.closes_at) if contest.closes_at else None,
            "closed": closed,
            "levels": decode(contest.levels) if shows_levels else None,
            "seed": contest.seed if closed else None,
            "total": page.total,
            "standings": [_shown(standing, rank) for rank, standing in standings],
            "next_cursor": page.standings[limit].place if page.standings[limit:] else None,
        }

    async def standing(self, session_id: str) -> OwnStandingDict:
        """The session's record says which place its standing has, so that needs no search."""
        tried = None
        while entry := (extras := await self._sessions.lasting_extras(session_id)).entry:
            own = standing_of(entry, tally_of(extras))
            page = await self._store.standings.page(entry.contest, own.place, 1)
            if own in page.standings:
                shown, contest_id = _shown(own, page.ahead + 1), entry.contest.partition(".")[2]
                return {**shown, "contest_id": contest_id, "total": page.total}
            if own == tried:
                raise _entry_not_found()
            tried = own  # A move may have come between the two reads.
        raise Refusal("entry_not_found", "This session is not an entry in a contest.")

    async def save_of(self, found: Found, entry: str) -> Save[Level]:
        """The entry's run, as it was when it last cleared a level."""
        if not is_closed(found.contest, time.time()):
            raise until_the_close("An entry's replay is not shown")
        if not (stored := await self._store.standings.save(found.card_id, entry)):
            raise _entry_not_found()
        levels = decode(self._start(found).pack.source)
        return api_models(self._game).save.model_validate({**decode(stored), "levels": levels})

    async def remove(self, found: Found, entry: str) -> None:
        if not await self._store.standings.remove(found.card_id, entry):
            raise _entry_not_found()

    def _card_id(self, contest_id: str) -> str:
        return f"{self._game.id}.{contest_id}"

    def _start(self, found: Found) -> Run:
        start = self._rebuilds.start(found.card.game, found.contest.levels.encode())
        assert start
        return start

    async def _card_of(self, request: ContestRequest[Level], weight: float = 1) -> Scorecard:
        generate, closes_at = request.generate and with_a_seed(request.generate), request.closes_at
        levels = await self._levels.to_score(request.suite, request.levels, generate, weight)
        first = ranked(self._game, levels, request.max_actions)
        contest = Contest(
            levels=first.run.pack.source.decode(),
            tally=tally_of(first.extras),
            closes_at=closes_at.timestamp() if closes_at else None,
            is_open=bool(request.open),
            seed=generate.seed if generate else None,
        )
        game = self._rebuilds.stored_name(self._game.id)
        return Scorecard(game, (), request.name, contest=contest)

    async def _card_of_day(self, day: date) -> Scorecard:
        words = f"daily\0{self._game.id} {day}".encode()
        seed = int.from_bytes(hmac.digest(await self._store.secret(), words, "sha256")) % SEEDS
        request: ContestRequest[Level] = ContestRequest.model_construct(
            generate=ContestGenerate(seed=seed), closes_at=_end_of(day)
        )
        # All who ask for a day share one search, so a full queue need not refuse it.
        return await self._card_of(request, weight=0)

    def _why_not(self, contest_id: str) -> str:
        if not _day_named(contest_id):
            return "This game has no such contest; it may have expired."
        if not self._game.generator:
            return f"{self._game.title} has no generator, so it has no daily contest."
        return f"The contest of {contest_id} has expired or has not begun. Days go by UTC."


def _day_named(contest_id: str) -> date | None:
    try:
        day = date.fromisoformat(contest_id)
    except ValueError:
        return None
    return day if str(day) == contest_id else None


def _end_of(day: date) -> datetime:
    return datetime(day.year, day.month, day.day, tzinfo=UTC) + timedelta(days=1)


def _shown(standing: Standing, rank: int) -> StandingDict:
    return {
        "rank": rank,
        "entry_id": standing.id,
        "name": standing.name,
        "score": standing.score,
        "actions": standing.actions,
        "seconds": standing.seconds,
    }


def _entry_not_found() -> Refusal:
    detail = "The contest has no such entry. It may have been removed, or have expired."
    return Refusal("entry_not_found", detail)
