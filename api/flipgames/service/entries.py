"""Entering a contest, and reading and changing its entries."""

import asyncio
import time

from msgspec import convert
from msgspec.json import decode

from flipgames.contract.api_models import api_models
from flipgames.contract.dicts import (
    ContestDict,
    ContestSummaryDict,
    OwnStandingDict,
    PlayerEntriesDict,
    StandingDict,
)
from flipgames.engine.contests import Entrant, Entry, EntryStatus, is_closed
from flipgames.engine.fields import Json, visible
from flipgames.engine.game import Level, Run
from flipgames.engine.saves import Save
from flipgames.engine.tally import Tally
from flipgames.engine.value import replace
from flipgames.errors.refusal import Refusal
from flipgames.service.contests import Contests, Found, has_passed, midnight_of
from flipgames.service.days import DAY
from flipgames.service.ids import entry_id, keyed_id
from flipgames.service.policy import Caller, until_the_close
from flipgames.service.rebuilds import Rebuilds
from flipgames.service.referee import Referee, contest_closed, placing_of
from flipgames.service.sessions import Made, Sessions, tally_of
from flipgames.service.views import timestamp
from flipgames.stores.base import Appended, Change, Extras, Store, StoredSession, random_id
from flipgames.stores.receipts import Key
from flipgames.stores.standings import Placing, Row


class Entries:
    """The entries of one game's contests."""

    def __init__(
        self,
        contests: Contests,
        sessions: Sessions,
        store: Store,
        rebuilds: Rebuilds,
        referee: Referee,
    ) -> None:
        self._game = sessions.game
        self._contests = contests
        self._sessions = sessions
        self._store = store
        self._standings = store.standings
        self._rebuilds = rebuilds
        self._referee = referee

    async def enter(
        self, found: Found, name: str | None, player: str | None, key: Key | None
    ) -> Made:
        who = f"player {player}" if player else f"key {key.text}" if key else None
        contest, session_id = found.contest, await self._session_id(found, who)
        # A player's entry has the same id in every edition, so it can be found from the player.
        id = entry_id(await self._id_for(found.card_id, who) if who else session_id)
        entry = Entry(found.card_id, id, None, contest.closes_at, contest.edition)

        is_new = False

        async def open_session() -> StoredSession:
            nonlocal is_new
            is_new = True
            await self._check_takes_entries(found)
            tally = replace(contest.tally, started_at=time.time())
            return StoredSession(
                self._start(found), extras=Extras(tally, entry=entry, player=player)
            )

        def place(stored: StoredSession) -> Placing:
            tally = tally_of(stored.extras)
            return replace(
                placing_of(self._game, entry, tally, stored.run),
                entrant=Entrant(visible(name), player, session_id, tally.started_at),
                is_reserved=contest.is_reserved or bool(found.day),
            )

        made = await self._sessions.create_as(session_id, open_session, key, bool(who), place)
        if (await self._referee.current(entry)).closes_at == 0:
            # The contest was replaced meanwhile, and its standings may have been cleared already.
            await self._standings.remove(found.card_id, entry.id, bars_return=False)
            raise Refusal("server_busy", "This contest is being replaced. Try again shortly.")
        if player and not is_new:
            await self._name_the_player(entry, player, session_id)
        if player and not is_closed(contest, time.time()):
            await self._store.hold(session_id, self._contests.seconds_to_hold(contest))
        return made

    async def _name_the_player(self, entry: Entry, player: str, session_id: str) -> None:
        """Stored format 5 does not say whose an entry is, until its player enters again."""

        def owned(stored: StoredSession) -> Change:
            extras = replace(stored.extras, player=player)
            return Change(replace(stored, extras=extras), Appended(()), b"")

        placed = await self._standings.find(entry.contest, entry.id)
        if placed and not placed[0].entrant.player:
            await self._store.update(session_id, owned)
            entrant = replace(placed[0].entrant, player=player, session_id=session_id)
            await self._standings.set_entrant(entry.contest, entry.id, entrant)

    async def retried(self, today: Found, player: str | None, key: Key) -> Found:
        """The day that this key first entered, which is the one before if midnight came between."""
        assert today.day
        if yesterday := await self._contests.stored(str(today.day - DAY)):
            who = f"player {player}" if player else f"key {key.text}"
            first = await self._store.read(await self._session_id(yesterday, who))
            if first and (kept := first.receipts.creation) and kept.key == key.digest:
                return yesterday
        return today

    async def _session_id(self, found: Found, who: str | None) -> str:
        if not who:
            return await self._standings.session_id_for(found.card_id, random_id())
        return await self._id_for(found.card_id, who, found.contest.edition)

    async def _id_for(self, card_id: str, who: str, edition: str = "") -> str:
        """The same player always arrives at the same session, so no list of players is needed."""
        derived = keyed_id(await self._store.secret(), f"entry\0{edition}{card_id} {who}")
        return await self._standings.session_id_for(card_id, derived)

    async def _check_takes_entries(self, found: Found) -> None:
        contest = found.contest
        if is_closed(contest, time.time()):
            raise contest_closed()
        if has_passed(midnight_of(found)):
            raise Refusal("contest_closed", "This day has ended, so it takes no more entries.")
        if contest.opens_at and not has_passed(contest.opens_at):
            raise Refusal(
                "contest_not_open", f"This contest opens at {timestamp(contest.opens_at)}."
            )
        if found.day and not contest.opens_at and not await self._contests.has_begun(found.day):
            raise Refusal("contest_not_open", "This day has not begun.")

    async def summary(self, found: Found, caller: Caller) -> ContestSummaryDict:
        return _summary(found, caller, (await self._standings.page(found.card_id, "", 0)).total)

    async def show(self, found: Found, cursor: str, limit: int, caller: Caller) -> ContestDict:
        contest = found.contest
        page = await self._standings.page(found.card_id, cursor, limit + 1)
        summary = _summary(found, caller, page.total)
        # Levels that were made for other rules may not fit the contract.
        has_these_rules = contest.game == self._rebuilds.stored_name(self._game.id)
        shows_levels = summary["closed"] and has_these_rules
        rows = enumerate(page.rows[:limit], page.ahead + 1)
        return {
            **summary,
            "levels": decode(contest.levels) if shows_levels else None,
            "seed": contest.seed if summary["closed"] else None,
            "standings": [_shown(row, rank, contest.tally, caller) for rank, row in rows],
            "next_cursor": page.rows[limit].standing.place if page.rows[limit:] else None,
        }

    async def of_session(self, session_id: str, caller: Caller) -> OwnStandingDict:
        extras = await self._sessions.lasting_extras(session_id)
        if not (entry := extras.entry):
            raise Refusal("entry_not_found", "This session is not an entry in a contest.")
        own = await self._own_standing(entry.contest, entry.id, tally_of(extras), caller)
        if not own or own[0].session_id not in (None, session_id):
            raise _entry_not_found()
        return own[1]

    async def of_player(
        self, player: str, cursor: str, limit: int, caller: Caller
    ) -> PlayerEntriesDict:
        # An entry's cursor sorts as the time at which it was made.
        by_cursor = {
            f"{round(row.entrant.entered_at * 1000):013}{contest_id}": (contest_id, row.standing.id)
            for contest_id, row in await self._rows_of(player)
        }
        left = sorted((one for one in by_cursor if not cursor or one <= cursor), reverse=True)
        entries = []
        for contest_id, id in map(by_cursor.__getitem__, left[:limit]):
            found = await self._contests.stored(contest_id)
            own = found and await self._own_standing(found.card_id, id, found.contest.tally, caller)
            if own:
                entries.append(own[1])
        return {"entries": entries, "next_cursor": left[limit] if len(left) > limit else None}

    async def erase(self, player: str) -> None:
        for contest_id, row in await self._rows_of(player):
            card_id = f"{self._game.id}.{contest_id}"
            await self._standings.remove(card_id, row.standing.id, bars_return=False)

    async def first_sessions(self, player: str) -> list[str]:
        """The ids that the player's entries have in stored format 5, which does not name them."""
        cards = await self._store.contest_ids(self._game.id)
        return [await self._id_for(card_id, f"player {player}") for card_id in cards]

    async def _rows_of(self, player: str) -> list[tuple[str, Row]]:
        rows = []
        for contest_id in await self._contests.ids():
            card_id = f"{self._game.id}.{contest_id}"
            id = entry_id(await self._id_for(card_id, f"player {player}"))
            if placed := await self._standings.find(card_id, id):
                rows.append((contest_id, placed[0]))
            await asyncio.sleep(0)  # The memory store never waits, so others get their turn here.
        return rows

    async def _own_standing(
        self, card_id: str, id: str, tally: Tally, caller: Caller
    ) -> tuple[Entrant, OwnStandingDict] | None:
        # A move may come between the two reads, and then they are made again.
        while placed := await self._standings.find(card_id, id):
            page = await self._standings.page(card_id, placed[0].standing.place, 1)
            if page.rows and (row := page.rows[0]).standing.id == id:
                shown = _shown(row, page.ahead + 1, tally, caller)
                contest_id = card_id.partition(".")[2]
                return row.entrant, {**shown, "contest_id": contest_id, "total": page.total}
        return None

    async def record_of(self, found: Found, id: str) -> Tally:
        row, save = await self._after_the_close(found, id, "record")
        session_id = row.entrant.session_id
        if session_id and (extras := await self._sessions.extras_if_kept(session_id)):
            return tally_of(extras)
        if "tally" not in save:
            raise Refusal("entry_not_found", "This entry was stored without its record.")
        return convert(save["tally"], Tally)

    async def save_of(self, found: Found, id: str) -> Save[Level]:
        """The entry's run, as it was when a level last got its score."""
        _, save = await self._after_the_close(found, id, "replay")
        save.pop("tally", None)
        levels = decode(self._start(found).pack.source)
        return api_models(self._game).save.model_validate({**save, "levels": levels})

    async def _after_the_close(self, found: Found, id: str, what: str) -> tuple[Row, Json]:
        if not is_closed(found.contest, time.time()):
            raise until_the_close(f"An entry's {what} is not shown")
        if not (placed := await self._standings.find(found.card_id, id)):
            raise _entry_not_found()
        return placed[0], decode(placed[1])

    async def rename(
        self, found: Found, id: str, name: str | None, player: str | None, caller: Caller
    ) -> OwnStandingDict:
        if not (placed := await self._standings.find(found.card_id, id)):
            raise _entry_not_found()
        # An entry of stored format 5 does not name its player, but its id follows from them.
        player = caller.player(player)
        is_own = player and id == entry_id(await self._id_for(found.card_id, f"player {player}"))
        if not is_own:
            caller.require("manage", "Renaming another player's entry")
        await self._standings.set_entrant(
            found.card_id, id, replace(placed[0].entrant, name=visible(name))
        )
        if not (own := await self._own_standing(found.card_id, id, found.contest.tally, caller)):
            raise _entry_not_found()
        return own[1]

    async def remove(self, found: Found, id: str) -> None:
        placed = await self._standings.find(found.card_id, id)
        if not (placed and await self._standings.remove(found.card_id, id, bars_return=True)):
            raise _entry_not_found()
        if session_id := placed[0].entrant.session_id:
            await self._store.hold(session_id, 0)

    def _start(self, found: Found) -> Run:
        start = self._rebuilds.start(found.contest.game, found.contest.levels.encode())
        assert start
        return start


def _summary(found: Found, caller: Caller, total: int) -> ContestSummaryDict:
    contest, midnight = found.contest, midnight_of(found)
    return {
        "id": found.id,
        "name": contest.name,
        "max_actions": contest.tally.max_actions,
        "open": caller._replace(is_operator=False).may_enter(contest, bool(found.day)),
        "opens_at": timestamp(contest.opens_at) if contest.opens_at else None,
        "day_ends_at": timestamp(midnight) if midnight else None,
        "closes_at": timestamp(contest.closes_at) if contest.closes_at else None,
        "closed": is_closed(contest, time.time()),
        "total": total,
    }


def _shown(row: Row, rank: int, tally: Tally, caller: Caller) -> StandingDict:
    standing, entrant = row
    shown: StandingDict = {
        "rank": rank,
        "entry_id": standing.id,
        "name": visible(entrant.name),
        "status": standing.status or _status_by_score(standing.score, len(tally.pars)),
        "score": standing.score,
        "actions": standing.actions,
        "seconds": standing.seconds,
    }
    if caller.is_operator:
        shown["player"] = entrant.player
    return shown


def _status_by_score(score: float, levels: int) -> EntryStatus:
    """For stored format 5, which has no status. Only clearing every level gives such a score."""
    return "won" if score > (levels - 1) / levels else "playing"


def _entry_not_found() -> Refusal:
    detail = "The contest has no such entry. It may have been removed, or have expired."
    return Refusal("entry_not_found", detail)
