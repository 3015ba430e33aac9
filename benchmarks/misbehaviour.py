"""Careless clients. Each does its worst once, and hangs up."""

import json
import socket
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from uuid import uuid4

import httpx

from benchmarks.workloads import GAME, ROOM, WORST_ROOM, largest_save

_JSON = "Content-Type: application/json"
_MCP = (_JSON, "Accept: application/json, text/event-stream")
_WEBSOCKET = (
    "Connection: Upgrade",
    "Upgrade: websocket",
    "Sec-WebSocket-Version: 13",
    "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==",
)
_REFUSED = (TimeoutError, ConnectionError)
"""The server has stopped reading, or has hung up, as it should."""
_SAVE = json.dumps({"save": largest_save()}).encode()


def request(method: str, path: str, *headers: str, body: bytes = b"") -> bytes:
    lines = [f"{method} {path} HTTP/1.1", "Host: 127.0.0.1", f"Content-Length: {len(body)}"]
    return "\r\n".join([*lines, *headers, "", ""]).encode() + body


def send_and_never_read(port: int, messages: Sequence[bytes], seconds: float = 0.3) -> None:
    """Send each on a connection of its own, wait, and drop them all."""
    with ExitStack() as stack:
        for message in messages:
            connection = stack.enter_context(socket.create_connection(("127.0.0.1", port), 1))
            with suppress(*_REFUSED):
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
        with suppress(*_REFUSED):
            connection.sendall((b"\x89\xfd" + bytes(129)) * 500_000)


def fork(port: int) -> None:
    (session,) = hard_sessions(port, 1)
    send_and_never_read(port, [request("POST", f"{session}/fork") * 200])


def abandon_quick_hints(port: int) -> None:
    created = httpx.post(f"http://127.0.0.1:{port}/v1/games/gravity-flip/sessions", trust_env=False)
    hint = request("GET", f"{created.raise_for_status().headers['location']}/hint")
    for _ in range(8000):
        send_and_never_read(port, [hint], 0)
        time.sleep(0.025)


def _stall_a_frame(port: int) -> socket.socket:
    connection = socket.create_connection(("127.0.0.1", port), 1)
    with suppress(*_REFUSED):
        connection.sendall(request("GET", f"{GAME}/sessions/made-up/ws", *_WEBSOCKET))
        connection.recv(4096)
        connection.sendall(b"\x81\xff" + (2**22).to_bytes(8) + bytes(4 + 2**22 - 1))
    return connection


def stall_frames(port: int) -> None:
    with ExitStack() as stack:
        for _ in range(600):
            stack.enter_context(_stall_a_frame(port))


def stall_frames_in_turn(port: int) -> None:
    for _ in range(600):
        _stall_a_frame(port).close()


def stall_mcp_bodies(port: int) -> None:
    send_and_never_read(port, [request("POST", "/mcp", *_MCP, body=b" " * 2**22)[:-1]] * 600)


def send_large_mcp_calls(port: int) -> None:
    arguments = {"name": "look", "arguments": {"session_id": [[]] * 1_300_000}}
    call = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": arguments}
    body = json.dumps(call, separators=(",", ":")).encode()
    send_and_never_read(port, [request("POST", "/mcp", *_MCP, body=body)] * 8, 10)


def leave_replays_unread(port: int) -> None:
    body = json.dumps({"levels": [ROOM], "actions": ["A h"] * 200_000}).encode()
    with ExitStack() as stack:
        for _ in range(121):
            connection = stack.enter_context(socket.create_connection(("127.0.0.1", port), 60))
            with suppress(*_REFUSED):
                connection.sendall(request("POST", f"{GAME}/replay", _JSON, body=body))
                connection.recv(1, socket.MSG_PEEK)


def flood_scorecards(port: int) -> None:
    with httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=60, trust_env=False) as http:
        for _ in range(5000):
            answer = http.post(f"{GAME}/scorecards", json={"suite": "standard-v1"})
            if answer.status_code == 503 and answer.json()["code"] == "server_full":
                return
            if answer.status_code != 503:
                answer.raise_for_status()
    raise RuntimeError("Scorecards never filled the server")


Misdeed = Callable[[int], None]
BRIEF: tuple[Misdeed, ...] = (
    abandon_hints,
    abandon_loads,
    stall_bodies,
    stall_headers,
    send_a_huge_header,
    pipeline,
    ping,
    fork,
)
"""Each of these takes a few seconds at most."""
LONG: tuple[Misdeed, ...] = (
    abandon_quick_hints,
    stall_frames,
    stall_frames_in_turn,
    stall_mcp_bodies,
    send_large_mcp_calls,
    leave_replays_unread,
    flood_scorecards,
)
