"""The one bound on what all clients together make the server hold."""

import select
import socket
import time
from contextlib import ExitStack, suppress

import pytest

from tests.support.api import eventually, refused
from tests.support.samples import ENDLESS, P
from tests.support.wire import WEBSOCKET, frame_start, head, post, wire

LARGE = post(f"{P}/replay", {"actions": ["x" * 4_000_000]})
LONG_REPLAY = post(f"{P}/replay", {"levels": [ENDLESS], "actions": ["A h"] * 200_000})
ESTABLISHED = 1


def is_open(line):
    """Whether the server still has its end, found without reading what it has sent."""
    return line.socket.getsockopt(socket.IPPROTO_TCP, socket.TCP_INFO) & 0xFF == ESTABLISHED


def open_socket(stack, api, session):
    line = stack.enter_context(wire(api))
    line.send(head("GET", f"{session}/ws", **WEBSOCKET))
    assert line.answer().status_code == 101
    return line


def stall_uploads(stack, api, count):
    lines = [stack.enter_context(wire(api)) for _ in range(count)]
    for line in lines:
        line.send(LARGE[:-1])
    return lines


def test_the_stillest_upload_makes_room_for_a_new_one(serve):
    api = serve()
    session = api.new(P, levels=[ENDLESS])
    with ExitStack() as stack:
        lines = []
        for _ in range(5):
            lines += stall_uploads(stack, api, 10)
            # By the time that this is answered, the server has read those and they are still.
            with wire(api) as line:
                line.send(LARGE)
                assert line.answer().is_success
        assert api.post(f"{session}/batch", json={"actions": ["A h"] * 1000}).is_success
        lines[-1].send(LARGE[-1:])
        assert lines[-1].answer().is_success
        lines[0].send(LARGE[-1:])
        refused(lines[0].answer(), "server_busy")
    for _ in range(40):  # These would not fit if any were still counted after its answer.
        with wire(api) as line:
            line.send(LARGE)
            assert line.answer().is_success


def test_frames_heads_and_unread_answers_share_the_bound_with_uploads(serve):
    api = serve("--read-timeout", 600)
    session = api.new(P, levels=[ENDLESS])
    with ExitStack() as stack:
        quiet, frame, fragments = (open_socket(stack, api, session) for _ in range(3))
        headers, unread, answered = (stack.enter_context(wire(api)) for _ in range(3))
        frame.send(frame_start(100_000) + b"x" * 99_999)
        fragments.send(frame_start(0, first_byte=1) + frame_start(0, first_byte=0) * 1000)
        headers.send(b"GET / HTTP/1.1\r\n" + b"a:\r\n" * 1000)
        unread.send(LONG_REPLAY)
        select.select([unread.socket], [], [], 60)
        answered.send(post(f"{P}/replay", {"actions": ["x" * 30_000]}))
        assert answered.answer().is_success
        holders = frame, fragments, headers, unread
        assert all(map(is_open, holders))
        stall_uploads(stack, api, 40)
        eventually(lambda: not any(map(is_open, holders)))
        assert is_open(quiet)
        assert is_open(answered)


def test_an_answer_counts_in_full_until_its_last_byte_has_gone(serve):
    api = serve("--read-timeout", 600)
    with ExitStack() as stack:
        unread = [stack.enter_context(wire(api)) for _ in range(4)]
        for line in unread:
            line.send(LONG_REPLAY)
        for line in unread:
            select.select([line.socket], [], [], 60)
        # These pass the bound only with the part of each answer that the system has taken.
        stall_uploads(stack, api, 19)
        eventually(lambda: not all(map(is_open, unread)))


@pytest.mark.parametrize("connection", ["keep-alive", "close"])
def test_an_answer_that_is_not_read_is_dropped_after_the_read_timeout(serve, connection):
    api = serve("--read-timeout", 0.5)
    with wire(api) as line:
        line.send(LONG_REPLAY.replace(b"Host:", b"Connection: %b\r\nHost:" % connection.encode()))
        eventually(lambda: not is_open(line))


def test_an_answer_that_is_read_slowly_may_take_longer_than_the_timeout(serve):
    api = serve("--read-timeout", 1)
    with wire(api) as line:
        line.send(LONG_REPLAY + head("GET", "/healthz", connection="close"))
        received = b""
        while part := line.file.read(2**19):
            received += part
            time.sleep(0.1)
    assert received.endswith(b'{"status":"ok"}')


def test_a_socket_that_does_not_read_is_dropped_after_the_read_timeout(serve):
    api = serve("--read-timeout", 0.5)
    with ExitStack() as stack:
        line = open_socket(stack, api, api.new(P))
        with suppress(ConnectionError):
            line.send((frame_start(125, first_byte=0x89) + b"~" * 125) * 500_000)
        assert not is_open(line)


@pytest.mark.parametrize(
    ("frame", "code", "reason"),
    [
        (frame_start(2**22) + bytes(2**22 - 1), 1009, b"131072 bytes"),
        (frame_start(1) + b"\xff", 1007, b"UTF-8"),
    ],
    ids=["too large", "not text"],
)
def test_a_frame_that_cannot_be_read_closes_its_socket_with_the_reason(api, frame, code, reason):
    with ExitStack() as stack:
        line = open_socket(stack, api, api.new(P))
        line.send(frame)
        close = line.file.read().rpartition(code.to_bytes(2))[2]
    assert reason in close
    assert len(close) < 125
