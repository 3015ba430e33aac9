"""Real processes are killed and stopped, and every acknowledged move stands exactly once."""

import signal
import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager

import psutil
import pytest

from flipgames.client import Client
from tests.support.api import eventually, refused
from tests.support.clock import TTL
from tests.support.processes import flipgames, free_port
from tests.support.samples import MIRROR, P
from tests.support.streams import events, news, socket

# Every flip moves, so a lost or doubled one shows in the save.
OPEN = {"start": ["A...", "....", "....", "...."], "goal": ["....", ".A..", "....", "...."]}
MAX_MOVES = 20_000


@contextmanager
def load(url, clients=4):
    """Clients that play, retrying, until the block ends; then their sessions are checked."""
    stop, acknowledged = threading.Event(), [[] for _ in range(clients)]

    def play(moves):
        with Client(url, retries=20) as client:
            session = client.gap_flip.create(levels=[OPEN])
            while not stop.is_set() and len(moves) < MAX_MOVES:
                action = "A h" if len(moves) % 3 else "A v"
                version = client.gap_flip.act(session, action).session.version
                moves.append(action)
                assert version == len(moves)
            assert client.gap_flip.save(session)["actions"] == moves

    def progress():
        marks = [len(moves) + 10 for moves in acknowledged]
        eventually(
            lambda: (
                any(one.done() for one in playing)
                or all(len(m) > n for m, n in zip(acknowledged, marks, strict=True))
            )
        )

    with ThreadPoolExecutor(clients) as pool:
        playing = [pool.submit(play, moves) for moves in acknowledged]
        try:
            yield progress
        finally:
            stop.set()
        for one in playing:
            one.result()


def test_kill_9_under_load_again_and_again(serve, shared_store):
    flags = ("--store", shared_store, "--port", free_port())
    api = serve(*flags)
    with load(api.url) as progress:
        for _ in range(5):
            progress()
            api.kill()
            api = serve(*flags)
        progress()


def test_after_kill_9_each_standing_is_its_entrys_record(serve, shared_store):
    flags = ("--store", shared_store, "--port", free_port())
    api, stop, entries = serve(*flags), threading.Event(), []
    game = Client(api.url, retries=20).gap_flip
    contest = game.create_contest(levels=[MIRROR] * 2)

    def play():
        while not stop.is_set():
            entries.append(entry := game.enter(contest))
            for action in "A h", "next-room", "A v", "A h":
                game.act(entry, action)

    with ThreadPoolExecutor(4) as pool:
        playing = [pool.submit(play) for _ in range(4)]
        try:
            for crash in range(1, 4):
                eventually(lambda crash=crash: len(entries) > 10 * crash)
                api.kill()
                api = serve(*flags)
        finally:
            stop.set()
    assert [one.result() for one in playing] and game.contest(contest).total == len(entries)
    assert {(game.standing(one).score, game.record(one).score) for one in entries} == {(0.75, 0.75)}


def test_two_servers_race_on_one_session(serve, shared_store):
    servers = [serve("--store", shared_store) for _ in range(2)]
    session = servers[0].new(P, levels=[OPEN])
    with ThreadPoolExecutor(8) as pool, events(servers[1], session) as frames:
        plain = list(pool.map(lambda n: servers[n % 2].act(session, "A h"), range(200)))
        assert sorted(one.json()["session"]["version"] for one in plain) == list(range(1, 201))
        for version in range(200, 220):
            guards = {"key": str(version)} if version % 2 else {"expected_version": version}
            rivals = [pool.submit(api.act, session, "A v", **guards) for api in servers * 2]
            assert {one.result().json()["session"]["version"] for one in rivals} == {version + 1}
        servers[0].act(session, "undo")
        while news(frames)["session"]["version"] < 221:
            pass
        assert servers[0].get(f"{session}/save").json()["actions"] == ["A h"] * 200 + ["A v"] * 19
        servers[0].delete(session)
        assert news(frames) == {"type": "end", "reason": "deleted"}


def test_redis_is_killed_and_restarted_in_mid_play(serve, redis_server):
    api, other = (serve("--store", redis_server.url) for _ in range(2))
    session = api.new(P, levels=[OPEN])
    with load(api.url) as progress, socket(api, session) as frames:
        next(frames)
        for version in 1, 2:
            progress()
            redis_server.kill()
            refused(api.get(session), "store_unavailable")
            refused(api.get("/readyz"), "store_unavailable")
            assert api.get("/healthz").is_success
            assert api.metric("flipgames_streams") == 1
            assert frames.ask({"type": "restart"})["code"] == "store_unavailable"
            redis_server.start()
            assert api.get("/readyz").is_success
            other.act(session, "A h")
            assert news(frames)["session"]["version"] == version
        progress()
    assert "Traceback" not in api.log.read_text()


def test_a_redis_that_hangs_gives_an_answer_and_a_retry_settles_the_move(serve, redis_server):
    api = serve("--store", redis_server.url)
    session = api.new(P, levels=[OPEN])
    api.act(session, "A v")
    redis_server.process.send_signal(signal.SIGSTOP)
    refused(api.act(session, "A h", key="in doubt"), "store_unavailable")
    steps = [{"session_id": session.rpartition("/")[2], "action": "B h"}] * 100
    results = api.post(f"{P}/steps", json={"steps": steps}).json()["results"]
    assert [result["code"] for result in results] == ["store_unavailable"] * 100
    redis_server.process.send_signal(signal.SIGCONT)
    assert api.act(session, "A h", key="in doubt").json()["session"]["version"] == 2


def test_a_server_starts_before_redis_does(serve, redis_server):
    redis_server.kill()
    api = serve("--store", redis_server.url)
    refused(api.post(f"{P}/sessions"), "store_unavailable")
    redis_server.start()
    assert api.new(P)


@pytest.mark.parametrize("stream", [events, socket])
def test_a_stream_whose_session_ran_out_during_an_outage_says_expired(
    serve, redis_server, clock, stream
):
    api = serve("--store", redis_server.url, "--session-ttl", TTL)
    with stream(api, api.new(P)) as frames:
        next(frames)
        server = psutil.Process(api.process.pid)
        server.suspend()  # Otherwise it could renew the session before Redis is down.
        clock.advance(2 * TTL)
        redis_server.kill()
        server.resume()
        redis_server.start()
        assert news(frames) == {"type": "end", "reason": "expired"}


def test_a_backup_taken_under_load_restores(serve, tmp_path):
    store, copy = f"sqlite:///{tmp_path / 'games.db'}", tmp_path / "my copy #1?.db"
    api = serve("--store", store, "--workers", 2)
    session = api.new(P, levels=[OPEN])
    first = api.act(session, "A h", key="first")
    with load(api.url) as progress:
        progress()
        assert flipgames("backup", "--store", store, copy).returncode == 0
        progress()
    assert copy.stat().st_mode & 0o777 == 0o600
    restored = serve("--store", f"sqlite:///{copy.rename(tmp_path / 'restored.db')}")
    assert restored.act(session, "A h", key="first").content == first.content
    with closing(sqlite3.connect(tmp_path / "restored.db")) as db:
        ids = [one for (one,) in db.execute("SELECT id FROM sessions")]
    assert len(ids) == 5
    for path in (f"{P}/sessions/{one}" for one in ids):
        then, now = (server.get(f"{path}/save").json()["actions"] for server in (restored, api))
        assert then == now[: restored.get(path).json()["version"]] != []
        assert restored.act(path, "A h").is_success
