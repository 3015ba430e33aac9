"""Varied play: seeded random walks in the standard suite's rooms, so that no cache flatters us."""

from collections.abc import Sequence
from itertools import cycle, islice
from random import Random
from typing import NamedTuple

import httpx

from benchmarks.load import Requests
from benchmarks.servers import Server
from benchmarks.workloads import GAME
from flipgames.engine.game import Level
from flipgames.engine.levels import make_pack
from flipgames.files.suites import read_suite
from flipgames.games import game_named

_GAP_FLIP = game_named("gap-flip")
_ROOMS = cycle(read_suite(_GAP_FLIP, "standard-v1"))
_RANDOM = Random(0)


class Walk(NamedTuple):
    session: str
    """The path of a new session in the walk's room."""
    flips: list[str]
    """They all move a token, never solve the room, and end where they began, so they can repeat."""

    @property
    def objects(self) -> list[object]:
        return list(map(_GAP_FLIP.publish_action, self.flips))


def new_walks(server: Server, number: int, length: int) -> list[Walk]:
    """Each call goes on to further rooms, and takes other turns."""
    walks = []
    with httpx.Client(base_url=server.url, timeout=60) as http:
        for room in islice(_ROOMS, number):
            body = {"levels": [room.model_dump(exclude_none=True)]}
            session = http.post(f"{GAME}/sessions", json=body).headers["location"]
            flips = _flips_from(room, length // 2)
            walks.append(Walk(session, [*flips, *reversed(flips)]))  # A flip undoes itself.
    return walks


def _flips_from(room: Level, length: int) -> list[str]:
    run, flips = _GAP_FLIP.start(make_pack(_GAP_FLIP, [room])), list[str]()
    while len(flips) < length:
        action = _RANDOM.choice(_GAP_FLIP.legal_actions(run))
        after, outcome = _GAP_FLIP.reduce(run, action)
        if outcome == "flipped":
            run = after
            flips.append(action)
    return flips


def _in_turn(walks: Sequence[Walk]) -> list[list[tuple[str, object]]]:
    """Each walk's first flip with its session, then each walk's second, and so on."""
    columns = [[(walk.session, flip) for flip in walk.objects] for walk in walks]
    return [list(row) for row in zip(*columns, strict=True)]


def moves(walks: Sequence[Walk]) -> Requests:
    return [(f"{path}/actions", {"action": flip}) for row in _in_turn(walks) for path, flip in row]


def steps(walks: Sequence[Walk]) -> Requests:
    """Requests that are in flight together name different sessions, so their order is free."""
    items = [
        {"session_id": path.rpartition("/")[2], "action": flip}
        for row in _in_turn(walks)
        for path, flip in row
    ]
    return [(f"{GAME}/steps", {"steps": items[at : at + 256]}) for at in range(0, len(items), 256)]
