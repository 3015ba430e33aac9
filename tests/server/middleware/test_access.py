import json
import logging

import pytest
from fastapi.testclient import TestClient
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from flipgames.server import Settings, create_app
from flipgames.server.runtime.logs import JsonFormatter, TextFormatter
from tests.support.api import OPENAPI, refused
from tests.support.processes import plain_uvicorn
from tests.support.samples import G, P
from tests.support.streams import events, socket
from tests.support.wire import wire

ALLOWED = "access-control-allow-origin"


def preflight(api, origin):
    asked = {
        "Access-Control-Request-Method": "POST",
        "Access-Control-Request-Headers": "idempotency-key",
    }
    return api.options(f"{G}/sessions", headers={"Origin": origin, **asked})


@pytest.mark.parametrize(
    "origin",
    ["http://localhost:5173", "https://127.0.0.1", "http://[::1]:8080", "http://app.localhost"],
)
def test_loopback_origins_are_admitted_errors_and_sockets_too(api, origin):
    assert preflight(api, origin).headers["access-control-allow-headers"] == "idempotency-key"
    headers = {"Origin": origin, "Content-Type": "application/json"}
    for body in b"{}", b"{", b" " * 5_000_000:
        answer = api.post(f"{G}/sessions", content=body, headers=headers)
        assert answer.headers[ALLOWED] == origin
        assert (
            answer.headers["access-control-expose-headers"]
            == "Location, Retry-After, Idempotent-Replayed"
        )
    with socket(api, api.new(G), origin=origin) as frames:
        assert next(frames)["type"] == "session"


@pytest.mark.parametrize(
    "origin",
    ["https://example.com", "http://localhost.example.com", "http://127.0.0.1.example.com", "null"],
)
def test_other_origins_are_not(api, origin):
    assert f'"{origin}"' in refused(preflight(api, origin), "origin_not_allowed")["detail"]
    assert ALLOWED not in api.get("/v1/games", headers={"Origin": origin}).headers
    with pytest.raises(InvalidStatus) as caught, socket(api, api.new(G), origin=origin):
        pass
    assert json.loads(caught.value.response.body)["code"] == "origin_not_allowed"


def test_an_origin_can_be_added_as_people_paste_it(serve):
    api = serve("--cors-origin", "https://Example.com:443/")
    assert preflight(api, "https://example.com").headers[ALLOWED] == "https://example.com"
    assert preflight(api, "http://localhost").is_success
    refused(preflight(api, "https://example.org"), "origin_not_allowed")


@pytest.mark.parametrize("origin", [{"Origin": "https://example.com"}, {"Origin": "null"}, {}])
def test_another_site_can_link_to_the_server_but_change_nothing(serve, origin):
    api = serve()
    session = api.new(P)
    headers = {"Sec-Fetch-Site": "cross-site", **origin}
    for path in f"{P}/sessions", f"{session}/fork", f"{session}/restart":
        refused(api.post(path, headers=headers), "origin_not_allowed")
    assert api.metric("flipgames_sessions") == 1
    assert api.get(session, headers=headers).json()["version"] == 0
    assert api.get("/play/", headers=headers).is_success
    assert api.post(
        f"{P}/sessions", headers={**headers, "Sec-Fetch-Site": "same-origin"}
    ).is_success


def test_apps_and_local_files_can_be_admitted(serve):
    origins = ["capacitor://localhost", "tauri://localhost", "null"]
    api = serve("--cors-origin", ",".join(origins))
    for origin in [*origins, "http://localhost:5173"]:
        created = api.post(
            f"{P}/sessions", headers={"Sec-Fetch-Site": "cross-site", "Origin": origin}
        )
        assert (created.status_code, created.headers[ALLOWED]) == (201, origin)
        with socket(api, created.headers["location"], origin=origin) as frames:
            assert next(frames)["type"] == "session"


def test_a_page_on_a_rebound_name_gets_nothing(api):
    session, host = api.new(P), {"Host": "rebound.example:8000"}
    for origin in "http://rebound.example:8000", "null":
        for method, path in ("POST", f"{P}/sessions"), ("DELETE", session):
            answer = api.request(method, path, headers={**host, "Origin": origin})
            assert "--allowed-host" in refused(answer, "host_not_allowed")["detail"]
    refused(api.get("/metrics", headers=host), "host_not_allowed")
    with (
        wire(api) as line,
        pytest.raises(InvalidStatus) as caught,
        connect(
            f"ws://rebound.example{session}/ws", sock=line.socket, origin="http://rebound.example"
        ),
    ):
        pass
    assert json.loads(caught.value.response.body)["code"] == "host_not_allowed"


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "games.example", "Origin": "https://games.example"},
        {"Host": "192.0.2.7:8000", "Origin": "http://192.0.2.7:8000"},
        {"Host": "server-1:8000"},
    ],
    ids=["behind TLS", "a page at an address", "a program"],
)
def test_honest_callers_need_no_flag(api, headers):
    assert api.post(f"{P}/sessions", headers=headers).is_success


def test_metrics_answer_under_any_name_to_the_key_or_beyond_loopback(shared):
    headers = {"Host": "server-1:8000", "Authorization": "Bearer key"}
    assert shared("--api-key", "key").get("/metrics", headers=headers).is_success
    with TestClient(create_app(Settings(host="0.0.0.0")), "http://127.0.0.1") as everywhere:
        assert everywhere.get("/metrics", headers=headers).is_success


def test_only_named_hosts_are_answered_once_any_is_named(serve, api):
    assert api.get("/v1/games", headers={"Host": "rebound.example"}).is_success
    strict = serve("--allowed-host", "Games.example:8443", "--allowed-host", "*.example.org")
    for host in "games.example", "GAMES.example.:80", "a.example.org", "localhost:1", "[::1]:80":
        assert strict.get("/metrics", headers={"Host": host}).is_success
        page = {"Host": host, "Origin": f"http://{host}"}
        assert strict.post(f"{P}/sessions", headers=page).is_success
    for probe in "/healthz", "/readyz":
        assert strict.get(probe, headers={"Host": "probe.internal"}).is_success
    for host in "rebound.example", "games.example.com", "example.org", "127.0.0.1.example":
        answer = strict.post(f"{P}/sessions", headers={"Host": host})
        assert f'"{host}"' in refused(answer, "host_not_allowed")["detail"]
    session = strict.new(P)
    with (
        wire(strict) as line,
        pytest.raises(InvalidStatus) as caught,
        connect(f"ws://rebound.example{session}/ws", sock=line.socket),
    ):
        pass
    assert json.loads(caught.value.response.body)["code"] == "host_not_allowed"


def test_the_api_key_guards_fork_metrics_and_posts_outside_a_session(serve):
    api = serve("--api-key", "s3cret")
    session = api.post(f"{P}/sessions", headers={"Authorization": "bearer s3cret"}).headers[
        "location"
    ]
    guarded = set()
    for path, operations in OPENAPI["paths"].items():
        for method in operations:
            answer = api.request(method, path.replace("{session_id}", "x"))
            if answer.status_code == 401:
                assert answer.headers["www-authenticate"] == "Bearer"
                guarded.add(path.removeprefix(G).removeprefix(P))
    assert guarded == {
        "/sessions",
        "/scorecards",
        "/contests",
        "/contests/{contest_id}",
        "/contests/{contest_id}/entries/{entry_id}",
        "/players/{player}/entries",
        "/v1/players/{player}",
        "/steps",
        "/replay",
        "/records",
        "/levels/check",
        "/sessions/{session_id}/fork",
        "/metrics",
    }
    for wrong in b"Bearer s3cre", b"Basic s3cret", b"s3cret", "Bearer é".encode():
        refused(api.get("/metrics", headers={"Authorization": wrong}), "unauthorized")
    assert api.act(session, "A h").is_success
    with socket(api, session) as frames:
        assert next(frames)["session"]["version"] == 1


def test_logs_are_json_on_request_and_hold_no_session_id(serve):
    api = serve("--access-log", "--log-format", "json")
    session = api.new(P)
    api.act(session, "A h")
    api.get(f"{session}/nothing")
    with socket(api, session) as one, events(api, session) as other:
        assert next(one) == next(other)
    metrics, log = api.get("/metrics").text, api.whole_log()
    lines = [json.loads(line) for line in log.splitlines()]
    assert ("gap_flip_act", 200) in [(line.get("operation"), line.get("status")) for line in lines]
    assert session.rpartition("/")[2] not in log + metrics


@pytest.mark.parametrize("formatter", [TextFormatter(), JsonFormatter()])
def test_an_id_in_a_librarys_line_is_blanked(formatter):
    record = logging.makeLogRecord(
        {"msg": "GET /v1/games/x/sessions/SECRET/ws flipgames:{SECRET}:head"}
    )
    assert "/sessions/.../ws flipgames:{...}:head" in formatter.format(record)


def test_another_hosts_log_holds_no_session_id(tmp_path):
    with (
        (path := tmp_path / "host.log").open("w") as log,
        plain_uvicorn("--log-level", "info", stdout=log, stderr=log) as api,
    ):
        session = api.new(P)
        api.act(session, "A h")
        with socket(api, session) as frames:
            next(frames)
    text = path.read_text()
    assert "/sessions/.../actions" in text and "/sessions/.../ws" in text
    assert session.rpartition("/")[2] not in text
