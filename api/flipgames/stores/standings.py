"""What every store offers for contests.

Each entry has a standing on its contest's card, which is stored by the same write that makes the
entry or changes its result. So no crash can come between a record and its standing. That write also
renews the card.
"""

import time
from collections.abc import Sequence
from typing import NamedTuple, Protocol

from flipgames.engine.contests import Contest, Entrant, Entry, Standing
from flipgames.engine.value import Value


class Placing(Value):
    """An entry's new standing."""

    entry: Entry
    standing: Standing
    save: bytes
    """The run that earned it, without the levels. If it is empty, the last one is kept."""
    entrant: Entrant | None = None
    """Only a new entry has one."""
    is_reserved: bool = False
    """Whether its contest is reserved, as `room.py` means it."""


class Row(NamedTuple):
    standing: Standing
    entrant: Entrant


class Page(Value):
    rows: Sequence[Row]
    ahead: int
    """How many come before these."""
    total: int


class Standings(Protocol):
    """`contest` is the id of a contest's card. None of these renews it."""

    async def session_id_for(self, contest: str, id: str) -> str:
        """The id that an entry's session must have. The same `id` always gives the same."""
        return id

    async def page(self, contest: str, first_place: str, count: int) -> Page:
        """It starts with the standing that has this place, or else with the next."""

    async def find(self, contest: str, entry_id: str) -> tuple[Row, bytes] | None:
        """The entry's row, and its latest `Placing.save`."""

    async def set_entrant(self, contest: str, entry_id: str, entrant: Entrant) -> bool: ...

    async def remove(self, contest: str, entry_id: str, bars_return: bool) -> bool:
        """No later move brings its standing back. With `bars_return`, no new session does."""

    async def clear(self, contest: str) -> None:
        """Forget all entries, and all who are barred. Other requests go on meanwhile."""


def seconds_to_close(contest: Contest | Entry) -> float:
    """A contest is kept this much longer than other cards, so that it lasts until it closes."""
    return max(0, (contest.closes_at or 0) - time.time())
