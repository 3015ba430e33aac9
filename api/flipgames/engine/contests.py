"""Contests, and the order of their standings. The fields of these values are stored."""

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
    """An entry's result. It changes only when a level is cleared."""

    place: str
    """Text that sorts a contest's standings, the best first. No two have the same."""
    id: str
    name: str | None
    score: float
    actions: int
    seconds: float | None


def standing_of(entry: Entry, tally: Tally) -> Standing:
    score, cleared_at = tally.score or 0.0, tally.cleared_at[-1] if tally.cleared_at else None
    seconds = None if cleared_at is None else round(cleared_at - tally.started_at, 3)
    # Those who have cleared nothing stand in the order in which they entered.
    time = tally.started_at if seconds is None else seconds
    figures = _BEST_SCORE - round(score * _BEST_SCORE), round(time * 1000)
    place = "".join(f"{figure:0{_DIGITS}}" for figure in figures) + entry.id
    return Standing(place, entry.id, entry.name, score, sum(tally.cleared), seconds)


def is_closed(contest: Contest | Entry, now: float) -> bool:
    return contest.closes_at is not None and now >= contest.closes_at
