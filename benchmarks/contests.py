"""A contest with 100,000 entries, beside a small one on the same server."""

import json
import random
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from itertools import product
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any
from uuid import uuid4

from benchmarks import report, servers
from benchmarks.servers import Server
from benchmarks.timing import milliseconds
from benchmarks.workloads import GAME
from tools.cluster import Cluster

_ENTRIES, _FEW, _SAMPLES, _PLAYERS = 100_000, 100, 300, 16
_HEADERS = {"Content-Type": "application/json", "Authorization": "Bearer key"}
_ROOM = {"start": ["A."], "goal": [".A"]}
_COLUMNS = (
    "A move, large to small",
    "A clearing move",
    "Slowest page, ms",
    "Last rank, ms",
    "Slowest move beside an erasure, ms",
)
_KEY = "--api-key", "key"


def contests() -> list[list[str]]:
    figures = {}
    for store in "memory", "SQLite", "Redis", "Redis Cluster":
        with _serving(store) as server:
            figures[store] = _measure(server)
    rows = [[store, *(f"{one:.2f}" for one in found)] for store, found in figures.items()]
    report.table(f"A contest with {_ENTRIES:,} entries", ["", *_COLUMNS], rows)
    moves, clears, pages, ranks, waits = map(max, zip(*figures.values(), strict=True))
    return [
        report.at_most("A move in a large contest, to one in a small", max(moves, clears), 1.1),
        report.at_most(
            "A page of a large contest, or one's own rank", max(pages, ranks), 20, " ms"
        ),
        report.at_most("A move while a player is erased", waits, 50, " ms"),
    ]


@contextmanager
def _serving(store: str) -> Iterator[Server]:
    if store != "Redis Cluster":
        with servers.flipgames(store, *_KEY) as server:
            yield server
        return
    with (
        TemporaryDirectory() as folder,
        Cluster(Path(folder), "") as cluster,
        servers.serving(cluster.url, *_KEY) as server,
    ):
        yield server


def _ask(http: HTTPConnection, path: str, body: object = None) -> Any:
    method, text = ("GET", None) if body is None else ("POST", json.dumps(body))
    http.request(method, GAME + path, text, _HEADERS)
    if (answer := http.getresponse()).status >= 400:
        raise RuntimeError(answer.read())
    return json.load(answer)


def _enter(http: HTTPConnection, contest: str, player: str = "") -> str:
    entry = _ask(http, f"{contest}/entries", {"name": "A player", "player": player or uuid4().hex})
    return f"/sessions/{entry['id']}"


def _slowest_beside_an_erasure(server: Server, http: HTTPConnection, contest: str) -> float:
    def erase() -> None:
        with closing(HTTPConnection("127.0.0.1", server.port)) as other:
            other.request("DELETE", "/v1/players/erased", headers=_HEADERS)
            if other.getresponse().status != 204:
                raise RuntimeError("The player was not erased")

    _enter(http, contest, "erased")
    session, waits = (
        f"/sessions/{_ask(http, '/sessions', {'levels': [_ROOM]})['id']}/actions",
        [0.0],
    )
    with ThreadPoolExecutor(1) as pool:
        erasing = pool.submit(erase)
        while not erasing.done():
            waits.append(milliseconds(_ask, http, session, {"action": "A h"}))
        erasing.result()
    return max(waits)


def _filled(server: Server, entries: int) -> str:
    """A contest whose entries have ten different scores."""

    def play(count: int) -> None:
        with closing(HTTPConnection("127.0.0.1", server.port)) as http:
            for _ in range(count):
                actions = ["A v"] * random.randrange(10) + ["A h"]
                _ask(http, f"{_enter(http, contest)}/batch", {"actions": actions})

    with closing(HTTPConnection("127.0.0.1", server.port)) as http:
        contest = f"/contests/{_ask(http, '/contests', {'levels': [_ROOM]})['id']}"
    with ThreadPoolExecutor(_PLAYERS) as pool:
        list(pool.map(play, [entries // _PLAYERS] * _PLAYERS))
    return contest


def _measure(server: Server) -> tuple[float, ...]:
    large, small = _filled(server, _ENTRIES), _filled(server, _FEW)
    with closing(HTTPConnection("127.0.0.1", server.port)) as http:
        moves: defaultdict[tuple[str, str], list[float]] = defaultdict(list)
        for _ in range(_SAMPLES):
            # The order varies, because the first of two like requests is the slower.
            entries = {one: _enter(http, one) for one in random.sample([large, small], 2)}
            for action, (contest, entry) in product(["A v", "A h"], entries.items()):
                took = milliseconds(_ask, http, f"{entry}/actions", {"action": action})
                moves[contest, action].append(took)
        last = f"{_enter(http, large)}/standing"
        ranks = [milliseconds(_ask, http, last) for _ in range(_SAMPLES)]
        paths = [f"{large}?limit=100"]
        while cursor := _ask(http, paths[-1])["next_cursor"]:
            paths.append(f"{paths[0]}&cursor={cursor}")
        pages = [
            median(milliseconds(_ask, http, path) for _ in range(21))
            for path in (paths[0], paths[len(paths) // 2], paths[-2])
        ]
        slowest = _slowest_beside_an_erasure(server, http, large)
    move, clear = (median(moves[large, one]) / median(moves[small, one]) for one in ("A v", "A h"))
    return move, clear, max(pages), median(ranks), slowest
