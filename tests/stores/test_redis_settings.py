"""The manual's settings and steps for Redis, and what the server says of others."""

import os
import re
import shutil

import pytest
from redis import Redis

from tests.support.api import eventually, refused
from tests.support.processes import DURABLE, RedisServer, flipgames
from tests.support.proxy import switch
from tests.support.samples import ENDLESS, ROOT, P
from tests.support.streams import events, news
from tools.cluster import manuals_settings

MANUAL = manuals_settings()[0]


@pytest.fixture(params=["installed", "oldest"])
def program(request):
    if request.param == "oldest":
        return os.environ.get("OLDEST_REDIS") or pytest.skip("OLDEST_REDIS names no Redis 6.2")
    return None


def test_the_manuals_settings_keep_a_game_over_a_restart(serve, tmp_path, program):
    with RedisServer(tmp_path, MANUAL, program) as redis:
        api = serve("--store", redis.url.replace("//", "//flipgames:PASSWORD@"))
        session = api.new(P, levels=[ENDLESS])
        with events(api, session) as frames:
            next(frames)
            moved = api.act(session, "A h").json()["session"]
            assert news(frames)["session"] == moved
        assert (api.metric("flipgames_sessions"), api.log.read_text()) == (1, "")
        redis.process.terminate()
        redis.process.wait()
        redis.start()
        eventually(lambda: api.get("/readyz").is_success)
        assert api.get(session).json() == moved


def test_a_snapshot_whose_keys_have_all_expired_is_restored_whole(serve, tmp_path, program):
    (folder := tmp_path / "redis").mkdir()
    with RedisServer(folder, MANUAL, program) as redis:
        admin = Redis("127.0.0.1", redis.port, username="admin", password="ADMIN-PASSWORD")
        url = redis.url.replace("//", "//flipgames:PASSWORD@")
        api = serve("--store", url)
        card = api.post(f"{P}/scorecards", json={"levels": [ENDLESS]})
        session = f"{P}/sessions/{card.json()['sessions'][0]}"
        api.act(session, "A h", key="first")
        paths = session, card.headers["location"], api.post(f"{session}/share").json()["url"]
        before = [api.get(path).json() for path in paths]
        # A week is the same to Redis as any other time past the deadline.
        with admin.pipeline() as together:
            for key in admin.keys("flipgames:{*"):
                together.pexpire(key, 2000)
            together.execute()
        admin.save()
        assert admin.dbsize() > 5
        eventually(lambda: admin.keys() == [b"flipgames:secret"])
        redis.kill()

        restore = "restore", shutil.move(folder / "dump.rdb", tmp_path), folder
        assert "Move it elsewhere" in flipgames(*restore).stderr
        for log in folder.glob("appendonly*"):
            log.rename(tmp_path / log.name)
        assert "not a Redis snapshot" in flipgames("restore", folder / "redis.conf", folder).stderr
        assert flipgames(*restore).returncode == 0
        for _ in range(2):
            redis.start()
            eventually(lambda: api.get("/readyz").is_success)
            assert [api.get(path).json() for path in paths] == before
            assert api.act(session, "A h", key="first").headers["idempotent-replayed"]
            assert 86_000 < admin.ttl(admin.keys("*:head")[0]) <= 86_400
            redis.kill()


@pytest.mark.parametrize("file", ["docs/operating/stores.md", "compose.yaml"])
def test_the_one_line_that_starts_a_redis_starts_a_fit_one(serve, tmp_path, file):
    flags = re.search(r"(?:redis|valkey)-server (.*)", (ROOT / file).read_text())[1].split()
    redis = RedisServer(tmp_path, "")
    redis.start(*flags)
    try:
        assert serve("--store", redis.url).new(P)
    finally:
        redis.kill()


def test_full_memory_is_server_full_in_any_version(serve, tmp_path, program):
    with RedisServer(tmp_path, program=program) as redis:
        api = serve("--store", redis.url)
        session = api.new(P)
        redis.client.config_set("maxmemory", 1)
        for answer in api.act(session, "A h"), api.post(f"{P}/sessions"), api.get("/readyz"):
            refused(answer, "server_full")


@pytest.mark.parametrize(
    ("settings", "causes"),
    [
        ("maxmemory-policy allkeys-lru\nappendonly no", ["allkeys-lru", "appendonly no"]),
        ("appendfsync everysec\nuser default off", ["appendfsync everysec", "default user"]),
        ("no-appendfsync-on-rewrite yes", ["no-appendfsync-on-rewrite"]),
    ],
)
def test_a_setting_that_loses_data_is_refused_unless_accepted(serve, tmp_path, settings, causes):
    with RedisServer(tmp_path, f"{DURABLE}{settings}\nuser all on >word ~* &* +@all") as redis:
        url = redis.url.replace("//", "//all:word@")
        done = flipgames("serve", "--port", 0, "--store", url)
        assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", len(causes) + 2)
        assert all(cause in done.stderr for cause in [*causes, "--lossy-store"])
        api = serve("--store", url, "--lossy-store")
        assert api.new(P) and api.whole_log() == ""


def test_a_redis_that_starts_late_is_checked_before_it_is_used(serve, tmp_path):
    redis = RedisServer(tmp_path, "appendonly yes")
    api = serve("--store", redis.url)
    with redis:
        for _ in range(2):
            refused(api.post(f"{P}/sessions"), "store_unavailable")
        assert redis.client.keys() == []
        redis.client.config_set("appendfsync", "always")
        assert api.new(P)
        assert api.whole_log().count("appendfsync everysec") == 1


@pytest.mark.parametrize("user", ["", "flipgames:wrong@"])
def test_a_wrong_password_is_named_at_start_up(tmp_path, program, user):
    with RedisServer(tmp_path, MANUAL, program) as redis:
        done = flipgames("serve", "--port", 0, "--store", redis.url.replace("//", f"//{user}"))
    assert (done.returncode, "did not accept the user and password" in done.stderr) == (2, True)


def test_a_redis_that_is_too_old_is_refused(redis_server):
    def older(data):
        return re.sub(rb"redis_version:\d\.\d", b"redis_version:6.0", data)

    with switch([redis_server.port], older) as port:
        done = flipgames("serve", "--port", 0, "--store", f"redis://127.0.0.1:{port}")
    assert (done.returncode, done.stdout) == (2, "")
    assert "is too old. flipgames needs 6.2 or later" in done.stderr
