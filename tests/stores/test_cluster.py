"""What only a Redis Cluster has. The suite for every store runs on one too."""

import asyncio
import re
import signal
from base64 import urlsafe_b64decode, urlsafe_b64encode
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from uuid import uuid4

import pytest

from flipgames.client import Client
from flipgames.stores.base import random_id
from flipgames.stores.redis.slots import id_in, slot_of, tag_of
from flipgames.stores.redis.url import node_url
from tests.support.api import eventually, refused
from tests.support.processes import flipgames, free_port, need, run
from tests.support.proxy import switch
from tests.support.samples import ENDLESS, MIRROR, ROOT, P
from tests.support.streams import events
from tools.cluster import Cluster, ClusterNode


def slot_of_session(path):
    return slot_of(path.rpartition("/")[2])


def test_the_wrong_kind_of_url_is_refused_and_the_right_one_named(cluster, redis_server):
    for url, advice in [
        (node_url(cluster.url), "Start its URL with redis+cluster://"),
        (redis_server.url.replace("://", "+cluster://"), "Take +cluster out"),
        (cluster.url.replace(":PASSWORD", ":wrong"), "did not accept the user and password"),
        (f"{cluster.url}/3", "'db' must be 0"),
        (f"{cluster.url}?ssl_ca_certs=ca.pem", "is for TLS"),
    ]:
        done = flipgames("serve", "--port", 0, "--store", url)
        assert done.returncode and advice in done.stderr and "Traceback" not in done.stderr


def test_a_nodes_url_keeps_the_user_and_tls():
    url = node_url("rediss+cluster://me:p%40ss@seed:7000?ssl_ca_certs=ca.pem", ("::1", 7001))
    assert url == "rediss://me:p%40ss@[::1]:7001?ssl_ca_certs=ca.pem"


def test_a_server_starts_before_its_cluster(serve):
    api = serve("--store", f"redis+cluster://127.0.0.1:{free_port()}")
    for answer in api.post(f"{P}/sessions"), api.get("/readyz"):
        refused(answer, "store_unavailable")


@pytest.mark.parametrize("slot", [0, 1, 8191, 16383])
def test_an_id_can_be_made_for_any_slot(slot):
    ids = {id_in(slot, random_id()) for _ in range(200)}
    assert (len(ids), {*map(slot_of, ids)}, slot_of(tag_of(slot))) == (200, {slot}, slot)
    assert all(urlsafe_b64encode(urlsafe_b64decode(f"{id}==")).decode()[:22] == id for id in ids)


def test_a_scorecards_slot_depends_on_the_secret_and_not_on_its_id_alone(cluster, serve):
    game = Client(serve("--store", cluster.url).url).gap_flip
    cards = [game.create_scorecard(levels=[MIRROR] * 3) for _ in range(6)]
    assert [len({*map(slot_of, card.sessions)}) for card in cards] == [1] * 6
    assert any(slot_of(card.id) != slot_of(card.sessions[0]) for card in cards)
    cluster.holder_of(slot_of("flipgames:secret")).client.set("flipgames:secret", "another")
    refused(
        serve("--store", cluster.url).get(f"{P}/scorecards/{cards[0].id}"), "scorecard_not_found"
    )


def test_a_scorecard_is_kept_where_release_1_2_keeps_it(cluster, serve):
    """All else is as in one Redis, of which there are fixtures."""
    cluster.holder_of(slot_of("flipgames:secret")).client.set("flipgames:secret", "a secret")
    key = {"Idempotency-Key": "0b9f6f0e-6a53-4a4e-9a44-0d1b1c6f5e11"}
    api = serve("--store", cluster.url)
    api.post(f"{P}/scorecards", json={"levels": [MIRROR]}, headers=key).raise_for_status()
    names = [name for node in cluster.nodes for name in node.client.keys("*scorecard:*")]
    assert names == [b"flipgames:{48945}:scorecard:jG3Xoarig4Zsz3KeAJr6aA"]


@pytest.mark.anyio
async def test_no_node_of_three_takes_more_than_40_percent_or_hears_anothers_moves(
    cluster, backend
):
    player = await backend(cluster.url)

    async def play():
        session = await player.new(key=str(uuid4()))
        player.store.follow(session)
        for number in range(3):
            await player.act(session, "A h", key=str(number))

    for node in cluster.nodes:
        node.client.config_resetstat()
    for _ in range(15):  # With 1,500 sessions, chance alone passes 40% once in ten million runs.
        await asyncio.gather(*(play() for _ in range(100)))
    counts = [node.commands() for node in cluster.nodes]
    assert max(counts) <= 0.4 * sum(counts)
    assert not any(b"publish_received" in node.cluster("INFO") for node in cluster.nodes)


def test_moves_scorecards_and_streams_go_on_while_their_slot_moves(cluster, serve):
    here, there = serve("--store", cluster.url), serve("--store", cluster.url)
    game = Client(here.url, retries=20).gap_flip
    card = game.create_scorecard(levels=[ENDLESS | {"par": 1}] * 2)
    session, slot = f"{P}/sessions/{card.sessions[0]}", slot_of(card.sessions[0])
    with ThreadPoolExecutor(1) as pool, events(there, session) as frames:
        moves = []
        for _ in range(3):
            cluster.move(
                [slot], lambda: moves.append(pool.submit(game.act, card.sessions[0], "A h"))
            )
            assert [move.result().session.version for move in moves] == [*range(1, len(moves) + 1)]
            channel, holder = f"flipgames:{{{card.sessions[0]}}}:head", cluster.holder_of(slot)
            eventually(lambda node=holder, name=channel: node.client.pubsub_shardnumsub(name)[0][1])
        assert any(frame["session"]["version"] == len(moves) for frame in frames)
    assert game.scorecard(card).episodes[0].actions == len(moves)


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGSTOP], ids=["dies", "hangs"])
def test_a_failover_loses_no_acknowledged_move_and_others_play_on(serve, tmp_path, how):
    with Cluster(tmp_path, has_replica=True) as cluster:
        api, primary = serve("--store", cluster.url), cluster.nodes[0]
        sessions = [api.new(P, levels=[ENDLESS]) for _ in range(60)]
        its, others = (
            next(
                one for one in sessions if (cluster.holder_of(slot_of_session(one)) is primary) == b
            )
            for b in (True, False)
        )
        api.act(its, "A h").raise_for_status()
        primary.cut_off_replicas()
        refused(api.act(its, "A v", key="unsure"), "store_unavailable")
        primary.process.send_signal(how)
        with ThreadPoolExecutor(1) as pool:
            waiting = pool.submit(api.get, its)
            assert api.act(others, "A h").is_success and api.get("/readyz").is_success
            # Neither waited for the primary that hangs.
            assert how == signal.SIGKILL or not waiting.done()
            refused(waiting.result(), "store_unavailable")
        eventually(lambda: api.get(its).is_success)
        primary.process.send_signal(signal.SIGCONT)
        assert api.get(its).json()["version"] == 1
        assert api.act(its, "A v", key="unsure").json()["session"]["version"] == 2


def test_the_manuals_command_makes_a_cluster_whose_replicas_can_log_in(tmp_path):
    command = re.search(r"```sh\n(REDISCLI.*)", (ROOT / "docs/operating/stores.md").read_text())[1]
    with ExitStack() as stack:
        nodes = []
        for number in range(6):
            nodes.append(ClusterNode(tmp_path / str(number), ""))
            stack.callback(nodes[-1].kill)
        addresses = " ".join(f"127.0.0.1:{node.port}" for node in nodes)
        run("bash", "-c", command.replace("NODES", addresses) + " --cluster-yes", cwd=tmp_path)
        links = lambda: [node.client.info().get("master_link_status") for node in nodes]  # noqa: E731
        eventually(lambda: links().count("up") == 3)
        eventually(lambda: not nodes[0].client.info()["rdb_bgsave_in_progress"])
        assert nodes[0].client.bgsave()


def test_a_certificate_that_does_not_cover_the_announced_addresses_is_named(serve, tmp_path):
    def make_certificate(names):
        make = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=redis"
        files = "-keyout", "key.pem", "-out", "cert.pem"
        run(
            need("openssl"),
            *make.split(),
            "-addext",
            f"subjectAltName={names}",
            *files,
            cwd=tmp_path,
        )

    make_certificate("DNS:localhost")
    port, certificate = free_port(), tmp_path / "cert.pem"
    settings = (
        f"tls-port {port}\ntls-cert-file {certificate}\ntls-key-file {tmp_path}/key.pem\n"
        f"tls-ca-cert-file {certificate}\ntls-auth-clients no\ntls-cluster yes\n"
        "cluster-announce-ip 127.0.0.1\n"
    )
    node = ClusterNode(tmp_path / "node", settings)
    try:
        node.cluster("ADDSLOTSRANGE", 0, 16383)
        url = f"rediss+cluster://flipgames:PASSWORD@localhost:{port}?ssl_ca_certs={certificate}"
        done = flipgames("serve", "--port", 0, "--store", url)
        assert (done.returncode, done.stdout) == (2, "")
        assert "certificate is not valid for '127.0.0.1'" in done.stderr
        make_certificate("DNS:localhost,IP:127.0.0.1")
        node.client.config_set("tls-cert-file", str(certificate))
        api = serve("--store", url)
        eventually(lambda: api.post(f"{P}/sessions").is_success)
    finally:
        node.kill()


def test_a_proxy_over_shards_is_refused_by_name(tmp_path):
    """A node that denies being one refuses keys in several slots, just as such a proxy does."""
    node = ClusterNode(tmp_path / "node", "")
    try:
        node.cluster("ADDSLOTSRANGE", 0, 16383)
        eventually(lambda: b"cluster_state:ok" in node.cluster("INFO"))
        deny = lambda data: data.replace(b"cluster_enabled:1", b"cluster_enabled:0")  # noqa: E731
        with switch([node.port], deny) as port:
            url = f"redis://flipgames:PASSWORD@127.0.0.1:{port}"
            done = flipgames("serve", "--port", 0, "--store", url)
    finally:
        node.kill()
    assert (done.returncode, "a proxy over several shards" in done.stderr) == (2, True)
