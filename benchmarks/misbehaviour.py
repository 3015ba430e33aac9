"""Careless clients. Each does its worst once, within a few seconds, and hangs up."""

import json
import socket
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from uuid import uuid4

import httpx

from benchmarks.workloads import GAME, WORST_ROOM, largest_save

_JSON = "Content-Type: application/json"
_WEBSOCKET = (
    "Connection: Upgrade",
    "Upgrade: websocket",
    "Sec-WebSocket-Version: 13",
    "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==",
)
_SAVE = json.dumps({"save": largest_save()}).encode()


def request(method: str, path: str, *headers: str, body: bytes = b"") -> bytes:
    lines = [f"{method} {path} HTTP/1.1", "Host: 127.0.0.1", f"Content-Length: {len(body)}"]
    return "\r\n".join([*lines, *headers, "", ""]).encode() + body


def send_and_never_read(port: int, messages: Sequence[bytes], seconds: float = 0.3) -> None:
    """Send each on a connection of its own, wait, and drop them all."""
    with ExitStack() as stack:
        for message in messages:
            connection = stack.enter_context(socket.create_connection(("127.0.0.1", port), 1))
            with suppress(TimeoutError):  # The server has stopped reading, as it should.
                connection.sendall(message)
        time.sleep(seconds)


def hard_sessions(port: int, number: int) -> list[str]:
    with httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False) as http:
        rooms = [{**WORST_ROOM, "name": uuid4().hex} for _ in range(number)]
        created = [http.post(f"{GAME}/sessions", json={"levels": [room]}) for room in rooms]
    return [answer.raise_for_status().headers["location"] for answer in created]


def abandon_hints(port: int) -> None:
    send_and_never_read(port, [request("GET", f"{one}/hint") for one in hard_sessions(port, 32)])


def abandon_loads(port: int) -> None:
    send_and_never_read(port, [request("POST", f"{GAME}/sessions", _JSON, body=_SAVE)] * 8, 0.1)


def stall_bodies(port: int) -> None:
    almost = request("POST", f"{GAME}/replay", _JSON, body=b" " * 4_000_000)[:-1]
    send_and_never_read(port, [almost] * 200)


def stall_headers(port: int) -> None:
    send_and_never_read(port, [b"GET /healthz HTTP/1.1\r\nCookie: " + b"x" * 60_000] * 200)


def send_a_huge_header(port: int) -> None:
    send_and_never_read(port, [request("GET", "/healthz", "Cookie: " + "x" * 2**26)], 0)


def pipeline(port: int) -> None:
    send_and_never_read(port, [request("GET", GAME) * 500_000])


def ping(port: int) -> None:
    (session,) = hard_sessions(port, 1)
    with socket.create_connection(("127.0.0.1", port), 1) as connection:
        connection.sendall(request("GET", f"{session}/ws", *_WEBSOCKET))
        connection.recv(4096)  # A frame may be sent only once the handshake is answered.
        with suppress(TimeoutError):
            connection.sendall((b"\x89\xfd" + bytes(129)) * 500_000)


def fork(port: int) -> None:
    (session,) = hard_sessions(port, 1)
    send_and_never_read(port, [request("POST", f"{session}/fork") * 200])


ALL: tuple[Callable[[int], None], ...] = (
    abandon_hints,
    abandon_loads,
    stall_bodies,
    stall_headers,
    send_a_huge_header,
    pipeline,
    ping,
    fork,
)
