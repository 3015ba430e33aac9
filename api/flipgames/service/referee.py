"""What a contest asks of its entries' sessions: that they stop at the close, and report results.

The operator may move the close at any time, and reading the contest for each move would double that
move's cost. So each process trusts what it has read for a moment, and whoever changes a contest
waits that long before answering. After that answer, no server goes by the old terms.
"""

import asyncio
import time
from collections import OrderedDict
from collections.abc import Sequence
from typing import NamedTuple

from msgspec.json import encode

from flipgames.contract.dicts import SessionDict
from flipgames.engine.contests import Contest, Entry, standing_of, status_of
from flipgames.engine.game import AnyGame, Run
from flipgames.engine.saves import write_save
from flipgames.engine.tally import Tally
from flipgames.engine.value import replace
from flipgames.errors.refusal import Refusal
from flipgames.stores.base import Store, StoredSession
from flipgames.stores.standings import Placing

_TRUSTED_SECONDS = 0.5


class _Terms(NamedTuple):
    trusted_until: float
    exists: bool
    edition: str | None = None
    """None if the contest has been removed."""
    closes_at: float | None = None


class Referee:
    def __init__(self, store: Store, is_shared: bool) -> None:
        self._store = store
        self._is_shared = is_shared
        self._terms: OrderedDict[str, _Terms] = OrderedDict()  # The oldest is first.

    def known(self, entry: Entry) -> Entry | None:
        """The entry with the contest's present close, or None if the contest must first be read."""
        terms = self._terms.get(entry.contest)
        return _under(entry, terms) if terms and time.monotonic() < terms.trusted_until else None

    async def current(self, entry: Entry) -> Entry:
        if known := self.known(entry):
            return known
        now = time.monotonic()
        terms = _Terms(now + _TRUSTED_SECONDS, exists=False)
        if isinstance(contest := await self._store.read_card(entry.contest), Contest):
            edition = None if contest.is_removed else contest.edition
            terms = terms._replace(exists=True, edition=edition, closes_at=contest.closes_at)
        self._terms[entry.contest] = terms
        self._terms.move_to_end(entry.contest)
        while next(iter(self._terms.values())).trusted_until < now:
            self._terms.popitem(last=False)
        return _under(entry, terms)

    async def up_to_date(self, stored: StoredSession) -> StoredSession:
        entry = stored.extras.entry
        return with_entry(stored, await self.current(entry)) if entry else stored

    async def announce(self, card_id: str) -> None:
        """Return once every server knows that this contest has changed."""
        if self._is_shared:
            await asyncio.sleep(_TRUSTED_SECONDS)
        self._terms.pop(card_id, None)


def _under(entry: Entry, terms: _Terms) -> Entry:
    """The entry with the contest's present close. A replaced or removed one counts as closed."""
    closes_at = terms.closes_at if terms.edition == entry.edition else 0.0
    is_outdated = terms.exists and closes_at != entry.closes_at
    return replace(entry, closes_at=closes_at) if is_outdated else entry


def with_entry(stored: StoredSession, entry: Entry) -> StoredSession:
    if entry is stored.extras.entry:
        return stored
    return replace(stored, extras=replace(stored.extras, entry=entry))


def placing_after(
    game: AnyGame, entry: Entry, before: Tally, tally: Tally, trail: Sequence[Run]
) -> Placing | None:
    """None unless the actions that led through `trail` have changed the entry's standing."""
    if (results := len(tally.results)) > len(before.results):
        # A batch may go on to undo the move that gave a level its result.
        run = next(one for one in trail if tally.results_in(one) == results)
        return placing_of(game, entry, tally, run)
    if status_of(tally) != status_of(before):
        return Placing(entry, standing_of(entry, tally), b"")
    return None


def placing_of(game: AnyGame, entry: Entry, tally: Tally, run: Run) -> Placing:
    """Its save also has the tally, which serves if the session's own record expires first."""
    save = encode({**write_save(game, run), "levels": [], "tally": tally})
    return Placing(entry, standing_of(entry, tally), save)


def contest_closed(session: SessionDict | None = None) -> Refusal:
    detail = "This contest has closed or been replaced, so its standings are final."
    return Refusal("contest_closed", detail, session=session)


def already_entered() -> Refusal:
    return Refusal("already_entered", "This player has entered before, and that session has ended.")
