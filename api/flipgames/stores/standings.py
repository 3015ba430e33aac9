"""What every store offers for contests.

A contest is a scorecard that has no sessions of its own. Each entry has a standing on it, which is
stored by the same write that makes the entry or clears a level. So no crash can come between a
record and its standing. That write also renews the scorecard.
"""

import time
from collections.abc import Sequence
from typing import Protocol

from flipgames.engine.contests import Contest, Entry, Standing
from flipgames.engine.value import Value

_MAX_WAIT_SECONDS = 366 * 24 * 60 * 60


class Placing(Value):
    """An entry's new standing."""

    entry: Entry
    standing: Standing
    save: bytes
    """The run that earned it, as a save without the levels."""


class Page(Value):
    standings: Sequence[Standing]
    ahead: int
    """How many come before these."""
    total: int


class Standings(Protocol):
    """`contest` is the id of a contest's scorecard. None of these renews it."""

    async def session_id_for(self, contest: str, id: str) -> str:
        """The id that an entry's session must have. The same `id` always gives the same."""
        return id

    async def page(self, contest: str, first_place: str, count: int) -> Page:
        """It starts with the standing that has this place, or else with the next."""

    async def save(self, contest: str, entry_id: str) -> bytes | None: ...

    async def remove(self, contest: str, entry_id: str) -> bool:
        """No later move of that entry brings its standing back."""


def seconds_to_close(contest: Contest | Entry | None) -> float:
    """A contest is kept this much longer than a scorecard, so that it lasts until it closes."""
    closes_at = contest.closes_at if contest else None
    return min(max(0, (closes_at or 0) - time.time()), _MAX_WAIT_SECONDS)
