"""Varied play: seeded random walks in the standard suite's rooms, so that no cache flatters us."""

from collections.abc import Sequence
from functools import cache
from random import Random
from typing import NamedTuple

import httpx

from benchmarks.load import Requests
from benchmarks.servers import Server
from benchmarks.workloads import GAME
from flipgames.engine.levels import read_pack
from flipgames.files.installed import game_named
from flipgames.files.suites import read_suite

_GAP_FLIP = game_named("gap-flip")
LIGHTS_OUT = "lights_out:LightsOut"
_SIDES = "abcde", "12345"
_ROOMS = read_suite(_GAP_FLIP, "standard-v1")


class Walk(NamedTuple):
    session: str
    """The path of a new session in the walk's room."""
    room: object
    flips: list[str]
    """They all move a token, never solve the room, and end where they began, so they can repeat."""

    @property
    def objects(self) -> list[object]:
        return list(map(_GAP_FLIP.publish_action, self.flips))


def walk(seed: int, length: int) -> Walk:
    """It has no session yet. Seeds take the rooms in turn, and no two take the same way."""
    room = _ROOMS[seed * 37 % len(_ROOMS)]  # So a few walks have every difficulty.
    flips = _flips_from(room.model_dump_json(), length // 2, seed)
    # A flip undoes itself.
    return Walk("", room.model_dump(exclude_none=True), [*flips, *reversed(flips)])


def new_walks(server: Server, number: int, length: int) -> list[Walk]:
    def opened(one: Walk) -> Walk:
        created = http.post(f"{GAME}/sessions", json={"levels": [one.room]})
        return one._replace(session=created.headers["location"])

    with httpx.Client(base_url=server.url, timeout=60) as http:
        return [opened(walk(seed, length)) for seed in range(number)]


@cache
def _flips_from(room: str, length: int, seed: int) -> list[str]:
    run, flips = _GAP_FLIP.start(read_pack(_GAP_FLIP, f"[{room}]".encode())), list[str]()
    random = Random(seed)
    while len(flips) < length:
        action = random.choice(_GAP_FLIP.legal_actions(run))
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


def presses(server: Server, sessions: int, length: int) -> Requests:
    """Seeded random presses in new sessions of Lights Out, on a board that none can clear."""
    board = {"levels": [{"rows": ["#....", *["....."] * 4]}]}
    with httpx.Client(base_url=server.url, timeout=60) as http:
        made = [http.post("/v1/games/lights-out/sessions", json=board) for _ in range(sessions)]
    random = Random(0)
    return [
        (f"{one.headers['location']}/actions", {"action": "".join(map(random.choice, _SIDES))})
        for one in made * length
    ]
