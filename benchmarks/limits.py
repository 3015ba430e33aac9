"""How soon abandoned work and a stopping server end, and how true the memory budget is."""

import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import psutil

from benchmarks import report
from benchmarks.misbehaviour import hard_sessions, request, send_and_never_read
from benchmarks.servers import Server, flipgames
from benchmarks.workloads import GAME, WORST_ROOM
from flipgames.client import ApiError, Client

_BUDGET_MIB = 16


def limits() -> list[list[str]]:
    return [*_ending(), _budget()]


def _seconds_until(condition: Callable[[], bool]) -> float:
    began = time.monotonic()
    while not condition():
        if time.monotonic() > began + 60:
            raise RuntimeError("It never ended")
        time.sleep(0.005)
    return time.monotonic() - began


def _ending() -> list[list[str]]:
    with flipgames("memory") as server, ThreadPoolExecutor() as pool:
        hints = [request("GET", f"{path}/hint") for path in hard_sessions(server.port, 32)]
        send_and_never_read(server.port, hints, 8)
        abandoned = _seconds_until(lambda: _workers_sleep(server))
        stalled = request("POST", f"{GAME}/sessions", body=b"{}")[:-1]
        pool.submit(send_and_never_read, server.port, [*hints, stalled], 10)
        time.sleep(3)
        server.process.terminate()
        stopping = _seconds_until(lambda: server.process.status() == psutil.STATUS_ZOMBIE)
    return [
        report.at_most("Until 32 abandoned searches have stopped", abandoned, 0.5, " s"),
        report.at_most(
            "Until a server with those and a stalled body has exited", stopping, 5, " s"
        ),
    ]


def _workers_sleep(server: Server) -> bool:
    """A search that waits for the interpreter's lock sleeps too, so one look is not enough."""
    workers = server.process.children()
    before = [worker.cpu_times() for worker in workers]
    time.sleep(0.05)
    return before == [worker.cpu_times() for worker in workers]


def _budget() -> list[str]:
    """Fill the store with sessions in the largest rooms, each with 16 keyed moves."""
    with (
        flipgames("memory", "--memory-budget", str(_BUDGET_MIB)) as server,
        Client(server.url, retries=0) as client,
    ):
        game = client.gap_flip
        game.act(game.create(levels=[WORST_ROOM]), "A h")
        before = server.memory()
        with suppress(ApiError):
            while True:
                session = game.create(levels=[WORST_ROOM])
                for number in range(16):
                    game.act(session, f"{'ADEH'[number % 4]} {'hvv'[number % 3]}")
        grown = (server.memory() - before) / 2**20
    return report.at_most("Growth of a full server, to its budget", grown / _BUDGET_MIB, 1.1)
