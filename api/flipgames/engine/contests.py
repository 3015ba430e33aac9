"""Contests, and the order of their standings. The fields of these values are stored."""

import struct
from math import fsum
from typing import Literal

from flipgames.engine.tally import Tally
from flipgames.engine.value import Value

_DIGITS = 13
_BEST_SCORE = 10**12


EntryStatus = Literal["playing", "won", "lost"]


class Contest(Value):
    """What all of its entries start from, and when they may play."""

    levels: str
    """The source of their pack."""
    tally: Tally
    closes_at: float | None = None
    is_open: bool = False
    """Whether any visitor may enter."""
    seed: int | None = None
    game: str = ""
    """With the version of its rules, as a stored session names it."""
    name: str | None = None
    fingerprint: str | None = None
    """In hex, what tells a repeat of the request that made it from another request."""
    opens_at: float | None = None
    midnight: float | None = None
    """When a day stops taking entries."""
    edition: str = ""
    """It changes when the levels are replaced, so that the old entries' sessions cannot score."""
    is_reserved: bool = False
    """Whether it is a daily contest or the operator's. A store keeps room for those."""
    is_removed: bool = False


class Entry(Value):
    """What makes a ranked session a part of a contest."""

    contest: str
    """The id of the contest's card."""
    id: str
    """It is public, unlike the session's."""
    name: str | None = None
    """Only stored format 5 has it here. Later ones keep it in the `Entrant` alone."""
    closes_at: float | None = None
    """As it was when the session was last written. `Referee` knows whether it has changed."""
    edition: str = ""


class Entrant(Value):
    """Who made an entry. Only this holds the name, so one write changes or erases it."""

    name: str | None = None
    player: str | None = None
    session_id: str | None = None
    entered_at: float = 0


class Standing(Value):
    """An entry's result. It changes only with its status, or when a level gets its score."""

    place: str
    """Text that sorts a contest's standings, the best first. It ends with the entry's id."""
    id: str
    name: str | None
    """Only stored format 5 has it here."""
    score: float
    actions: int
    seconds: float | None
    status: EntryStatus | None = None
    """Stored format 5 has none."""


def status_of(tally: Tally) -> EntryStatus:
    if tally.endings and len(tally.endings) == len(tally.pars):
        return "won" if tally.endings[-1].is_won else "lost"
    if len(tally.cleared) == len(tally.pars):
        return "won"
    return "lost" if tally.is_lost or tally.actions >= tally.max_actions else "playing"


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
    return Standing(place, entry.id, entry.name, score, actions, seconds, status_of(tally))


def _highest_first(number: float) -> str:
    """Text that sorts all numbers in falling order. A double's bits sort as its magnitude does."""
    bits = int.from_bytes(struct.pack(">d", abs(number)))
    return f"{2**63 + (bits if number < 0 else -bits):016x}"


def is_closed(contest: Contest | Entry, now: float) -> bool:
    return contest.closes_at is not None and now >= contest.closes_at
