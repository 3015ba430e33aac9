"""Several servers or workers on one store."""

import json
import os
import time
from collections.abc import Callable
from contextlib import ExitStack
from statistics import median
from tempfile import TemporaryDirectory

from redis import Redis
from websockets.sync.client import connect

from benchmarks import report, servers, sockets
from benchmarks.load import Requests, Round, wrk
from benchmarks.servers import Server
from benchmarks.workloads import GAME, moves, new_sessions

_CHANGES = 200
_STREAMS = 1000
_IDLE_SECONDS = 10
_ROUNDS = 7
_DELAY = "A change reaches a stream on another server, ms"


def sharing() -> list[list[str]]:
    figures = {store: _measure(store) for store in ("SQLite", "Redis")}
    rows = [[name, *(f"{of[name]:.2f}" for of in figures.values())] for name in figures["Redis"]]
    report.table("Sharing a store", ["", *figures], rows)
    report.table("Redis itself", ["CPU a move, µs", "Bytes a campaign session"], [_redis_itself()])
    return [
        report.at_most("A change reaches another Redis server", figures["Redis"][_DELAY], 10, " ms")
    ]


def _measure(store: str) -> dict[str, float]:
    with ExitStack() as stack:
        url = stack.enter_context(
            servers.store_url(store, stack.enter_context(TemporaryDirectory()))
        )
        # Two workers need both cores, so here the servers share them with the load.
        os.sched_setaffinity(0, {servers.SERVER_CORE, servers.LOAD_CORE})
        one, two = (stack.enter_context(servers.serving(url, "--workers", n)) for n in "12")
        requests = moves(new_sessions(two, 256))
        idle = sockets.share_of_a_core(one, sockets.flipgames_players(one, _STREAMS), _IDLE_SECONDS)

        def scattered(server: Server) -> Round:
            return wrk(server, requests, 2)

        def gain(play: Callable[[Server], Round]) -> float:
            return median(play(two).rate / play(one).rate for _ in range(_ROUNDS))

        def live(server: Server) -> Round:
            return sockets.play(server, sockets.flipgames_players(server, 64), 2)

        return {
            _DELAY: _delay(two, one),
            f"{_STREAMS:,} idle streams, % of a core": 100 * idle,
            "Two workers' rate to one's, sessions moving between them": gain(scattered),
            "The same, each session on one socket": gain(live),
        }


def _redis_itself() -> list[str]:
    with ExitStack() as stack:
        folder = stack.enter_context(TemporaryDirectory())
        url = stack.enter_context(servers.store_url("Redis", folder))
        server, redis = stack.enter_context(servers.serving(url)), Redis.from_url(url)

        def growth(requests: Requests, *figures: str) -> float:
            before, made = redis.info(), wrk(server, requests, 5, keyed=True).rate * 5
            after = redis.info()
            return float(sum(after[name] - before[name] for name in figures)) / made

        size = growth([(f"{GAME}/sessions", {})], "used_memory")
        seconds = growth(moves(new_sessions(server, 256)), "used_cpu_user", "used_cpu_sys")
    return [f"{seconds * 1e6:.0f}", f"{size:,.0f}"]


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
