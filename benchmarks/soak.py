"""python -m benchmarks.soak [KILLS]

Keyed players go on while their server is killed again and again, careless clients misbehave, and
its memory is capped. At the end, every acknowledged move must stand exactly once.
"""

import random
import re
import socket
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO

import httpx
import psutil

from benchmarks import misbehaviour, report
from benchmarks.players import Player, check_moves, wait_for_a_move_by_each
from benchmarks.servers import free_port, peak_memory, redis
from benchmarks.workloads import GAME, ROOM
from flipgames.testing.launch import launch

_CAP_MIB = 512
_PLAYERS = 8
_SHARING = 4
"""This many of the players have one session between them."""


def _misbehave(port: int, stop: threading.Event) -> int:
    """The number of misdeeds that met a live server. A kill may cut one short."""
    begun, misdeeds = 0, cycle(misbehaviour.BRIEF)
    while not stop.wait(0.2):
        with suppress(OSError, httpx.HTTPError):
            socket.create_connection(("127.0.0.1", port)).close()
            begun += 1
            next(misdeeds)(port)
    return begun


class _Deployment(ExitStack):
    """A server, and Redis if it needs one, that can be killed and started again."""

    def __init__(self, store: str, folder: str, log: IO[str]) -> None:
        super().__init__()
        self.port, self._redis_port = free_port(), free_port()
        self.peak_mib = 0.0
        self._store, self._folder, self._log = store, folder, log
        self._redis, self._server = self.enter_context(ExitStack()), self.enter_context(ExitStack())

    def restart_redis(self) -> None:
        self._redis.close()
        if self._store == "Redis":
            self._redis.enter_context(redis(self._folder, self._redis_port))

    def start(self) -> None:
        sqlite, in_redis = (
            f"sqlite:///{self._folder}/games.db",
            f"redis://127.0.0.1:{self._redis_port}",
        )
        url = sqlite if self._store == "SQLite" else in_redis
        flags = ("--store", url, "--port", str(self.port), "--read-timeout", "2")
        self._process = self._server.enter_context(launch(*flags, log=self._log)).process
        psutil.Process(self._process.pid).rlimit(psutil.RLIMIT_DATA, (_CAP_MIB * 2**20,) * 2)

    def kill(self) -> None:
        if self._process.poll() is not None:
            raise RuntimeError("The server ended by itself")
        self.peak_mib = max(self.peak_mib, peak_memory(self._process.pid) / 2**20)
        self._process.kill()
        self._server.close()


def _soak(store: str, kills: int) -> list[str]:
    with ExitStack() as stack:
        folder = stack.enter_context(TemporaryDirectory())
        log = Path(folder, "server.log")
        deployment = stack.enter_context(
            _Deployment(store, folder, stack.enter_context(log.open("w")))
        )
        deployment.restart_redis()
        deployment.start()
        players = [Player(deployment.port) for _ in range(_PLAYERS)]
        ids = [one.post(f"{GAME}/sessions", {"levels": [ROOM]})["id"] for one in players]
        sessions = [f"{GAME}/sessions/{ids[max(n, _SHARING - 1)]}" for n in range(_PLAYERS)]
        stop = threading.Event()
        with ThreadPoolExecutor(_PLAYERS + 1) as pool:
            playing = [
                pool.submit(one.play, path, stop)
                for one, path in zip(players, sessions, strict=True)
            ]
            try:
                for misdeed in misbehaviour.BRIEF:  # Each is carried out in full at least once.
                    misdeed(deployment.port)
                misdeeds = pool.submit(_misbehave, deployment.port, stop)
                _kill_again_and_again(deployment, players, kills)
            finally:
                stop.set()
        for one in playing:
            one.result()
        check_moves(store, players, sessions)
        # A worker whose server is killed as it starts prints a traceback too, but logs nothing.
        errors = len(re.findall(" ERROR |MemoryError", log.read_text()))
    moves, retried = (
        sum(len(one.acknowledged) for one in players),
        sum(one.retried for one in players),
    )
    return [
        store,
        str(kills),
        f"{moves:,}",
        f"{retried:,}",
        str(misdeeds.result()),
        f"{deployment.peak_mib:.0f}",
        str(errors),
    ]


def _kill_again_and_again(deployment: _Deployment, players: list[Player], kills: int) -> None:
    for number in range(1, kills + 1):
        wait_for_a_move_by_each(players)  # Each kill then comes in the middle of play.
        if number % 20 == 0:
            deployment.restart_redis()
            time.sleep(8)  # Some lives are long enough for memory to pile up, if it would.
        time.sleep(random.uniform(0.1, 0.6))
        deployment.kill()
        deployment.start()


if __name__ == "__main__":
    number_of_kills = int(sys.argv[1]) if sys.argv[1:] else 200
    with ThreadPoolExecutor() as both:
        rows = list(both.map(_soak, ["SQLite", "Redis"], [number_of_kills] * 2))
    header = [
        "Store",
        "Kills",
        "Moves acknowledged",
        "Of those, retried",
        "Misdeeds",
        "Peak MiB",
        "Errors",
    ]
    report.table(f"Every acknowledged move stands once, within {_CAP_MIB} MiB", header, rows)
    sys.exit(any(row[-1] != "0" for row in rows))
