"""What flipgames is asked to do."""

import re
from collections.abc import Sequence
from itertools import cycle, islice, product

import httpx

from benchmarks.load import Requests
from benchmarks.servers import Server

GAME = "/v1/games/gap-flip"

# Each token has a row to itself and a goal in another, so these flips always move and never solve.
ROOM = {
    "name": "Benchmark",
    "start": [".A.....", "...#...", "B....#.", ".......", ".#...C.", ".......", "...#..."],
    "goal": [".......", ".C.#...", ".....#.", "....A..", ".#.....", "B......", "...#..."],
}
FLIPS = [{"type": "flip", "token": token, "axis": "horizontal"} for token in "ABC"]
TEXT_FLIPS = ["A h", "B h", "C h"]

# Open, full of tokens and far from solved, so a search of it uses the whole budget.
_OPEN = "." * 16
WORST_ROOM = {
    "start": ["ABCD" + _OPEN[4:], "EFGH" + _OPEN[4:], *[_OPEN] * 14],
    "goal": [*[_OPEN] * 6, ".H.G.F.E........", *[_OPEN] * 4, "......D.C.B.A...", *[_OPEN] * 4],
}


def largest_save() -> dict[str, object]:
    """199,000 flips on 100 of the largest rooms."""
    rest = [*[_OPEN] * 14, "BCDEFGH" + _OPEN[7:]]
    room = {"start": ["A" + _OPEN[1:], *rest], "goal": [_OPEN[1:] + "A", *rest]}
    actions = ["A h"] * 99_999 + ["next-room", *["A h"] * 999] * 99
    head = {"format": "flipgames-save", "format_version": 1, "game": "gap-flip", "rules_version": 1}
    return {**head, "levels": [room] * 100, "actions": actions}


def new_sessions(server: Server, number: int, flips: int = 0, room: object = ROOM) -> list[str]:
    """The paths of new sessions, in each of which `flips` thousand flips stand."""
    with httpx.Client(base_url=server.url, timeout=60) as http:
        created = [http.post(f"{GAME}/sessions", json={"levels": [room]}) for _ in range(number)]
        paths = [answer.headers["location"] for answer in created]
        for path, body in [*batches(paths, TEXT_FLIPS)] * flips:
            http.post(path, json=body).raise_for_status()
    return paths


def moves(sessions: Sequence[str], actions: Sequence[object] = FLIPS) -> Requests:
    return [(f"{path}/actions", {"action": action}) for action, path in product(actions, sessions)]


def batches(sessions: Sequence[str], actions: Sequence[object]) -> Requests:
    return [(f"{path}/batch", {"actions": list(islice(cycle(actions), 1000))}) for path in sessions]


def metrics(server: Server) -> str:
    return httpx.get(f"{server.url}/metrics", timeout=60).text


def gauge(server: Server, name: str) -> int:
    return int(float(re.findall(rf"^{name} (\S+)", metrics(server), re.MULTILINE)[0]))


def check_all_were_moves(server: Server) -> None:
    """A no-op is cheaper than a move, so one would flatter the figures."""
    outcomes = set(re.findall(r'outcome="(\w+)"', metrics(server)))
    if not outcomes <= {"flipped", "moved", "undone", "loaded"}:
        raise RuntimeError(f"The load was not all moves: {outcomes}")
