import asyncio
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from uuid import uuid4

import pytest
from redis.crc import key_slot

from flipgames.client import Client
from flipgames.stores.redis.store import RedisStore
from tests.support.api import eventually, refused
from tests.support.processes import RedisServer, flipgames
from tests.support.proxy import switch
from tests.support.samples import ENDLESS, P, campaign
from tests.support.streams import events, news, socket


@pytest.fixture
def api(serve, redis_server):
    return serve("--store", redis_server.url)


@pytest.fixture
def session(api):
    session = api.new(P, levels=[ENDLESS])
    api.act(session, "A h", key="key")
    return session


def test_a_sessions_keys_share_a_slot_and_an_expiry_and_go_together(api, session, redis_server):
    keys = redis_server.client.keys()
    assert (len(keys), len(set(map(key_slot, keys)))) == (4, 1)
    assert all(86_000 < redis_server.client.ttl(key) <= 86_400 for key in keys)
    api.delete(session)
    [mark] = redis_server.client.keys()
    assert mark.endswith(b":deleted") and 0 < redis_server.client.ttl(mark) <= 60


def test_a_full_redis_refuses_growth_whole_but_reads_and_deletes(api, session, redis_server):
    redis_server.client.config_set("maxmemory", 1)
    refused(api.act(session, "A h"), "server_full")
    refused(api.post(f"{P}/sessions"), "server_full")
    assert api.get(session).json()["version"] == 1
    refused(api.get("/readyz"), "server_full")
    assert "\nflipgames_store_writable 0.0" in api.get("/metrics").text
    assert api.delete(session).status_code == 204
    redis_server.client.config_set("maxmemory", 0)
    assert (api.get("/readyz").status_code, api.metric("flipgames_store_writable")) == (200, 1)


def test_after_a_restore_from_backup_no_cache_is_trusted(api, session, redis_server, serve):
    client = redis_server.client
    backup = {key: client.dump(key) for key in client.keys()}  # noqa: SIM118
    api.act(session, "A h")
    for key, value in backup.items():
        client.restore(key, 60_000, value, replace=True)
    serve("--store", redis_server.url).act(session, "A v")
    assert api.get(f"{session}/save").json()["actions"] == ["A h", "A v"]


@pytest.mark.parametrize("other_move", [None, "A v"], ids=["a lower version", "the same version"])
def test_streams_follow_a_session_that_goes_back(api, session, redis_server, other_move):
    client, game = redis_server.client, Client(api.url).gap_flip

    def dump():
        return {key: client.dump(key) for key in client.keys()}  # noqa: SIM118

    def go_back_to(backup):
        with client.pipeline() as together:
            for key, value in backup.items():
                together.restore(key, 60_000, value, replace=True)
            together.execute()

    start = dump()
    if other_move:
        api.act(session, other_move)
    truth, backup = api.get(session).json(), dump()
    go_back_to(start)
    lost = api.act(session, "A h").json()["session"]
    with socket(api, session) as frames, closing(game.watch(lost["id"])) as watched:
        assert next(frames)["session"] == next(watched).model_dump(by_alias=True) == lost
        go_back_to(backup)
        assert news(frames)["session"] == next(watched).model_dump(by_alias=True) == truth


def test_a_session_that_lost_a_key_to_eviction_is_gone_not_wrong(api, session, redis_server):
    redis_server.client.delete(*redis_server.client.keys("*:journal"))
    refused(api.act(session, "A h"), "session_not_found")


def test_a_session_from_a_newer_release_is_left_alone(api, session, redis_server):
    (head,) = redis_server.client.keys("*:head")
    redis_server.client.set(head, "99 something else")
    refused(api.act(session, "A h"), "store_unavailable")
    refused(api.delete(session), "store_unavailable")
    assert redis_server.client.get(head) == b"99 something else"
    eventually(lambda: "newer release" in api.log.read_text())


def test_16_keyed_moves_take_under_5_kb(api, redis_server):
    session = api.new(P, levels=campaign("gap-flip")[-1:])
    for number in range(16):
        api.act(session, f"{'AB'[number % 2]} {'hvv'[number % 3]}", key=str(uuid4()))
    client = redis_server.client
    assert sum(client.memory_usage(key, samples=0) for key in client.scan_iter()) < 5000


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("redis://:secret@127.0.0.1:1?ssl_cert_reqs=none", "ssl_cert_reqs is for TLS"),
        ("redis://:secret@127.0.0.1:1?decode_responses=true", "decode_responses does not apply"),
        ("redis://:secret@127.0.0.1:1?timout=1", "timout does not apply"),
        ("redis://:secret@127.0.0.1:1?protocol=9", "protocol"),
        ("rediss://:secret@127.0.0.1:1?ssl_cert_reqs=perhaps", "perhaps"),
    ],
)
def test_a_url_with_an_option_that_does_not_apply_is_refused_at_start_up(url, cause):
    done = flipgames("serve", "--port", 0, "--store", url)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert cause in done.stderr
    assert "secret" not in done.stderr


def test_options_that_apply_are_used(serve, redis_server):
    assert serve("--store", f"{redis_server.url}?client_name=games&socket_timeout=5").new(P)
    assert "games" in [client["name"] for client in redis_server.client.client_list()]


@pytest.fixture
def replica(redis_server, tmp_path_factory):
    with RedisServer(tmp_path_factory.mktemp("replica")) as replica:
        redis_server.client.config_set("repl-diskless-sync-delay", 0)
        replica.client.replicaof("127.0.0.1", redis_server.port)
        eventually(lambda: redis_server.client.info().get("slave0", {}).get("state") == "online")
        yield replica


def test_after_a_failover_the_server_finds_the_new_primary(serve, redis_server, replica):
    old, new, ports = redis_server, replica, [redis_server.port]
    with switch(ports) as port:
        api = serve("--store", f"redis://127.0.0.1:{port}")
        session = api.new(P, levels=[ENDLESS])
        with ThreadPoolExecutor(8) as pool:  # The server then holds several connections.
            list(pool.map(lambda _: api.new(P), range(40)))
        new.client.replicaof("NO", "ONE")
        old.client.replicaof("127.0.0.1", new.port)
        refused(api.get("/readyz"), "store_unavailable")
        refused(api.act(session, "A h"), "store_unavailable")
        ports.append(new.port)
        eventually(lambda: api.get("/readyz").is_success)
        versions = [api.act(session, "A h").json()["session"]["version"] for _ in range(9)]
        assert versions == [*range(1, 10)]


def test_nothing_is_acknowledged_that_a_replica_which_is_cut_off_lacks(
    serve, redis_server, replica
):
    api = serve("--store", redis_server.url)
    session = api.new(P, levels=[ENDLESS])
    api.post(f"{session}/share")
    replica.client.replicaof("NO", "ONE")
    # This one starts after the primary has stopped listing the replica.
    late, lossy = (
        serve("--store", redis_server.url),
        serve("--store", redis_server.url, "--lossy-store"),
    )
    for server in api, late:  # The second time, each is a retry that has nothing left to write.
        refused(server.act(session, "A h", key="unsure"), "store_unavailable")
        refused(server.delete(f"{session}/share"), "store_unavailable")
    assert lossy.get(session).json()["version"] == 1
    assert 300 < redis_server.client.ttl("flipgames:replicas") <= 330
    promoted = serve("--store", replica.url)
    assert promoted.act(session, "A h", key="unsure").json()["session"]["version"] == 1
    redis_server.client.pexpire("flipgames:replicas", 1)
    eventually(lambda: api.act(session, "A h", key="unsure").is_success)


def test_a_primary_that_restarts_still_waits_for_its_replica(serve, redis_server, replica):
    api = serve("--store", redis_server.url)
    session = api.new(P, levels=[ENDLESS])
    replica.client.replicaof("NO", "ONE")
    redis_server.kill()
    redis_server.start()
    late = serve("--store", redis_server.url)
    for server in api, api, late:  # The first may only find that its connection has gone.
        refused(server.act(session, "A h", key="unsure"), "store_unavailable")
    redis_server.client.config_set("repl-diskless-sync-delay", 0)
    replica.client.replicaof("127.0.0.1", redis_server.port)
    eventually(lambda: api.act(session, "A h", key="unsure").is_success)


def test_a_promoted_replica_waits_for_nobody_even_after_a_restart(serve, redis_server, replica):
    session = serve("--store", redis_server.url).new(P, levels=[ENDLESS])
    eventually(lambda: not replica.client.info()["aof_rewrite_in_progress"])
    replica.client.replicaof("NO", "ONE")
    for version in 1, 2:
        moved = serve("--store", replica.url).act(session, "A h")
        assert moved.json()["session"]["version"] == version
        replica.kill()
        replica.start()


def test_a_replica_is_noticed_while_nobody_plays(api, redis_server, replica):
    eventually(lambda: redis_server.client.exists("flipgames:replicas"))


@pytest.mark.anyio
async def test_news_is_pushed_for_followed_sessions_even_after_a_restart(redis_server):
    ours, theirs = (RedisStore(None, 0, redis_server.url, 60, 60, False) for _ in range(2))
    async with asyncio.timeout(30):
        await asyncio.gather(ours.open(), theirs.open())
        ours.follow("a")
        assert await ours.wait_for_news() == {"a"}
        await asyncio.to_thread(lambda: (redis_server.kill(), redis_server.start()))
        assert await ours.wait_for_news() == {"a"}
        ours.follow("b")
        assert await ours.wait_for_news() == {"b"}
        for store, session_id in (ours, "a"), (theirs, "c"), (theirs, "b"):
            await store.delete(session_id)
        assert await ours.wait_for_news() == {"b"}
        ours.unfollow("a")
        ours.unfollow("b")
        await asyncio.to_thread(eventually, lambda: not redis_server.client.pubsub_channels())
    await asyncio.gather(ours.close(), theirs.close())


def test_a_stream_hears_of_a_change_even_where_channels_are_forbidden(serve, redis_server):
    redis_server.client.execute_command("ACL", "SETUSER", "default", "resetchannels")
    api, other = (serve("--store", redis_server.url) for _ in range(2))
    session = api.new(P, levels=[ENDLESS])
    with events(api, session) as frames:
        next(frames)
        eventually(lambda: "forbids the channels" in api.log.read_text())
        connections = redis_server.client.info()["total_connections_received"]
        assert other.act(session, "A h").json()["session"] == news(frames)["session"]
    assert redis_server.client.info()["total_connections_received"] == connections


def test_a_stream_does_not_take_the_only_connection(serve, redis_server):
    api = serve("--store", f"{redis_server.url}?max_connections=1")
    session = api.new(P, levels=[ENDLESS])
    with events(api, session) as frames:
        next(frames)
        eventually(redis_server.client.pubsub_channels)
        assert api.act(session, "A h").json()["session"] == news(frames)["session"]


def test_games_in_progress_go_on_after_creation_is_refused(api, session, redis_server):
    used = redis_server.client.info()["used_memory"]
    redis_server.client.config_set("maxmemory", int(used * 1.08))
    refused(api.post(f"{P}/sessions"), "server_full")
    refused(api.post(f"{P}/scorecards", json={"levels": [ENDLESS]}), "server_full")
    assert api.act(session, "A h", key="another").is_success
