"""What a session costs in memory, a million at once, and a soak."""

import time
from concurrent.futures import ThreadPoolExecutor
from tempfile import TemporaryDirectory
from typing import Any, cast
from uuid import uuid4

import httpx
from redis import Redis
from websockets.sync.client import connect

from benchmarks import report, sockets, walks
from benchmarks.load import Round, wrk
from benchmarks.servers import Server, flipgames, peer, serving, store_url
from benchmarks.workloads import GAME, ROOM, TEXT_FLIPS, gauge, moves, new_sessions
from flipgames.client import Client
from flipgames.engine.fields import Json

_MILLION = 1_000_000
_TTL = 600
_PLAYED = 1500
_SOAK_MINUTES = 5


def million() -> list[list[str]]:
    # Room above the million for the last burst, and a life short enough to see them expire.
    with flipgames("memory", "--max-sessions", "1200000", "--session-ttl", str(_TTL)) as server:

        def play() -> Round:
            return wrk(server, moves(new_sessions(server, 256)), 10)

        rounds = {"Empty": play()}
        began, before, filling = time.monotonic(), server.memory(), []
        while (held := gauge(server, "flipgames_sessions")) < _MILLION:
            if time.monotonic() > began + _TTL - 30:
                raise RuntimeError("This machine cannot make a million sessions before they expire")
            filling.append(wrk(server, [(f"{GAME}/sessions", {})], 5))
        each = (server.memory() - before) / held
        creating = Round(*map(max, zip(*filling, strict=True)))
        rounds["Creating the million, worst round"] = creating
        rounds[f"Holding {held:,}"] = full = play()
        time.sleep(began + _TTL + 1 - time.monotonic())
        sweeping = play()
        rounds[f"While {held - gauge(server, 'flipgames_sessions'):,} expire"] = sweeping
    rows = [[name, f"{one.p99:.2f}", f"{one.worst:.0f}"] for name, one in rounds.items()]
    report.table("A million sessions", ["", "p99, ms", "Worst, ms"], rows)
    sizes = {"flipgames": each, "boardgame.io": _boardgame_session(), "OpenEnv": _openenv_session()}
    report.table(
        "An idle session", ["", "Bytes"], [[name, f"{n:,.0f}"] for name, n in sizes.items()]
    )
    return [
        report.at_most("An idle campaign session", each, 400, " bytes"),
        report.at_most("Worst wait while they are created", creating.worst, 50, " ms"),
        report.at_most("p99 with a million, to empty", full.p99 / rounds["Empty"].p99, 3),
        report.at_most("p99 while they expire, to empty", sweeping.p99 / rounds["Empty"].p99, 3),
    ]


def played() -> list[list[str]]:
    """Each kind has a server of its own, so that it reuses no memory that the other has freed."""

    def size(keyed: bool) -> float:
        with flipgames("memory") as server:
            wrk(server, walks.moves(walks.new_walks(server, 100, 20)), 1, keyed=keyed)
            before = server.memory()
            with httpx.Client(base_url=server.url) as http:
                for number in range(_PLAYED):
                    one = walks.walk(number % 100, 20)
                    session = http.post(f"{GAME}/sessions", json={"levels": [one.room]})
                    for flip in one.flips:
                        key = {"Idempotency-Key": str(uuid4())} if keyed else {}
                        path = f"{session.headers['location']}/actions"
                        http.post(path, json={"action": flip}, headers=key).raise_for_status()
            return (server.memory() - before) / _PLAYED

    keyed, in_redis = size(keyed=True), _in_redis(300)
    sizes = {
        "After 20 moves with keys": keyed,
        "After 20 moves with none": size(keyed=False),
        "In Redis, after 300 moves with keys": in_redis,
    }
    report.table("A session", ["", "Bytes"], [[name, f"{n:,.0f}"] for name, n in sizes.items()])
    return [
        report.at_most("A session after 20 keyed moves", keyed, 1_500, " bytes"),
        report.at_most("A session in Redis after 300", in_redis, 20_000, " bytes"),
    ]


def _in_redis(length: int, sessions: int = 20) -> float:
    """Redis's MEMORY USAGE for the keys of a session that the Python client has played."""
    with (
        TemporaryDirectory() as folder,
        store_url("Redis", folder) as url,
        serving(url) as server,
        Client(server.url) as client,
    ):
        for one in (walks.walk(seed, length) for seed in range(sessions)):
            session = client.gap_flip.create(levels=[cast(Json, one.room)])
            for flip in one.flips:
                client.gap_flip.act(session, flip)
        redis: Any = Redis.from_url(url)
        return float(sum(redis.memory_usage(key, 0) for key in redis.scan_iter())) / sessions


def _boardgame_session() -> float:
    with peer("boardgame.io") as server:
        create = [("/games/counter/create", {"numPlayers": 1})]
        wrk(server, create, 2)
        before, made = server.memory(), wrk(server, create, 10).rate * 10
        return (server.memory() - before) / made


def _openenv_session() -> float:
    """Its sessions last only as long as their sockets, so the socket is in the figure."""
    with peer("OpenEnv") as server:
        few, many = (sockets.openenv_players(server, number) for number in (50, 550))
        before = sockets.memory_while_connected(server, few)
        return (sockets.memory_while_connected(server, many) - before) / 500


def soak() -> list[list[str]]:
    with flipgames("memory") as server, ThreadPoolExecutor(8) as pool:
        end = time.monotonic() + 60 * _SOAK_MINUTES
        clients = [pool.submit(_churn, server, end) for _ in range(8)]
        sizes = []
        for _ in range(_SOAK_MINUTES):
            time.sleep(60)
            sizes.append(server.memory() / 2**20)
        lives = sum(client.result() for client in clients)  # Any error ends the benchmark here.
        time.sleep(1)
        left = gauge(server, "flipgames_sessions") + gauge(server, "flipgames_streams")
    row = [f"{lives:,}", ", ".join(f"{size:.1f}" for size in sizes), str(left)]
    report.table("Soak", ["Sessions", "MiB after each minute", "Sessions and streams left"], [row])
    return [
        report.at_most("Memory after the soak, to its first minute", sizes[-1] / sizes[0], 1.05)
    ]


def _churn(server: Server, end: float) -> int:
    lives = 0
    with Client(server.url, retries=0) as client, httpx.Client() as http:
        while time.monotonic() < end:
            session = client.gap_flip.create(levels=[{**ROOM, "name": str(time.monotonic())}])
            url = f"{server.url}{GAME}/sessions/{session.id}"
            with (
                http.stream("GET", f"{url}/events") as events,
                connect(f"ws{url[4:]}/ws", proxy=None) as socket,
            ):
                for flip in TEXT_FLIPS:
                    client.gap_flip.act(session, flip)
                client.gap_flip.batch(session, TEXT_FLIPS * 30)
                client.gap_flip.delete(session)
                # Every other life drops its streams unread.
                if lives % 2 and not (
                    b"deleted" in events.read() and "deleted" in str(list(socket))
                ):
                    raise RuntimeError("A stream did not say why it ended")
            lives += 1
    return lives
