"""Finding, making, changing and removing contests."""

import asyncio
import hmac
import time
from bisect import bisect_left
from collections.abc import Callable, Hashable, Sequence
from datetime import UTC, date, datetime
from functools import lru_cache
from hashlib import sha256
from typing import NamedTuple

from msgspec.json import encode

from flipgames.contract.dicts import NewContestDict
from flipgames.contract.requests import ContestGenerate, ContestRequest
from flipgames.engine.contests import Contest, is_closed
from flipgames.engine.game import AnyGame, Level
from flipgames.engine.levels import SEEDS, levels_of
from flipgames.engine.tally import without_names
from flipgames.engine.value import replace
from flipgames.errors.refusal import Fault, Refusal
from flipgames.service.days import DAY, GRACE_SECONDS, Calendar, day_named
from flipgames.service.levels import Levels, with_a_seed
from flipgames.service.rebuilds import Rebuilds
from flipgames.service.referee import Referee
from flipgames.service.scorecards import card_id_for, make_once
from flipgames.service.sessions import Made, ranked, tally_of
from flipgames.service.settings import Settings
from flipgames.stores.base import Store, StoredSession, random_id
from flipgames.stores.receipts import Key
from flipgames.stores.standings import seconds_to_close

MAX_CONTESTS = 1_000
"""In a game that has this many, only the operator can add one."""
_LATEST = datetime(9000, 1, 1, tzinfo=UTC).timestamp()
_SOURCES = {"suite", "levels", "generate", "max_actions"}
_HELD_AT_ONCE = 100


class Found(NamedTuple):
    id: str
    card_id: str
    contest: Contest

    @property
    def day(self) -> date | None:
        return day_named(self.id)


class Contests:
    """The contests of one game. Each is stored as a card whose id starts with the game's."""

    def __init__(
        self,
        game: AnyGame,
        levels: Levels,
        store: Store,
        rebuilds: Rebuilds,
        referee: Referee,
        settings: Settings,
    ) -> None:
        self._game = game
        self._levels = levels
        self._store = store
        self._stored_name = rebuilds.stored_name(game.id)
        self._referee = referee
        self._settings = settings
        self._calendar = Calendar(settings.day_zone)

    async def stored(self, contest_id: str) -> Found | None:
        """The contest with this id, even if it is marked as removed."""
        contest = await self._store.read_card(card_id := f"{self._game.id}.{contest_id}")
        return Found(contest_id, card_id, contest) if isinstance(contest, Contest) else None

    async def ids(self) -> list[str]:
        return [one.partition(".")[2] for one in await self._store.contest_ids(self._game.id)]

    async def page(self, cursor: str, limit: int) -> tuple[list[Found], str | None]:
        """Some contests in the order of their ids, and the id that starts the next page."""
        ids = await self.ids()
        ids = ids[bisect_left(ids, cursor) :]
        found = [await self.stored(one) for one in ids[:limit]]
        next_id = ids[limit] if len(ids) > limit else None
        return [one for one in found if one and not one.contest.is_removed], next_id

    async def find(self, contest_id: str) -> Found:
        """A day's contest is stored when it is first asked for."""
        is_today = contest_id == "today"
        contest_id, found = await self._resolve(contest_id)
        while not found:
            day = day_named(contest_id)
            if not (day and self._game.generator and (is_today or await self._can_be_made(day))):
                raise self._not_found(contest_id)
            await self._store.create_card(f"{self._game.id}.{day}", await self._of_the_day(day))
            found = await self.stored(contest_id)
        if found.contest.is_removed:
            raise Refusal("contest_not_found", "This contest has been removed.")
        return found

    async def has_begun(self, day: date) -> bool:
        return day <= self._calendar.today() or str(day) <= (await self._resolve("today"))[0]

    async def _resolve(self, contest_id: str) -> tuple[str, Found | None]:
        """The id that `today` stands for, and its contest if that is stored.

        A stored day keeps its midnight even if the zone changes, so today is the first that has
        not ended.
        """
        if contest_id != "today":
            return contest_id, await self.stored(contest_id)
        day = self._calendar.today()
        while (found := await self.stored(str(day))) and has_passed(midnight_of(found)):
            day += DAY
        return str(day), found

    async def _can_be_made(self, day: date) -> bool:
        # An older day's standings have expired, and empty ones would be untrue.
        is_kept = self._calendar.end_of(day) + self._settings.scorecard_ttl > time.time()
        return is_kept and await self.has_begun(day)

    async def create(
        self, request: ContestRequest[Level], key: Key | None, is_operator: bool
    ) -> Made:
        contest_id = await card_id_for(self._store, f"contest\0{self._game.id}", key)

        async def make(fingerprint: str | None) -> tuple[Contest, list[StoredSession]]:
            if not is_operator and len(await self.ids()) >= MAX_CONTESTS:
                detail = f"This game has {MAX_CONTESTS:,} contests, which is the most. Try later."
                raise Refusal("server_full", detail)
            terms = self._terms(request, None)
            contest = terms(await self._with_levels(request))
            return replace(contest, fingerprint=fingerprint, is_reserved=is_operator), []

        _, is_replayed = await make_once(self._store, f"{self._game.id}.{contest_id}", make, key)
        return Made(contest_id, encode(NewContestDict(id=contest_id)), is_replayed)

    async def put(self, contest_id: str, request: ContestRequest[Level]) -> Found:
        """The entries stay only if the levels, but for their names, and the limit on actions do."""
        contest_id, old = await self._resolve(contest_id)
        card_id = f"{self._game.id}.{contest_id}"
        terms = self._terms(request, day_named(contest_id))
        sources = sha256(request.model_dump_json(include=_SOURCES).encode()).hexdigest()
        kept = old.contest if old and not old.contest.is_removed else None
        if kept and is_closed(kept, time.time()):
            raise _stays_closed()
        # A repeated request must not pick another secret seed.
        is_repeated = kept and (kept.fingerprint, kept.game) == (sources, self._stored_name)
        made = kept if kept and is_repeated else await self._with_levels(request)
        new = replace(terms(made), fingerprint=sources, is_reserved=True, edition=random_id())
        if old and kept and _what_is_played(kept) == _what_is_played(new):
            return await self._change(old, lambda _: replace(new, edition=kept.edition))
        if old:
            await self._empty(old)
        # Another request may make or delete the card between the two calls.
        while not await self._store.change_contest(card_id, lambda _: new):
            if await self._store.create_card(card_id, new):
                break
        await self._referee.announce(card_id)
        return Found(contest_id, card_id, new)

    async def close_at(self, found: Found, moment: datetime) -> Found:
        """A moment that has passed means now, since moves until now have counted."""
        closes_at = max(moment.timestamp(), time.time() - 0.001)
        _check_close(closes_at, may_have_passed=True)

        def close(contest: Contest) -> Contest:
            if has_passed(closes_at) and is_closed(contest, time.time()):
                return contest
            if is_closed(contest, time.time()):
                raise _stays_closed()
            return replace(contest, closes_at=closes_at, midnight=midnight_of(found))

        return await self._change(found, close)

    async def remove(self, contest_id: str) -> None:
        # One that is only marked as removed may be left from a removal that was cut short.
        found = (await self._resolve(contest_id))[1] or await self.find(contest_id)
        await self._empty(found)
        # A day that has begun would be made again, so its card stays to say that it is removed.
        if not (found.day and await self.has_begun(found.day)):
            await self._store.delete_card(found.card_id)
            await self._referee.announce(found.card_id)

    async def _change(self, found: Found, edit: Callable[[Contest], Contest]) -> Found:
        if not (contest := await self._store.change_contest(found.card_id, edit)):
            raise self._not_found(found.id)
        await self._referee.announce(found.card_id)
        if contest.closes_at != found.contest.closes_at:
            await self._hold_sessions(found, self.seconds_to_hold(contest))
        return found._replace(contest=contest)

    async def _empty(self, found: Found) -> None:
        await self._store.change_contest(found.card_id, lambda old: replace(old, is_removed=True))
        await self._referee.announce(found.card_id)
        await self._hold_sessions(found, 0)
        await self._store.standings.clear(found.card_id)

    def seconds_to_hold(self, contest: Contest) -> float:
        """How long a player's session must be kept, however idle it is, for them to go on."""
        if contest.closes_at is None:
            return self._settings.scorecard_ttl
        return seconds_to_close(contest)

    async def _hold_sessions(self, found: Found, seconds: float) -> None:
        """Keep its players' sessions for this long, in place of any earlier hold."""
        if max(seconds, self.seconds_to_hold(found.contest)) <= self._settings.session_ttl:
            return
        place = ""
        while rows := (await self._store.standings.page(found.card_id, place, _HELD_AT_ONCE)).rows:
            held = (row.entrant.session_id for row in rows if row.entrant.player)
            await asyncio.gather(*(self._store.hold(one, seconds) for one in held if one))
            await asyncio.sleep(0)  # The memory store never waits, so others get their turn here.
            place = f"{rows[-1].standing.place}~"

    async def refuse_to_solve(self, levels: Callable[[], Sequence[Level]]) -> None:
        """While a day is running, a solution of its level or of a twin would be a perfect score.

        In a game with secrets nobody has the level to send, and a refusal would confirm a guess.
        """
        if self._game.has_secrets:
            return
        today = self._calendar.today()
        for found in [await self.stored(str(day)) for day in (today - DAY, today, today + DAY)]:
            if not (found and found.day and found.contest.game == self._stored_name):
                continue
            is_over = found.contest.is_removed or is_closed(found.contest, time.time())
            if is_over or not await self.has_begun(found.day):
                continue
            daily = _likenesses(self._game, found.contest.levels)
            if daily.intersection(map(self._game.likeness, levels())):
                detail = (
                    "This is the puzzle of the day, so it is not solved here until that closes."
                )
                raise Refusal("hints_disabled", detail)

    def _terms(
        self, request: ContestRequest[Level], day: date | None
    ) -> Callable[[Contest], Contest]:
        """Check the request's times before any search, and give a function that applies them."""
        midnight = self._calendar.end_of(day) if day else None
        closes_at = midnight + GRACE_SECONDS if midnight else None
        if request.closes_at:
            closes_at = request.closes_at.timestamp()
        elif has_passed(closes_at):
            raise Refusal("contest_closed", "This day is over, so its levels cannot be set.")
        opens_at = request.opens_at.timestamp() if request.opens_at else None
        if closes_at is not None:
            _check_close(closes_at)
        if opens_at is not None and not 0 < opens_at < (closes_at or _LATEST):
            detail = "opens_at must be after 1970, and before the close."
            raise Refusal("invalid_request", detail, [Fault(("opens_at",), detail)])
        return lambda contest: replace(
            contest,
            name=request.name,
            is_open=bool(request.open),
            opens_at=opens_at,
            midnight=midnight,
            closes_at=closes_at,
        )

    async def _with_levels(self, request: ContestRequest[Level], weight: float = 1) -> Contest:
        generate = request.generate and with_a_seed(request.generate)
        levels = await self._levels.to_score(request.suite, request.levels, generate, weight)
        first = ranked(self._game, levels, request.max_actions)
        return Contest(
            levels=first.run.pack.source.decode(),
            tally=tally_of(first.extras),
            seed=generate.seed if generate else None,
            game=self._stored_name,
        )

    async def _of_the_day(self, day: date) -> Contest:
        words = f"daily\0{self._game.id} {day}".encode()
        seed = int.from_bytes(hmac.digest(await self._store.secret(), words, "sha256")) % SEEDS
        request: ContestRequest[Level] = ContestRequest.model_construct(
            generate=ContestGenerate(seed=seed)
        )
        # All who ask for a day share one search, so a full queue need not refuse it.
        contest, midnight = await self._with_levels(request, weight=0), self._calendar.end_of(day)
        return replace(
            contest, midnight=midnight, closes_at=midnight + GRACE_SECONDS, is_reserved=True
        )

    def _not_found(self, contest_id: str) -> Refusal:
        zone = self._calendar.name
        detail = f"The contest of {contest_id} has expired or has not begun. Days go by {zone}."
        if not day_named(contest_id):
            detail = "This game has no such contest; it may have expired."
        elif not self._game.generator:
            detail = f"{self._game.title} has no generator, so it has no daily contest."
        return Refusal("contest_not_found", detail)


def midnight_of(found: Found) -> float | None:
    """In stored format 5, a day closed at its midnight."""
    return found.contest.midnight or (found.contest.closes_at if found.day else None)


def has_passed(moment: float | None) -> bool:
    return moment is not None and time.time() >= moment


def _check_close(moment: float, may_have_passed: bool = False) -> None:
    if moment >= _LATEST or (has_passed(moment) and not may_have_passed):
        detail = "closes_at must be in the future, and before the year 9000."
        raise Refusal("invalid_request", detail, [Fault(("closes_at",), detail)])


def _stays_closed() -> Refusal:
    detail = "This contest has closed, so its standings are final. To use its id, remove it first."
    return Refusal("contest_closed", detail)


def _what_is_played(contest: Contest) -> object:
    return contest.game, without_names(contest.levels), contest.tally.max_actions


@lru_cache(32)
def _likenesses(game: AnyGame, levels: str) -> set[Hashable]:
    return {*map(game.likeness, levels_of(game, levels))}
