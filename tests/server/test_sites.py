"""The games inside someone else's FastAPI site, and under other hosts than `flipgames serve`."""

import os
import re
import sys
import time
from contextlib import contextmanager

import httpx
import pytest
from websockets.exceptions import InvalidStatus

from flipgames.server import Settings, create_router
from tests.support.api import refused
from tests.support.processes import free_port, listening
from tests.support.samples import ENDLESS, P
from tests.support.streams import events, news, socket

SITE = "tests.server.site:site"
SIGNED_IN = {"Cookie": "user=someone"}
G = f"/games{P}"


@contextmanager
def hosted(folder, *command, store="memory"):
    port, log = free_port(), folder / "host.log"
    command = [sys.executable, "-m", *(part.format(port=port) for part in command), SITE]
    environment = os.environ | {"SITE_STORE": store}
    with (
        log.open("w") as file,
        listening(port, *command, stdout=file, stderr=file, env=environment) as process,
        httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False, timeout=60) as client,
    ):
        client.headers.update(SIGNED_IN)
        client.process = process
        yield client
    assert not re.search("Traceback|Warning", log.read_text())


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with hosted(tmp_path_factory.mktemp("site"), "uvicorn", "--port", "{port}") as client:
        yield client


def new(site, game=G):
    return site.post(f"{game}/sessions", json={"levels": [ENDLESS]}).headers["location"]


def test_the_sites_sign_in_guards_every_route_and_both_streams(site):
    session = new(site)
    paths = site.get("/openapi.json").json()["paths"]
    ours = [(verb, path) for path in paths if path.startswith("/games") for verb in paths[path]]
    assert {("post", f"{G}/sessions/{{session_id}}/actions"), ("get", "/games/healthz")} < {*ours}
    for cookie, status in ("", 401), ("user=banned", 403):
        for verb, path in [*ours, ("get", "/games/play/"), ("post", "/games/play/read")]:
            url = path.replace("{session_id}", session.rpartition("/")[2])
            answer = site.request(verb, url, headers={"Cookie": cookie})
            assert (answer.status_code, [*answer.json()]) == (status, ["detail"]), path
        with (
            pytest.raises(InvalidStatus, match=str(status)),
            socket(site, session, additional_headers={"Cookie": cookie}),
        ):
            pass
    assert site.get(session).json()["version"] == 0


@pytest.mark.parametrize("prefix", ["/games", "/mounted"])
def test_a_game_is_played_under_the_prefix(site, prefix):
    session = new(site, prefix + P)
    assert session.startswith(f"{prefix}{P}/sessions/")
    assert site.get(f"{prefix}/v1/games").json()["games"][1]["url"] == prefix + P
    assert site.get(site.post(f"{session}/share").json()["url"]).is_success
    move = {"json": {"action": "A h"}, "headers": {"Idempotency-Key": "one"}}
    with (
        socket(site, session, additional_headers=SIGNED_IN) as frames,
        events(site, session) as stream,
    ):
        assert news(frames) == news(stream)
        first = site.post(f"{session}/actions", **move)
        assert site.post(f"{session}/actions", **move).content == first.content
        assert news(frames)["session"] == news(stream)["session"] == first.json()["session"]
        assert frames.ask({"type": "action", "action": "A h"})["session"]["version"] == 2
    assert "x-process" in first.headers
    assert site.get(f"{prefix}/play/main.js").is_success


def test_our_errors_are_problem_documents_and_the_sites_own_are_left_alone(site):
    session = new(site)
    as_json = {"Content-Type": "application/json"}
    refused(site.get(f"{G}/sessions/none"), "session_not_found")
    refused(site.post(f"{session}/actions", json={"action": 1}), "invalid_request")
    refused(site.post(f"{session}/actions", content="{", headers=as_json), "malformed_json")
    refused(site.post(f"{G}/sessions", content=" " * 2**23, headers=as_json), "body_too_large")
    assert site.get("/double?number=x").json()["detail"][0]["loc"] == ["query", "number"]
    assert site.get("/nothing").json() == {"detail": "Not Found"}
    assert "/double" in site.get("/openapi.json").json()["paths"]


def test_a_router_refuses_settings_that_only_an_application_can_honour():
    with pytest.raises(ValueError, match="cors_origin would have no effect on a router"):
        create_router(Settings(cors_origin=["https://example.com"]))


@pytest.mark.parametrize(
    ("host", "prefix"),
    [
        ("uvicorn --port {port}", "/games"),
        ("uvicorn --port {port}", "/mounted"),
        ("hypercorn --bind 127.0.0.1:{port} --access-logfile -", "/games"),
        ("gunicorn -k asgi --no-control-socket -b 127.0.0.1:{port} --access-logfile -", "/games"),
    ],
)
def test_each_host_serves_the_games_and_ends_their_streams_when_it_stops(tmp_path, host, prefix):
    with hosted(tmp_path, *host.split()) as site:
        session = new(site, prefix + P)
        assert site.get(f"{session}/hint").status_code == 200
        with pytest.raises(InvalidStatus, match=r"40[13]"), socket(site, f"{G}/sessions/none"):
            pass
        with (
            socket(site, session, additional_headers=SIGNED_IN) as frames,
            events(site, session) as stream,
        ):
            assert news(frames) == news(stream)
            site.process.terminate()
            assert news(stream) == {"type": "end", "reason": "shutting_down"}
            assert [*stream] == []
            assert news(frames)["reason"] == "shutting_down"
        site.process.wait(15)
    log = (tmp_path / "host.log").read_text()
    assert "/hint" in log
    assert session.rpartition("/")[2] not in log
    # Hypercorn passes no signal on to its worker.
    assert ("The site says goodbye." in log) == ("hypercorn" not in host)


def test_preloaded_gunicorn_workers_announce_changes_as_different_senders(tmp_path, redis_server):
    flags = "--preload", "--workers", "2", "--worker-class", "uvicorn.workers.UvicornWorker"
    host = "gunicorn", "--bind", "127.0.0.1:{port}", "--no-control-socket", *flags
    with (
        hosted(tmp_path, *host, store=redis_server.url) as site,
        redis_server.client.pubsub() as ear,
    ):
        session, senders, deadline = new(site), {}, time.monotonic() + 60
        ear.psubscribe("*")
        ear.get_message(timeout=30)
        while len(senders) < 2 and time.monotonic() < deadline:
            moved = site.post(
                f"{session}/actions", json={"action": "A h"}, headers={"Connection": "close"}
            )
            published = next(one for one in ear.listen() if one["type"] == "pmessage")
            senders[moved.headers["x-process"]] = published["data"]
        assert len({*senders.values()}) == 2
