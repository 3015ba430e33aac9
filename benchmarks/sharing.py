"""Several servers or workers on one store."""

import json
import os
import time
from contextlib import ExitStack
from statistics import median
from tempfile import TemporaryDirectory

from websockets.sync.client import connect

from benchmarks import report, servers, sockets
from benchmarks.load import wrk
from benchmarks.servers import Server
from benchmarks.workloads import moves, new_sessions

_CHANGES = 200
_STREAMS = 1000
_IDLE_SECONDS = 10
_ROUNDS = 7


def sharing() -> list[list[str]]:
    figures = {store: _measure(store) for store in ("SQLite", "Redis")}
    rows = [[store, *(f"{value:.2f}" for value in row)] for store, row in figures.items()]
    header = [
        "",
        "A change's delay, ms",
        f"{_STREAMS:,} idle streams, % of a core",
        "Two workers, to one",
    ]
    report.table("Sharing a store", header, rows)
    return [report.at_most("A change reaches another Redis server", figures["Redis"][0], 10, " ms")]


def _measure(store: str) -> tuple[float, float, float]:
    with ExitStack() as stack:
        url = stack.enter_context(
            servers.store_url(store, stack.enter_context(TemporaryDirectory()))
        )
        # Two workers need both cores, so here the servers share them with the load.
        os.sched_setaffinity(0, {servers.SERVER_CORE, servers.LOAD_CORE})
        one, two = (stack.enter_context(servers.serving(url, "--workers", n)) for n in "12")
        requests = moves(new_sessions(two, 256))
        delay = _delay(two, one)
        idle = sockets.share_of_a_core(one, sockets.flipgames_players(one, _STREAMS), _IDLE_SECONDS)
        ratios = [wrk(two, requests, 2).rate / wrk(one, requests, 2).rate for _ in range(_ROUNDS)]
    return delay, 100 * idle, median(ratios)


def _delay(played: Server, watched: Server) -> float:
    """From sending a move to one server until a stream on the other shows it."""
    (path,), delays = new_sessions(played, 1), []
    with ExitStack() as stack:
        player, watcher = (
            stack.enter_context(connect(f"ws://127.0.0.1:{server.port}{path}/ws", proxy=None))
            for server in (played, watched)
        )
        player.recv(10)
        for number in range(1, _CHANGES + 1):
            time.sleep(0.005 + number % 50 / 1000)  # The changes must not keep time with a poll.
            began = time.perf_counter()
            player.send('{"type": "action", "action": "A h"}')
            while json.loads(watcher.recv(10)).get("session", {}).get("version") != number:
                pass
            delays.append(1000 * (time.perf_counter() - began))
            player.recv(10)
    return median(delays)
