"""python -m benchmarks.soak_cluster

Keyed players go on while their slots move around a Redis Cluster, and then while a primary that has
a replica is killed.
"""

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
_SETTINGS = "appendfsync always\ncluster-node-timeout 2000\n"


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
    check_moves("a cluster", [*table], [*table.values()])
    yield ["Slots moved under play", f"{_ROUNDS_OF_MOVES * _PLAYERS:,}"]
    yield ["Moves meanwhile, each standing once", f"{sum(len(p.acknowledged) for p in table):,}"]
    yield ["Of those, retried", f"{sum(player.retried for player in table):,}"]


def _kill_a_primary(cluster: Cluster, port: int) -> Iterator[list[str]]:
    primary = cluster.nodes[0]
    with _playing(port) as table:
        its = [player for player in table if cluster.holder_of(_slot(table[player])) is primary]
        time.sleep(3)
        primary.kill()
        killed = time.monotonic()
        time.sleep(0.2)  # Answers that were on their way do not count as play resumed.
        wait_for_a_move_by_each(its)
        resumed = time.monotonic() - killed
        time.sleep(3)
    others = {player: session for player, session in table.items() if player not in its}
    check_moves("the other primaries", [*others], [*others.values()])
    moves = sum(len(player.acknowledged) for player in its)
    standing = sum(player.http.get(table[player]).json()["version"] for player in its)
    if standing > moves:
        raise RuntimeError(f"{moves} moves were acknowledged, and {standing} stand")
    yield ["A primary is killed: its players go on after", f"{resumed:.1f} s"]
    yield ["Acknowledged moves that its replica lacked", f"{moves - standing} of {moves:,}"]
    yield ["The others' slowest answer", f"{max(one.slowest for one in others) * 1000:.0f} ms"]
    yield ["The others' moves that were retried", f"{sum(one.retried for one in others):,}"]


if __name__ == "__main__":
    port = free_port()
    with (
        TemporaryDirectory() as folder,
        Cluster(Path(folder), _SETTINGS, has_replica=True) as cluster,
        launch("--store", cluster.url, "--port", str(port), "--workers", "2"),
    ):
        rows = [*_load(cluster, port), *_move_slots(cluster, port), *_kill_a_primary(cluster, port)]
    report.table("On a Redis Cluster", ["", "Measured"], rows)
