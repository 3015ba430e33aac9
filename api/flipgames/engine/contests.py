"""Contests, and the order of their standings. The fields of these values are stored."""

import struct
from math import fsum

from flipgames.engine.tally import Tally
from flipgames.engine.value import Value

_DIGITS = 13
_BEST_SCORE = 10**12


class Contest(Value):
    """What all of its entries start from. It never changes."""

    levels: str
    """The source of their pack."""
    tally: Tally
    closes_at: float | None = None
    is_open: bool = False
    """Whether it can be entered without the server's API key."""
    seed: int | None = None


class Entry(Value):
    """What makes a ranked session a part of a contest."""

    contest: str
    """The id of the contest's scorecard."""
    id: str
    """It is public, unlike the session's."""
    name: str | None = None
    closes_at: float | None = None


class Standing(Value):
    """An entry's result. It changes only when a level gets its result."""

    place: str
    """Text that sorts a contest's standings, the best first. No two have the same."""
    id: str
    name: str | None
    score: float
    actions: int
    seconds: float | None


def standing_of(entry: Entry, tally: Tally) -> Standing:
    if tally.endings is None:
        score, actions = tally.score or 0.0, sum(tally.cleared)
        ended_at = tally.cleared_at[-1] if tally.cleared_at else None
        merit = f"{_BEST_SCORE - round(score * _BEST_SCORE):0{_DIGITS}}"
    else:
        score = fsum(ending.score for ending in tally.endings) / len(tally.pars)
        last = tally.endings[-1] if tally.endings else None
        actions, ended_at = (last.actions, last.at) if last else (0, None)
        # A level with no result counts as 0, which must not lift an entry above negative scores.
        unfinished = 0 if score > 0 else len(tally.pars) - len(tally.endings)
        merit = f"{unfinished:03}{_highest_first(score)}"
    seconds = None if ended_at is None else round(ended_at - tally.started_at, 3)
    # Those who have no result stand in the order in which they entered.
    time = tally.started_at if seconds is None else seconds
    place = f"{merit}{round(time * 1000):0{_DIGITS}}{entry.id}"
    return Standing(place, entry.id, entry.name, score, actions, seconds)


def _highest_first(number: float) -> str:
    """Text that sorts all numbers in falling order. A double's bits sort as its magnitude does."""
    bits = int.from_bytes(struct.pack(">d", abs(number)))
    return f"{2**63 + (bits if number < 0 else -bits):016x}"


def is_closed(contest: Contest | Entry, now: float) -> bool:
    return contest.closes_at is not None and now >= contest.closes_at
