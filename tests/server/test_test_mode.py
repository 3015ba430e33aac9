from concurrent.futures import ThreadPoolExecutor
from typing import get_args

import httpx
import pytest
from websockets.exceptions import ConnectionClosedError

from flipgames.cli.local import in_process
from flipgames.contract.faults import FaultCode
from flipgames.server import Settings, create_app
from flipgames.testing.launch import launch
from tests.support.api import OPENAPI, Api, refused
from tests.support.samples import ENDLESS, P
from tests.support.streams import events, socket

MOVE = {"type": "action", "action": "A h", "request_id": 7}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    log = tmp_path_factory.mktemp("test-mode") / "server.log"
    with log.open("w") as file, launch("--test-mode", log=file) as launched:
        yield launched
    assert log.read_text() == ""


@pytest.fixture
def api(server):
    with Api(server.url) as client:
        client.event_hooks["response"].clear()  # A fault may be one that the route never gives.
        yield client
        assert client.delete("/test/faults").status_code == 204


@pytest.fixture
def session(api):
    return api.new(P, levels=[ENDLESS])


def plant(api, fault, session=None, **fields):
    body = {"fault": fault, "session_id": session and session.rpartition("/")[2], **fields}
    assert api.post("/test/faults", json=body).status_code == 204


def version(api, session):
    return api.get(session).json()["version"]


def test_it_is_off_unless_asked_for_and_then_announced_published_and_guarded(serve, flipgames_url):
    refused(httpx.post(f"{flipgames_url}/test/faults", json={"fault": "delay"}), "not_found")
    api = serve("--test-mode", "--api-key", "key")
    added = api.get("/openapi.json").json()["paths"].keys() - OPENAPI["paths"].keys()
    assert added == {"/test/faults", "/test/sessions/{session_id}/expire"}
    for method, path in [("DELETE", "/test/faults"), *(("POST", path) for path in added)]:
        refused(api.request(method, path), "unauthorized")
    api.process.terminate()
    assert "Test mode is on" in api.process.stdout.read()


@pytest.mark.parametrize("code", get_args(FaultCode))
def test_a_problem_applies_nothing_and_is_met_as_often_as_asked(api, session, code):
    plant(api, code, times=2)
    assert api.get("/healthz").is_success
    api.headers["Origin"] = "http://localhost"
    for answer in api.act(session, "A h", key="k"), api.get(session):
        refused(answer, code)
        assert ("retry-after" in answer.headers) == (answer.status_code in (429, 503))
        assert answer.headers["access-control-allow-origin"] == "http://localhost"
    assert api.act(session, "A v", key="k").json()["session"]["version"] == 1


def test_a_fault_meets_only_its_session_and_operation_until_it_is_cleared(api, session):
    plant(api, "server_busy", session, operation="gap_flip_act", times=9)
    assert api.act(api.new(P), "A h").is_success
    assert api.post(f"{session}/restart").is_success
    refused(api.act(session, "A h"), "server_busy")
    api.delete("/test/faults")
    assert api.act(session, "A h").is_success


def test_a_delay_holds_back_its_request_alone(api, session):
    plant(api, "delay", session, operation="gap_flip_act", delay_ms=1500)
    with ThreadPoolExecutor() as pool:
        slow = pool.submit(api.act, session, "A h")
        assert version(api, session) == 0
        assert slow.result().elapsed.total_seconds() >= 1.4
    assert version(api, session) == 1


@pytest.mark.parametrize(("fault", "applied"), [("drop_request", 0), ("drop_reply", 1)])
def test_a_drop_cuts_the_connection_before_or_after_the_move(api, session, fault, applied):
    plant(api, fault, session)
    with pytest.raises(httpx.TransportError):
        api.act(session, "A h")
    assert version(api, session) == applied
    with socket(api, session) as frames:
        next(frames)
        plant(api, fault, session, operation="gap_flip_act")
        with pytest.raises(ConnectionClosedError):
            frames.ask(MOVE)
    assert version(api, session) == 2 * applied


def test_a_socket_and_its_frames_meet_problems(api, session):
    plant(api, "server_busy", session)
    with socket(api, session) as frames:
        assert next(frames)["code"] == "server_busy"
    with socket(api, session) as frames:
        next(frames)
        plant(api, "store_unavailable", session)
        assert frames.ask(MOVE).items() >= {"code": "store_unavailable", "request_id": 7}.items()
        assert frames.ask(MOVE)["session"]["version"] == 1


@pytest.mark.parametrize("stream", [events, socket])
def test_a_dropped_stream_has_no_last_message(api, session, stream):
    for is_open_already in True, False:
        with stream(api, session) as frames:
            assert next(frames)["type"] == "session"
            if is_open_already:
                plant(api, "drop_stream", session, times=2)
                assert version(api, session) == 0
            with pytest.raises((httpx.TransportError, ConnectionClosedError)):
                next(frames)
    with stream(api, session) as frames:
        next(frames)
        api.act(session, "A h")
        assert next(frames)["session"]["version"] == 1


def test_an_expired_session_is_gone_and_its_streams_say_why(serve, any_store):
    api = serve("--test-mode", "--store", any_store)
    session = api.new(P)
    expire = f"/test/sessions/{session.rpartition('/')[2]}/expire"
    with events(api, session) as one, socket(api, session) as two:
        assert next(one) == next(two)
        assert api.post(expire).status_code == 204
        assert next(one) == next(two) == {"type": "end", "reason": "expired"}
    refused(api.get(session), "session_not_found")
    refused(api.post(expire), "session_not_found")


@pytest.mark.parametrize(
    ("body", "pointer"),
    [
        ({"fault": "version_conflict"}, "/fault"),
        ({"fault": "delay", "operation": "act"}, "/operation"),
        ({"fault": "delay", "times": 0}, "/times"),
    ],
)
def test_a_fault_that_could_never_be_met_is_refused(api, body, pointer):
    problem = refused(api.post("/test/faults", json=body), "invalid_request")
    assert problem["errors"][0]["pointer"] == pointer


def test_another_host_gives_problems_and_says_that_it_cannot_drop():
    with (
        in_process(create_app(Settings(test_mode=True))) as transport,
        Api("http://test", transport=transport) as api,
    ):
        refused(api.post("/test/faults", json={"fault": "drop_reply"}), "invalid_request")
        plant(api, "server_busy")
        refused(api.get(P), "server_busy")


@pytest.mark.parametrize("scope", ["session", "link"])
def test_a_fault_for_a_session_or_a_share_id_meets_the_link(api, session, scope):
    link, other = (api.post(f"{one}/share").json()["url"] for one in (session, api.new(P)))
    scoped = session if scope == "session" else link
    plant(api, "server_busy", scoped)
    assert api.get(other).is_success
    assert scope == "session" or api.get(session).is_success
    refused(api.get(link), "server_busy")
    for stream in events, socket:
        with stream(api, link) as frames:
            next(frames)
            plant(api, "drop_stream", scoped)
            with pytest.raises((httpx.TransportError, ConnectionClosedError)):
                next(frames)
