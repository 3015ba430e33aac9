"""Loopback proxies: one that can lose or change answers, and one whose target can move."""

import select
import socket
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from socketserver import BaseRequestHandler, ThreadingTCPServer

import httpx


@contextmanager
def proxy(target, tamper):
    """`tamper(request, response)` gives the response to pass back, or None to hang up instead."""

    class Relay(BaseHTTPRequestHandler):
        def relay(self):
            body = self.rfile.read(int(self.headers.get("content-length", 0)))
            request = httpx.Request(
                self.command, target + self.path, headers=self.headers.items(), content=body
            )
            response = tamper(request, upstream.send(request))
            if response is not None:
                self.send_response(response.status_code)
                for name, value in response.headers.items():
                    if name not in ("content-length", "date"):
                        self.send_header(name, value)
                self.end_headers()
                self.wfile.write(response.content)

        do_GET = do_POST = do_PUT = do_DELETE = do_OPTIONS = relay

        def log_message(self, *_):
            pass

    with (
        httpx.Client(timeout=60) as upstream,
        ThreadingHTTPServer(("127.0.0.1", 0), Relay) as server,
    ):
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def lose_every_other():
    seen = []

    def tamper(request, response):
        seen.append(request)
        return None if len(seen) % 2 else response

    return tamper


@contextmanager
def switch(ports, change=bytes):
    """A TCP relay. A connection goes to whichever of `ports` is last when it is made, and stays."""

    class Relay(BaseRequestHandler):
        def handle(self):
            with suppress(OSError), socket.create_connection(("127.0.0.1", ports[-1])) as upstream:
                other = {self.request: upstream, upstream: self.request}
                while data := (source := select.select(other, [], [])[0][0]).recv(65536):
                    other[source].sendall(change(data))

    with ThreadingTCPServer(("127.0.0.1", 0), Relay) as server:
        server.daemon_threads = True
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield server.server_address[1]
        finally:
            server.shutdown()
