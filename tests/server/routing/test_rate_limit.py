import pytest
from fastapi import Request

from flipgames.errors.refusal import Refusal
from flipgames.server.routing.rate_limit import RateLimit
from tests.support.api import OPENAPI, refused
from tests.support.samples import ENDLESS, G, P
from tests.support.streams import socket


def test_what_is_costly_is_limited_and_moves_never_are(serve):
    api = serve("--rate-limit", "2/Hours")
    session = api.new(P, levels=[ENDLESS])
    assert api.post(f"{session}/fork").is_success
    answer = api.post(f"{P}/sessions", headers={"X-Forwarded-For": "192.0.2.1"})
    refused(answer, "rate_limited")
    assert 3500 < int(answer.headers["retry-after"]) <= 3600
    limited = {
        path.removeprefix(G).removeprefix(P).removeprefix("/sessions/{session_id}")
        for path, operations in OPENAPI["paths"].items()
        for method in operations
        if api.request(method, path.replace("{session_id}", "x")).status_code == 429
    }
    assert limited == {
        "/sessions",
        "/fork",
        "/load",
        "/replay",
        "/hint",
        "/levels/check",
        "/scorecards",
        "/contests",
        "/contests/{contest_id}/entries",
        "/contests/{contest_id}/entries/{entry_id}/replay",
        "/contests/{contest_id}/entries/{entry_id}",
        "/players/{player}/entries",
        "/board.png",
        "/records",
        "/shared/{share_id}/board.png",
        "/shared/{share_id}/replay",
    }
    assert all(api.act(session, "A h").is_success for _ in range(5))
    with socket(api, session) as frames:
        assert next(frames)["session"]["version"] == 5


def test_a_named_proxys_clients_are_counted_apart(serve):
    api = serve("--rate-limit", "1/hour", "--trusted-proxy", "127.0.0.0/8")
    clients = ["192.0.2.1", "192.0.2.2", "192.0.2.1"]
    answers = [api.post(f"{P}/sessions", headers={"X-Forwarded-For": one}) for one in clients]
    assert [answer.status_code for answer in answers] == [201, 201, 429]


def passes(limit, peer, *forwarded):
    headers = [(b"x-forwarded-for", one.encode()) for one in forwarded]
    try:
        limit.count(Request({"type": "http", "client": (peer, 1), "headers": headers}))
    except Refusal:
        return False
    return True


@pytest.mark.parametrize(
    ("first", "second", "is_one_client"),
    [
        (["192.0.2.1"], ["192.0.2.2"], False),
        (["192.0.2.1"], ["192.0.2.1", "192.0.2.2"], True),
        (["192.0.2.1"], ["::ffff:192.0.2.1"], True),
        (["192.0.2.1"], ["10.0.0.1", "192.0.2.9, 192.0.2.1:5000", "10.0.0.2"], True),
        (["10.0.0.1"], ["10.0.0.1", "unknown"], True),
        (["2001:db8::1"], ["10.0.0.1", "[2001:db8::2]:443"], True),
        (["2001:db8::1"], ["2001:db8:0:1::1"], False),
    ],
)
def test_who_counts_as_one_client(first, second, is_one_client):
    limit = RateLimit("1/minute", ["10.0.0.0/8"])
    assert [passes(limit, *first), passes(limit, *second)] == [True, not is_one_client]


def test_a_window_ends_on_time_however_often_it_refused():
    times = iter([0, 1, 2, 59.9, 60, 61, 62])
    limit = RateLimit("2/minute", [], clock=lambda: next(times))
    assert [passes(limit, "192.0.2.1") for _ in range(7)] == [1, 1, 0, 0, 1, 1, 0]
