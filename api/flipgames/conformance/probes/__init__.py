"""Checks that a transcript cannot express: loops, races, streams and a random walk."""

from collections.abc import Callable, Sequence
from functools import partial

from flipgames.conformance.checks import Check
from flipgames.conformance.probes import contests, events, http, races, retries, walk, websocket
from flipgames.conformance.probes.playground import Playground
from flipgames.conformance.profiles import Profile
from flipgames.conformance.subject import Subject
from flipgames.engine.game import AnyGame

_FOR_EACH_GAME: dict[str, Callable[[Playground, Subject], None]] = {
    "campaign-by-actions": walk.campaign,
    "retries": retries.every_change,
    "retries-of-creates": retries.creates,
    "retries-long-after": retries.window,
    "races": races.races,
    "spellings": http.spellings,
    "headers": http.headers,
    "limits": http.limits,
    "cors-headers": http.cors,
    "monitoring": http.monitoring,
    "events": events.events,
    "events-of-links": events.watching,
    "contests-generator-closed": contests.closed,
    "board-png": http.png,
    "websocket-of-links": websocket.watching,
    "websocket": websocket.playing,
    "websocket-errors": websocket.errors,
}


def probes(games: Sequence[AnyGame], seed: int) -> list[Check]:
    named = _FOR_EACH_GAME.copy()
    named["walk-by-actions"] = partial(walk.walk, seed, Profile.CORE)
    named["walk-with-saves"] = partial(walk.walk, seed, Profile.PLAY)
    named["walk"] = partial(walk.walk, seed, Profile.TOOLS)
    return [
        Check(f"{ground.game.id}/{name}", partial(probe, ground))
        for ground in map(Playground, games)
        for name, probe in named.items()
    ]
