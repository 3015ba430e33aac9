"""HTTP written by hand, for requests that a client library would not send."""

import json
import socket
from contextlib import contextmanager
from http.client import parse_headers

import httpx

WEBSOCKET = {
    "connection": "Upgrade",
    "upgrade": "websocket",
    "sec_websocket_version": 13,
    "sec_websocket_key": "A" * 22 + "==",
}


def head(method, path, **headers):
    lines = [f"{method} {path} HTTP/1.1", "Host: 127.0.0.1"]
    lines += [f"{name.replace('_', '-')}: {value}" for name, value in headers.items()]
    return "\r\n".join([*lines, "", ""]).encode()


def post(path, document, **headers):
    body = json.dumps(document).encode()
    start = head("POST", path, content_type="application/json", content_length=len(body), **headers)
    return start + body


def frame_start(size, first_byte=0x81):
    """The head of a WebSocket frame, by default a whole text, whose mask changes nothing."""
    return bytes([first_byte, 0xFF]) + size.to_bytes(8) + bytes(4)


class Wire:
    def __init__(self, connection):
        self.socket, self.send = connection, connection.sendall
        self.file = connection.makefile("rb")

    def answer(self):
        status = int(self.file.readline().split()[1])
        headers = parse_headers(self.file)
        content = self.file.read(int(headers.get("content-length", 0)))
        return httpx.Response(status, headers=headers.items(), content=content)

    def is_closed(self):
        return self.file.read(1) == b""


@contextmanager
def wire(api):
    with socket.create_connection(("127.0.0.1", api.base_url.port), timeout=30) as connection:
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        line = Wire(connection)
        with line.file:
            yield line
