"""The longest that a player waits while the server does something large for someone else."""

import json
import os
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import httpx

from benchmarks import report
from benchmarks.load import wrk
from benchmarks.servers import Server, flipgames
from benchmarks.workloads import FLIPS, GAME, gauge, moves, new_sessions

_SECONDS = 12
_TTL = 6


def _worst_wait(server: Server, sessions: Sequence[str]) -> float:
    return wrk(server, moves(sessions), _SECONDS, connections=4, pause_ms=1).worst


@contextmanager
def _repeating(server: Server, path: str, bodies: Sequence[object]) -> Iterator[None]:
    """One client for each body sends it again and again."""
    stop = threading.Event()

    def repeat(content: str) -> None:
        os.nice(19)  # This thread shares wrk's core, and wrk would count waiting for it.
        with httpx.Client(headers={"Content-Type": "application/json"}, timeout=300) as http:
            while not stop.is_set():
                http.post(server.url + path, content=content).raise_for_status()

    contents = [json.dumps(body, separators=(",", ":")) for body in bodies]
    with ThreadPoolExecutor(len(bodies)) as pool:
        clients = [pool.submit(repeat, content) for content in contents]
        try:
            yield
        finally:
            stop.set()
        for client in clients:
            client.result()


def pauses() -> list[list[str]]:
    with flipgames("memory") as server:
        sessions = new_sessions(server, 64)
        ids = [path.rpartition("/")[2] for path in new_sessions(server, 1000)]
        # They differ in length, since equal replays would be done only once.
        replays = [{"actions": [{"type": "undo"}] * (200_000 - less)} for less in range(12)]
        work: dict[str, tuple[str, Sequence[object]]] = {
            "a `replay` of 200,000 objects": ("replay", replays[:1]),
            "twelve of those at once": ("replay", replays),
            "`steps` of 1,000": (
                "steps",
                [{"steps": [{"session_id": one, "action": FLIPS[0]} for one in ids]}],
            ),
        }
        worst = {"nothing": _worst_wait(server, sessions)}
        for name, (route, bodies) in work.items():
            with _repeating(server, f"{GAME}/{route}", bodies):
                worst[name] = _worst_wait(server, sessions)
    worst["SQLite's expiry sweep"] = _during_the_sweep()
    return [
        report.at_most(f"Worst wait beside {name}", ms, 50, " ms") for name, ms in worst.items()
    ]


def _during_the_sweep() -> float:
    with flipgames("SQLite", "--session-ttl", str(_TTL)) as server:
        wrk(server, moves(new_sessions(server, 50)), 15, keyed=True)
        worst = _worst_wait(server, new_sessions(server, 64))
        if gauge(server, "flipgames_sessions") != 64:
            raise RuntimeError("The sweep did not fall within the measurement")
    return worst
