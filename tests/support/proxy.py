"""A loopback proxy that passes requests on and can lose their answers."""

import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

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
