"""What one careless connection can hold, and for how long."""

import re
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import httpx
import psutil
import pytest

from tests.support.api import eventually, refused
from tests.support.samples import ENDLESS, WORST, P
from tests.support.wire import WEBSOCKET, frame_start, head, post, wire

JSON = {"content_type": "application/json"}


def head_of(size):
    return head("GET", "/healthz", cookie="x" * (size - len(head("GET", "/healthz", cookie=""))))


def test_64_kib_of_headers_pass_again_and_again_and_one_byte_more_does_not(api):
    with wire(api) as line:
        line.send(head_of(100) + head_of(65_536) * 2 + head_of(65_537))
        assert [line.answer().status_code for _ in range(3)] == [200] * 3
        refused(line.answer(), "headers_too_large")
        assert line.is_closed()


@pytest.mark.parametrize(
    "start",
    [
        b"GET /healthz HTTP/1.1\r\nCookie: ",
        b"GET /",
        head("POST", f"{P}/sessions", transfer_encoding="chunked", **JSON) + b"0\r\nTrailer: ",
    ],
    ids=["header", "path", "trailer"],
)
def test_a_huge_head_is_refused_and_its_sender_can_read_why(api, start):
    with wire(api) as line:
        line.send(start + b"x" * 2**24)
        refused(line.answer(), "headers_too_large")


def test_a_request_that_stops_arriving_is_refused_and_closed(serve):
    api = serve("--read-timeout", 0.5)
    session = api.new(P)
    whole = post(f"{session}/actions", {"action": "A h"})
    chunked = (
        head("POST", f"{session}/restart", transfer_encoding="chunked", **JSON) + b"2\r\n{}\r\n"
    )

    def stall(earlier, part):
        with wire(api) as line:
            line.send(head("GET", "/healthz") * earlier + part)
            assert all(line.answer().is_success for _ in range(earlier))
            if part.strip():
                refused(line.answer(), "request_timeout")
            assert line.is_closed()

    with ThreadPoolExecutor(20) as pool:
        parts = b"", b"\r\n", whole[:3], whole[:60], whole[:-4], chunked
        # A connection that is silent after an answer is idle, which is allowed for longer.
        cases = [
            (earlier, part) for earlier in (0, 2) for part in parts if part.strip() or not earlier
        ]
        for stalled in [pool.submit(stall, *case) for case in cases]:
            stalled.result()
    assert (api.get(session).json()["version"], api.log.read_text()) == (0, "")


def test_a_slow_body_may_take_longer_than_the_timeout_but_slow_headers_may_not(serve):
    api = serve("--read-timeout", 1)
    request = post(f"{api.new(P)}/actions", {"action": "A h"})

    def trickle(start, end):
        with wire(api) as line:
            line.send(request[:start])
            for index in range(start, end):
                time.sleep(0.15)
                line.send(request[index : index + 1])
            line.send(request[end:])
            return line.answer()

    refused(trickle(1, 15), "request_timeout")
    assert trickle(len(request) - 15, len(request)).json()["outcome"] == "solved"


def test_the_timeout_does_not_run_while_the_server_works_or_streams(serve):
    api = serve("--read-timeout", 0.4, "--heartbeat", 0.5, "--search-budget", 50_000)
    session = api.new(P, levels=[WORST])
    with wire(api) as line, wire(api) as stream, wire(api) as socket:
        line.send(head("GET", f"{session}/hint") + head("GET", session))
        stream.send(head("GET", f"{session}/events"))
        socket.send(head("GET", f"{session}/ws", **WEBSOCKET))
        assert [line.answer().status_code for _ in range(2)] == [200, 200]
        for one in stream, socket:
            seen = b""
            while seen.count(b'"heartbeat"') < 2:
                seen += one.socket.recv(65536) or pytest.fail("it was closed")


def flood(line, request):
    """How many whole requests the server takes in before it stops reading."""
    line.socket.settimeout(2)
    block, sent = request * (65536 // len(request)), 0
    with pytest.raises(TimeoutError):
        while sent < 2**26:
            sent += line.socket.send(block[sent % len(block) :])
    line.socket.settimeout(60)
    return sent // len(request)


def test_pipelined_requests_are_not_read_until_their_answers_are(api):
    session = api.new(P, levels=[ENDLESS])
    with wire(api) as line:
        sent = flood(line, post(f"{session}/actions", {"action": "A h"}, padding="x" * 500))
        assert api.get(session).json()["version"] < sent
        assert [line.answer().json()["session"]["version"] for _ in range(sent)] == [
            *range(1, sent + 1)
        ]


def test_pings_are_not_read_until_their_pongs_are(api):
    with wire(api) as line:
        line.send(head("GET", f"{api.new(P)}/ws", **WEBSOCKET))
        assert line.answer().status_code == 101
        sent = flood(line, b"\x89\xfd" + bytes(4) + b"~" * 125)
        received = 0
        while received < 125 * sent:
            received += (line.socket.recv(65536) or pytest.fail("it was closed")).count(b"~")


def test_hanging_up_on_pipelined_requests_is_not_worth_a_log_line(serve):
    api = serve()
    with wire(api) as line:
        flood(line, head("GET", P, padding="x" * 500))
    assert api.get("/healthz").is_success
    assert api.log.read_text() == ""


linux_only = pytest.mark.skipif(not psutil.LINUX, reason="needs to limit another process")


@linux_only
def test_connections_cannot_take_the_descriptors_that_the_server_needs(serve, tmp_path):
    api = serve("--store", f"sqlite:///{tmp_path / 'games.db'}")
    psutil.Process(api.process.pid).rlimit(psutil.RLIMIT_NOFILE, (256, 256))
    session = api.new(P)
    with ExitStack() as stack:
        lines = [stack.enter_context(wire(api)) for _ in range(100)]
        refused(lines[-1].answer(), "server_busy")
        lines[0].send(head("GET", f"{session}/hint") + head("GET", "/play/"))
        assert [lines[0].answer().status_code for _ in range(2)] == [200, 200]
    eventually(lambda: httpx.get(api.url + session, trust_env=False).is_success)


@linux_only
def test_the_connection_that_has_been_idle_longest_makes_room_for_a_new_one(serve):
    api = serve()
    psutil.Process(api.process.pid).rlimit(psutil.RLIMIT_NOFILE, (256, 256))
    with ExitStack() as stack:
        lines = []
        for _ in range(100):
            lines.append(stack.enter_context(wire(api)))
            for line in lines[0], lines[-1]:
                line.send(head("GET", "/healthz"))
                assert line.answer().status_code == 200
        assert lines[1].is_closed()


def test_an_idle_connection_outlasts_the_read_timeout_and_httpxs_five_seconds(serve):
    with wire(serve("--read-timeout", 1)) as line:
        for pause in 6, 0:
            line.send(head("GET", "/openapi.json"))
            assert line.answer().status_code == 200
            time.sleep(pause)


@linux_only
@pytest.mark.logs_a_traceback
def test_with_no_descriptor_left_a_request_gets_a_503_and_the_server_recovers(serve):
    api = serve()
    session, server = api.new(P), psutil.Process(api.process.pid)
    limits, paths = server.rlimit(psutil.RLIMIT_NOFILE), (f"{session}/hint", "/play/main.js")
    server.rlimit(psutil.RLIMIT_NOFILE, (8, limits[1]))
    for path in paths:
        refused(api.get(path), "server_busy")
    assert api.act(session, "A v").is_success
    server.rlimit(psutil.RLIMIT_NOFILE, limits)
    assert all(api.get(path).is_success for path in paths)


@linux_only
def test_a_crowd_that_connects_at_once_does_not_queue_behind_a_busy_player(serve):
    api = serve()
    session, server = api.new(P, levels=[ENDLESS]), psutil.Process(api.process.pid)
    with ExitStack() as stack:
        player = stack.enter_context(wire(api))
        player.send(head("GET", session))
        player.answer()
        server.suspend()
        try:
            # Pipelined moves are played one after another, so the version counts the loop's turns.
            player.send(post(f"{session}/actions", {"action": "A h"}) * 200)
            crowd = [stack.enter_context(wire(api)) for _ in range(100)]
            for line in crowd:
                line.send(head("GET", session))
        finally:
            server.resume()
        assert max(line.answer().json()["version"] for line in crowd) < 25


# Python runs this at start-up. On a signal, it logs the classes of what only the collector frees.
REPORT_CYCLES = """
import gc, signal, sys

def report(*_):
    gc.set_debug(gc.DEBUG_SAVEALL)
    gc.collect()
    print(*{type(one).__name__ for one in gc.garbage}, "END", file=sys.stderr, flush=True)

gc.disable()
signal.signal(signal.SIGUSR1, report)
"""


@linux_only
def test_a_closed_connection_is_freed_without_the_garbage_collector(serve, tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text(REPORT_CYCLES)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    api = serve()
    session = api.new(P)
    for request in (
        post(f"{session}/actions", {"action": "A h"}),
        head("GET", session) * 3,
        head("GET", session, connection="Upgrade", upgrade="h2c"),
        head("GET", f"{session}/ws", **WEBSOCKET),
        head("GET", f"{session}/events"),
        head("GET", session) + post(f"{session}/actions", {"action": "A h"})[:-1],
        head_of(70_000),
    ):
        with wire(api) as line:
            line.send(request)
            line.answer()
    with wire(api) as line:
        line.send(head("GET", f"{session}/ws", **WEBSOCKET))
        line.answer()
        line.send(frame_start(2**22))
        line.file.read()
    with api.stream("GET", f"{session}/events") as events:
        api.delete(session)
        events.read()
    eventually(lambda: "flipgames_streams 0" in api.get("/metrics").text)
    api.process.send_signal(signal.SIGUSR1)
    eventually(lambda: "END" in api.log.read_text())
    assert not re.findall(r"\w*(?:Protocol|Transport)\b", api.log.read_text())
