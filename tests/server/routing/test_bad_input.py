"""No input gives a 500, comes back at length, or spoils a session."""

import json
import socket

import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st

from flipgames.cli.local import in_process
from flipgames.games.gap_flip import GapFlip
from flipgames.server.app import create_app
from tests.support.api import Api, refused
from tests.support.samples import MIRROR, G, P, campaign, on_a_cluster_too, save_of
from tests.support.strategies import damaged, json_values

JSON = {"Content-Type": "application/json"}
SAVES = {
    G: save_of(
        "gravity-flip",
        [{"name": "Hop", "obstacles": ["floor", "ceiling"]}],
        ["advance", "flip-advance"],
    ),
    P: save_of("gap-flip", campaign("gap-flip")[:2], ["A h", "next-room", "A v"]),
}
BODIES = {
    "cut short": (b'{"action": ', "malformed_json"),
    "NaN": (b'{"action": NaN}', "malformed_json"),
    "lone surrogate": (b'{"action": "\\ud800"}', "malformed_json"),
    "bad UTF-8": (b'{"action": "\xff\xfe"}', "malformed_json"),
    "huge integer": (b'{"action": ' + b"9" * 100_000 + b"}", "malformed_json"),
    "deep nesting": (b"[" * 100_000, "malformed_json"),
    "no body": (b"", "invalid_request"),
    "null": (b"null", "invalid_request"),
    "infinite version": (b'{"action": "A h", "expected_version": 1e999}', "invalid_request"),
    "true version": (b'{"action": "A h", "expected_version": true}', "invalid_request"),
    "misspelt guard": (b'{"action": "A h", "expected_versoin": 5}', "invalid_request"),
    "long field": (b'{"action": "A h", "' + b"x" * 3_000_000 + b'": 1}', "invalid_request"),
    "long type": (b'{"action": {"type": "' + b"x" * 3_000_000 + b'"}}', "invalid_request"),
    "many fields": (json.dumps(dict.fromkeys(range(200_000), 0)).encode(), "invalid_request"),
    "too large": (b" " * (4 * 1024 * 1024 + 1), "body_too_large"),
}


@pytest.mark.parametrize(("body", "code"), BODIES.values(), ids=BODIES)
def test_a_bad_body_is_refused_and_changes_nothing(api, body, code):
    session = api.new(P)
    before = api.get(session).json()
    refused(api.post(f"{session}/actions", content=body, headers=JSON), code)
    assert api.get(session).json() == before


def test_null_is_not_taken_for_no_body(api):
    refused(api.post(f"{api.new(P)}/restart", content=b"null", headers=JSON), "invalid_request")


@pytest.mark.parametrize("game", [G, P])
def test_a_long_unknown_action_is_a_no_op_that_is_not_echoed(api, game):
    answer = api.act(api.new(game), "x " * 1_000_000)
    assert answer.json()["outcome"] == "unknown_action"
    assert len(answer.content) < 2000


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
def test_a_level_file_can_be_posted_as_an_editor_saved_it(api, encoding):
    text = json.dumps(
        {"levels": [{"name": " Tür ", "start": ["#.a.... "], "goal": [" #....A."]}]},
        indent=2,
        ensure_ascii=False,
    )
    headers = {"Content-Type": "Application/JSON; charset=whatever"}
    created = api.post(
        f"{P}/sessions", content=text.replace("\n", "\r\n").encode(encoding), headers=headers
    )
    assert api.get(f"{created.headers['location']}/save").json()["levels"] == [
        {"name": "Tür", **MIRROR}
    ]


def test_a_flood_of_fields_is_refused_before_each_becomes_an_error(api):
    flood = {"levels": [{**MIRROR, **dict.fromkeys(map(str, range(200_000)), 0)}]}
    problem = refused(api.post(f"{P}/sessions", json=flood), "invalid_request")
    assert "more than 16 fields" in problem["detail"]
    sound = [{"type": "flip", "token": "A", "axis": "vertical"}] * 5000
    assert api.post(f"{P}/replay", json={"actions": sound}).is_success


def test_a_chunked_50_mb_body_is_refused_without_being_kept(serve):
    api = serve()
    session, server = api.new(P), psutil.Process(api.process.pid)
    before, sizes = server.memory_info().rss, []

    def chunks():
        for _ in range(800):
            sizes.append(server.memory_info().rss)
            yield b" " * 65536

    refused(api.post(f"{session}/actions", content=chunks(), headers=JSON), "body_too_large")
    assert max(sizes) - before < 3 * 4 * 1024 * 1024  # The limit, and room for buffers.


@pytest.mark.parametrize(
    ("path", "body", "code", "pointer"),
    [
        (f"{P}/sessions", {"levels": [MIRROR] * 101}, "invalid_level", "/levels"),
        (f"{P}/sessions", {"levels": []}, "invalid_level", "/levels"),
        (
            f"{G}/sessions",
            {"levels": [{"obstacles": ["floor"] * 201}]},
            "invalid_level",
            "/levels/0/obstacles",
        ),
        (
            f"{G}/sessions",
            {"levels": [{"obstacles": ["wall"]}]},
            "invalid_level",
            "/levels/0/obstacles/0",
        ),
        (
            f"{P}/sessions",
            {"generate": {"seed": 0, "count": 11}},
            "invalid_request",
            "/generate/count",
        ),
        (
            f"{P}/sessions",
            {"generate": {"seed": 0, "version": 3}},
            "invalid_request",
            "/generate/version",
        ),
        (f"{P}/sessions", {"save": SAVES[G]}, "invalid_save", "/save/game"),
        (
            f"{P}/sessions",
            {"save": {**SAVES[P], "actions": ["A h"] * 200_001}},
            "invalid_save",
            "/save/actions",
        ),
        (
            f"{P}/sessions",
            {"save": {"format_version": 2, "new": 1}},
            "unsupported_save_version",
            "/save/format_version",
        ),
        (f"{P}/sessions", SAVES[P], "invalid_request", "/format"),
        (
            f"{P}/steps",
            {"steps": [{"session_id": "x", "action": "undo"}] * 1001},
            "invalid_request",
            "/steps",
        ),
        (f"{P}/replay", {"actions": [0] * 200_000}, "invalid_request", "/actions/0"),
        (f"{P}/levels/check", {}, "invalid_request", "/levels"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_each_limit_names_its_place(api, path, body, code, pointer):
    problem = refused(api.post(path, json=body), code)
    assert problem["errors"][0]["pointer"] == pointer


@pytest.mark.parametrize(
    ("method", "path", "allow"),
    [
        ("PUT", f"{G}/sessions/x", "DELETE, GET, HEAD"),
        ("GET", f"{P}/steps", "POST"),
        ("POST", "/play/", "GET, HEAD"),
    ],
)
def test_allow_is_complete(api, method, path, allow):
    answer = api.request(method, path)
    refused(answer, "method_not_allowed")
    assert answer.headers["allow"] == allow


@pytest.mark.parametrize(
    "path", ["/v1/games/chess", f"{G}/chess/", "/play/no.js", "/play/%00", "/play/%2e%2e/files.py"]
)
def test_an_unknown_path_is_a_problem(api, path):
    refused(api.get(path), "not_found")


@on_a_cluster_too
def test_an_odd_id_is_not_found_on_any_store(two_servers):
    api = two_servers[0]
    for odd in "%00", "%ff", "*", "%7D", "'", "x" * 5000:
        refused(api.get(f"{G}/sessions/{odd}"), "session_not_found")
        refused(api.get(f"{G}/scorecards/{odd}"), "scorecard_not_found")
        refused(api.get(f"{G}/contests/{odd}"), "contest_not_found")
    records = api.post(f"{G}/records", json={"session_ids": ["", "}", "}{a}"]}).json()["records"]
    assert [one["code"] for one in records] == ["session_not_found"] * 3


def test_what_is_not_http_gets_a_problem_too(api):
    with socket.create_connection(("127.0.0.1", api.base_url.port), timeout=30) as connection:
        connection.sendall(b"GET /healthz HTTP/1.1\r\nBad Header\r\n\r\n")
        head, _, body = connection.makefile("rb").read().partition(b"\r\n\r\n")
    assert b"application/problem+json" in head
    assert json.loads(body)["code"] == "malformed_request"


def test_a_fault_in_a_game_is_a_problem_with_cors_and_changes_nothing(caplog, monkeypatch):
    narrate = GapFlip.narrate

    def faulty(game, before, *rest):
        if before.room.name == "Fragile":
            raise RuntimeError("a private detail")
        return narrate(game, before, *rest)

    monkeypatch.setattr(GapFlip, "narrate", faulty)
    with (
        in_process(create_app()) as transport,
        Api("http://test", transport=transport) as api,
    ):
        session = api.new(P, levels=[{**MIRROR, "name": "Fragile"}])
        api.headers["Origin"] = "http://localhost:5173"
        answer = api.act(session, "A h")
        assert "private" not in str(refused(answer, "internal_error"))
        assert answer.headers["access-control-allow-origin"] == "http://localhost:5173"
        assert api.get(session).json()["version"] == 0
    assert "a private detail" in caplog.text


def post(api, path, body):
    answer = api.post(path, content=json.dumps(body), headers=JSON)
    assert answer.status_code in (200, 201, 400, 422)
    return answer


@pytest.mark.parametrize("game", [G, P])
@given(st.data())
def test_fuzzed_actions(api, game, data):
    flip = {"type": "flip", "token": "A", "axis": "horizontal"}
    action = data.draw(json_values | st.text("aAbhv flipdnce+-\n") | damaged(flip))
    session = api.new(game)
    changed = post(api, f"{session}/actions", {"action": action}).json().get("changed", False)
    assert api.get(session).json()["version"] == changed


@pytest.mark.parametrize("game", [G, P])
@pytest.mark.parametrize("field", ["levels", "save"])
@given(st.data())
def test_fuzzed_levels_and_saves_are_refused_or_fully_usable(api, game, field, data):
    body = {field: data.draw(damaged(SAVES[game] if field == "save" else SAVES[game]["levels"]))}
    if session := post(api, f"{game}/sessions", body).headers.get("location"):
        assert api.get(f"{session}/board?format=svg").is_success
        copy = api.new(game, save=api.get(f"{session}/save").json())
        assert api.get(copy).json()["state"] == api.get(session).json()["state"]
