"""The manual's settings and steps for Redis, and what the server says of others."""

import os
import re
import shutil

import pytest

from tests.support.api import eventually, refused
from tests.support.processes import DURABLE, RedisServer, flipgames
from tests.support.proxy import switch
from tests.support.samples import ENDLESS, ROOT, P
from tests.support.streams import events, news

MANUAL = re.search(r"```text\n(appendonly.*?)```", (ROOT / "docs/stores.md").read_text(), re.S)[1]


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


def test_a_snapshot_is_restored_by_the_manuals_steps(serve, tmp_path, program):
    (folder := tmp_path / "redis").mkdir()
    with RedisServer(folder, program=program) as redis:

        def is_idle():
            info = redis.client.info("persistence")
            work = "rdb_bgsave_in_progress", "aof_rewrite_in_progress", "aof_rewrite_scheduled"
            return not any(info[name] for name in work)

        api = serve("--store", redis.url)
        session = api.new(P, levels=[ENDLESS])
        saved = api.act(session, "A h").json()["session"]
        redis.client.bgsave()
        eventually(is_idle)
        api.delete(session)
        redis.kill()

        old = folder.rename(tmp_path / "old")
        folder.mkdir()
        for name in "dump.rdb", "redis.conf":
            shutil.copy(old / name, folder)
        redis.start("--appendonly", "no")
        redis.client.config_set("appendonly", "yes")
        eventually(is_idle)
        redis.kill()
        redis.start()
        assert serve("--store", redis.url).get(session).json() == saved


def test_full_memory_is_server_full_in_any_version(serve, tmp_path, program):
    with RedisServer(tmp_path, program=program) as redis:
        api = serve("--store", redis.url)
        session = api.new(P)
        redis.client.config_set("maxmemory", 1)
        for answer in api.act(session, "A h"), api.post(f"{P}/sessions"), api.get("/readyz"):
            refused(answer, "server_full")


@pytest.mark.parametrize(
    ("settings", "warnings"),
    [
        ("maxmemory-policy allkeys-lru\nappendonly no", ["allkeys-lru", "appendonly no"]),
        ("appendfsync everysec\nuser default off", ["appendfsync everysec", "default user"]),
    ],
)
def test_each_setting_that_loses_data_is_named_at_start_up(serve, tmp_path, settings, warnings):
    with RedisServer(tmp_path, f"{DURABLE}{settings}\nuser all on >word ~* &* +@all") as redis:
        api = serve("--store", redis.url.replace("//", "//all:word@"))
        eventually(lambda: all(warning in api.log.read_text() for warning in warnings))
        assert len(api.log.read_text().splitlines()) == len(warnings)


def test_a_redis_that_is_too_old_is_refused(redis_server):
    def older(data):
        return re.sub(rb"redis_version:\d\.\d", b"redis_version:6.0", data)

    with switch([redis_server.port], older) as port:
        done = flipgames("serve", "--port", 0, "--store", f"redis://127.0.0.1:{port}")
    assert (done.returncode, done.stdout) == (2, "")
    assert "is too old. flipgames needs 6.2 or later" in done.stderr
