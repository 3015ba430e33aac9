"""python -m benchmarks.soak_cluster

Keyed players go on while their slots move around a Redis Cluster, and then while a primary that has
a replica is killed or paused. Every acknowledged move must stand exactly once.
"""

import signal
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import report
from benchmarks.players import Player, check_moves, wait_for_a_move_by_each
from benchmarks.servers import free_port
from benchmarks.workloads import GAME, ROOM
from flipgames.stores.redis.slots import slot_of
from flipgames.testing.launch import launch
from tools.cluster import PRIMARIES, Cluster

_PLAYERS = 24
_ROUNDS_OF_MOVES = 30
_SESSIONS_FOR_LOAD = 2000
_MOVES_AT_RISK = 5000


def _new_session(player: Player) -> str:
    return f"{GAME}/sessions/{player.post(f'{GAME}/sessions', {'levels': [ROOM]})['id']}"


def _slot(session: str) -> int:
    return slot_of(session.rpartition("/")[2])


@contextmanager
def _playing(port: int) -> Iterator[dict[Player, str]]:
    table = {player: _new_session(player) for player in map(Player, [port] * _PLAYERS)}
    stop = threading.Event()
    with ThreadPoolExecutor(_PLAYERS) as pool:
        games = [pool.submit(player.play, session, stop) for player, session in table.items()]
        try:
            yield table
        finally:
            stop.set()
    for game in games:
        game.result()
    check_moves("a cluster", [*table], [*table.values()])


def _load(cluster: Cluster, port: int) -> Iterator[list[str]]:
    primaries, player = cluster.nodes[:PRIMARIES], Player(port)
    before = [node.commands() for node in primaries]
    for _ in range(_SESSIONS_FOR_LOAD):
        player.post(f"{_new_session(player)}/actions", {"action": "A h"})
    counts = [node.commands() - first for node, first in zip(primaries, before, strict=True)]
    shares = ", ".join(f"{count / sum(counts):.1%}" for count in counts)
    yield [f"Each primary's share of the commands of {_SESSIONS_FOR_LOAD:,} sessions", shares]


def _move_slots(cluster: Cluster, port: int) -> Iterator[list[str]]:
    with _playing(port) as table:
        for _ in range(_ROUNDS_OF_MOVES):
            cluster.move(map(_slot, table.values()), lambda: time.sleep(0.005))
            wait_for_a_move_by_each([*table])
    yield ["Slots moved under play", f"{_ROUNDS_OF_MOVES * _PLAYERS:,}"]
    yield ["Moves meanwhile, each standing once", f"{sum(len(p.acknowledged) for p in table):,}"]
    yield ["Of those, retried", f"{sum(player.retried for player in table):,}"]


def _lose_a_primary(how: signal.Signals) -> Iterator[list[str]]:
    """Its replica is cut off first, so any move that it acknowledges after that is lost."""
    with _served() as (cluster, port), _playing(port) as table:
        primary = cluster.nodes[0]
        its = [player for player in table if cluster.holder_of(_slot(table[player])) is primary]
        while sum(len(player.acknowledged) for player in its) < _MOVES_AT_RISK:
            wait_for_a_move_by_each(its)
        primary.cut_off_replicas()
        time.sleep(1.5)
        primary.process.send_signal(how)
        lost = time.monotonic()
        wait_for_a_move_by_each(its)
        resumed = time.monotonic() - lost
        # One that was only paused still takes itself for the primary, and has requests waiting.
        primary.process.send_signal(signal.SIGCONT)
        time.sleep(3)
        others = [player for player in table if player not in its]
        slowest, retried = max(one.slowest for one in others), sum(one.retried for one in others)
    fate = "killed" if how == signal.SIGKILL else "paused"
    moves = sum(len(player.acknowledged) for player in its)
    yield [f"A primary is {fate}: its players go on after", f"{resumed:.1f} s"]
    yield ["Their acknowledged moves, each standing once", f"{moves:,}"]
    yield ["The others' slowest answer; their retries", f"{slowest * 1000:.0f} ms; {retried}"]


@contextmanager
def _served() -> Iterator[tuple[Cluster, int]]:
    port = free_port()
    with (
        TemporaryDirectory() as folder,
        Cluster(Path(folder), has_replica=True) as cluster,
        launch("--store", cluster.url, "--port", str(port), "--workers", "2"),
    ):
        yield cluster, port


if __name__ == "__main__":
    with _served() as served:
        rows = [*_load(*served), *_move_slots(*served)]
    rows += [*_lose_a_primary(signal.SIGKILL), *_lose_a_primary(signal.SIGSTOP)]
    report.table("On a Redis Cluster", ["", "Measured"], rows)
