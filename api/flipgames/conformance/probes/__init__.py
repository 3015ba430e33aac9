"""Checks that a transcript cannot express: loops, races, streams and a random walk."""

from collections.abc import Callable
from functools import partial

from flipgames.conformance.checks import Check
from flipgames.conformance.probes import contests, events, http, races, retries, walk, websocket
from flipgames.conformance.probes.playground import Playground
from flipgames.conformance.profiles import Profile
from flipgames.conformance.subject import Subject
from flipgames.engine.game import AnyGame

_PROBES: dict[str, Callable[[Playground, Subject], None]] = {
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
    "contests-seconds": contests.seconds,
    "board-png": http.png,
    "links-png": http.png_of_a_link,
    "websocket-of-links": websocket.watching,
    "websocket": websocket.playing,
    "websocket-errors": websocket.errors,
}


def probes(ground: Playground) -> list[Check]:
    return [
        Check(f"{ground.game}/{name}", partial(probe, ground)) for name, probe in _PROBES.items()
    ]


def walks(game: AnyGame, ground: Playground, seed: int) -> list[Check]:
    """These compare the server with the game's own code, so they need that."""
    named: dict[str, Callable[[AnyGame, Playground, Subject], None]] = {
        "campaign-by-actions": walk.campaign,
        "walk-by-actions": partial(walk.walk, seed, Profile.CORE),
        "walk-with-saves": partial(walk.walk, seed, Profile.PLAY),
        "walk": partial(walk.walk, seed, Profile.TOOLS),
    }
    return [Check(f"{game.id}/{name}", partial(one, game, ground)) for name, one in named.items()]
