"""An upgrade that the server does not take changes nothing about its request."""

import time

import pytest

from tests.support.api import refused
from tests.support.processes import plain_uvicorn
from tests.support.samples import ENDLESS, P
from tests.support.wire import head, post, wire

H2C = {"connection": "Upgrade, HTTP2-Settings", "upgrade": "h2c", "http2_settings": "AAMAAABk"}
offers = pytest.mark.parametrize(
    "offer", [H2C, {"connection": "upgrade", "upgrade": "websocket"}], ids=["h2c", "websocket"]
)


@offers
@pytest.mark.parametrize("piece", [10_000, 150, 7])
def test_the_body_arrives_in_any_pieces_and_the_connection_stays_usable(api, offer, piece):
    session = api.new(P, levels=[ENDLESS])
    requests = [
        post(f"{session}/actions", {"action": "A h"}, **offer),
        post(f"{P}/sessions", {"generate": {"seed": 3, "difficulty": "easy"}}, **offer),
        post(f"{session}/restart", {"expected_version": 0}, **offer),
        head("GET", session, **offer),
    ]
    pipelined = b"".join(requests)
    with wire(api) as line:
        for start in range(0, len(pipelined), piece):
            line.send(pipelined[start : start + piece])
            time.sleep(0.001)
        assert line.answer().json()["outcome"] == "flipped"
        assert line.answer().json()["state"]["name"] == "Easy 3.1"
        refused(line.answer(), "version_conflict")
        assert line.answer().json()["state"]["moves"] == 1


@offers
def test_a_chunked_body_arrives_after_a_100_continue(api, offer):
    fields = {"content_type": "application/json", "transfer_encoding": "chunked"}
    with wire(api) as line:
        line.send(head("POST", f"{api.new(P)}/actions", expect="100-continue", **fields, **offer))
        assert line.answer().status_code == 100
        line.send(b'a\r\n{"action":\r\n6\r\n"A h"}\r\n0\r\n\r\n')
        assert line.answer().json()["outcome"] == "solved"


def test_an_ignored_upgrade_is_not_worth_a_log_line(serve):
    api = serve()
    with wire(api) as line:
        line.send(post(f"{P}/sessions", {}, **H2C))
        assert line.answer().status_code == 201
    assert api.log.read_text() == ""


def test_connect_is_refused(api):
    with wire(api) as line:
        line.send(head("CONNECT", "/healthz"))
        refused(line.answer(), "malformed_request")
        assert line.is_closed()


def test_a_body_that_another_host_drops_is_never_taken_for_no_body():
    with plain_uvicorn("--http", "httptools") as api:
        session = api.new(P, levels=[ENDLESS])
        api.act(session, "A h")
        for framing in {"content_length": 23}, {"transfer_encoding": "chunked"}:
            for path in f"{session}/restart", f"{P}/sessions":
                with wire(api) as line:
                    line.send(head("POST", path, content_type="application/json", **framing, **H2C))
                    assert "Upgrade" in refused(line.answer(), "malformed_request")["detail"]
        assert api.get(session).json()["state"]["moves"] == 1
        assert api.post(f"{session}/restart", content=iter([])).json()["outcome"] == "restarted"
