"""The manual's settings and steps for Redis, and what the server says of others."""

import os
import re
import shutil
from uuid import uuid4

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


@pytest.mark.parametrize(
    ("settings", "database"),
    [
        ("", 0),
        ("databases 40", 39),
        ("appendonly no", 1),
        ('appendfilename "my games.log"', 0),
        ("appendonly no\ndbfilename games.rdb\nmaxmemory-policy allkeys-lru", 0),
    ],
)
def test_a_snapshot_whose_keys_have_all_expired_is_restored_whole(
    serve, tmp_path, program, settings, database
):
    (folder := tmp_path / "redis").mkdir()
    with RedisServer(folder, f"{MANUAL}\n{settings}", program) as redis:
        admin = Redis(
            "127.0.0.1", redis.port, database, username="admin", password="ADMIN-PASSWORD"
        )
        url = redis.url.replace("//", "//flipgames:PASSWORD@").removesuffix("0") + str(database)
        api = serve("--store", url, *["--lossy-store"] * ("appendonly no" in settings))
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
        admin.set("another:program", "its own", px=2000)
        admin.save()
        assert admin.dbsize() > 5
        eventually(lambda: admin.keys() == [b"flipgames:secret"])
        redis.kill()

        restore = "restore", shutil.move(next(folder.glob("*.rdb")), tmp_path), folder
        for log in {*folder.iterdir()} - {folder / "redis.conf"}:
            assert "Move it elsewhere" in flipgames(*restore).stderr
            log.rename(tmp_path / log.name)
        assert "not a Redis snapshot" in flipgames("restore", folder / "redis.conf", folder).stderr
        assert flipgames(*restore).returncode == 0
        for _ in range(2):
            redis.start()
            eventually(lambda: api.get("/readyz").is_success)
            assert [api.get(path).json() for path in paths] == before
            assert api.act(session, "A h", key="first").headers["idempotent-replayed"]
            assert 86_000 < admin.ttl(admin.keys("*:head")[0]) <= 86_400
            assert admin.ttl(admin.keys("*:scorecard*")[0]) > 86_400
            assert not admin.exists("another:program")
            redis.kill()


@pytest.fixture
def snapshot(tmp_path):
    """A backup with one key, beside an empty folder named `redis`."""
    (tmp_path / "redis").mkdir()
    with RedisServer(tmp_path, "") as redis:
        redis.client.set("flipgames:secret", "kept")
        redis.client.save()
    return tmp_path / "dump.rdb"


def test_a_restore_sees_a_log_in_a_folder_of_any_name(snapshot):
    folder = snapshot.with_name("redis")
    redis, flags = RedisServer(folder), ("--appenddirname", "logs")
    redis.start(*flags)
    redis.kill()
    done = flipgames("restore", snapshot, folder)
    assert (done.returncode, "logs: Redis would read this instead" in done.stderr) == (2, True)
    shutil.rmtree(folder / "logs")
    assert flipgames("restore", snapshot, folder).returncode == 0
    redis.start(*flags)
    try:
        assert redis.client.get("flipgames:secret") == b"kept"
    finally:
        redis.kill()


def test_a_restored_redis_waits_for_no_replica_of_the_one_that_was_saved(
    serve, redis_server, tmp_path
):
    redis_server.client.set("flipgames:replicas", redis_server.client.info()["master_replid"])
    redis_server.client.save()
    (folder := tmp_path / "redis").mkdir()
    assert flipgames("restore", tmp_path / "dump.rdb", folder).returncode == 0
    with RedisServer(folder) as restored:
        assert serve("--store", restored.url).new(P)


def test_a_restore_follows_included_settings(snapshot):
    folder = snapshot.with_name("redis")
    (included := snapshot.with_name("more")).write_text("APPENDFILENAME games.aof\n")
    (folder / "redis.conf").write_text(f"# Don't edit.\nappendfilename a.aof\ninclude {included}\n")
    assert "Start Redis with its usual" in flipgames("restore", snapshot, folder).stdout
    assert [one.name for one in folder.glob("*.aof")] == ["games.aof"]


def test_a_restore_that_finds_no_settings_promises_only_what_it_knows(snapshot):
    said = flipgames("restore", snapshot, snapshot.with_name("redis")).stdout
    assert "appendfilename" in said and "dbfilename" in said and "usual settings" not in said


def test_a_restore_keeps_each_snapshot_that_it_replaces(snapshot):
    folder = snapshot.with_name("redis")
    for newer in b"first", b"second":
        (folder / "dump.rdb").write_bytes(newer)
        assert flipgames("restore", snapshot, folder).returncode == 0
        (folder / "appendonly.aof").unlink()
    assert {b"first", b"second"} < {one.read_bytes() for one in folder.iterdir()}


def test_a_snapshot_that_is_already_in_the_folder_is_restored(snapshot):
    assert flipgames("restore", snapshot, snapshot.parent).returncode == 0
    with RedisServer(snapshot.parent, "") as redis:
        assert redis.client.get("flipgames:secret") == b"kept"


@pytest.mark.parametrize("settings", [DURABLE, "", "maxmemory-policy allkeys-lfu"])
def test_a_restore_renews_long_and_compressed_names_and_shortens_nothing(
    tmp_path, program, settings
):
    lives = {f"flipgames:{{{tag}}}:scorecard": 100 for tag in ("a", "a" * 22, "a" * 200, uuid4())}
    lives |= {f"flipgames:{{7}}:scorecard:{uuid4()}:places": 100, "flipgames:{b}:head": 10**8}
    (folder := tmp_path / "redis").mkdir()
    with RedisServer(tmp_path, settings, program) as redis:
        for key, seconds in lives.items():
            redis.client.set(key, "", ex=seconds)
        redis.client.save()
    flipgames("restore", tmp_path / "dump.rdb", folder, "--session-ttl", 9, "--scorecard-ttl", 991)
    with RedisServer(folder, settings, program) as redis:
        for key, seconds in lives.items():
            assert redis.client.ttl(key) == pytest.approx(max(seconds, 1000), abs=300)


def test_a_snapshot_that_is_cut_short_is_not_restored(snapshot):
    folder = snapshot.with_name("redis")
    snapshot.write_bytes(snapshot.read_bytes()[:-12])
    done = flipgames("restore", snapshot, folder)
    assert (done.returncode, "cut short" in done.stderr, [*folder.iterdir()]) == (2, True, [])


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
