"""All that reaches into uvicorn, for what uvicorn has no setting or hook.

The classes here extend classes that uvicorn does not document, so pyproject.toml holds it below
its next minor version. `tests/server/runtime` tests each behaviour, and shows whether that bound
can be raised.
"""

import httptools
from prometheus_client.multiprocess import mark_process_dead
from uvicorn.protocols.http.httptools_impl import STATUS_LINE, HttpToolsProtocol
from uvicorn.supervisors import Multiprocess

from flipgames.errors.refusal import Refusal
from flipgames.server.routing.responses import problem_response


class HttpProtocol(HttpToolsProtocol):
    """Ignores an upgrade that the server does not take, and answers bad HTTP with a problem.

    httptools stops at the end of the headers of any request that offers an upgrade, so uvicorn
    would hand on an empty body. Java's HttpClient and `curl --http2` offer h2c with every request.
    """

    def data_received(self, data: bytes) -> None:
        if self.timeout_keep_alive_task:
            self.timeout_keep_alive_task.cancel()
            self.timeout_keep_alive_task = None
        while data:
            try:
                self.parser.feed_data(data)
                return
            except httptools.HttpParserUpgrade as upgrade:
                if self._opens_websocket():
                    self.handle_websocket_upgrade()
                    return
                data = self._start_again_without_upgrade() + data[upgrade.args[0] :]
            except httptools.HttpParserError:
                self.logger.warning("Invalid HTTP request received.")
                detail = "This is not a valid HTTP request. Check its first line and its headers."
                self._refuse(Refusal("malformed_request", detail))
                return

    def on_headers_complete(self) -> None:
        if self.parser.get_method() == b"CONNECT":
            raise httptools.HttpParserError("Only a proxy takes CONNECT")
        # A request that offers an upgrade is either parsed again or handed over, so it waits.
        if not self.parser.should_upgrade():
            super().on_headers_complete()

    def on_message_complete(self) -> None:
        if not self.parser.should_upgrade():
            super().on_message_complete()

    def _opens_websocket(self) -> bool:
        return (
            self.parser.get_method() == b"GET"
            and self.url.partition(b"?")[0].rstrip(b"/").endswith(b"/ws")
            and dict(self.headers).get(b"upgrade", b"").lower() == b"websocket"
        )

    def handle_websocket_upgrade(self) -> None:
        self.scope["method"] = "GET"
        super().handle_websocket_upgrade()

    def _start_again_without_upgrade(self) -> bytes:
        """Take a new parser, and give back the request's head as if it had offered nothing."""
        version = self.parser.get_http_version().encode()
        lines = [b"%b %b HTTP/%b" % (self.parser.get_method(), self.url, version)]
        lines += [b"%b: %b" % header for header in self.headers if header[0] != b"upgrade"]
        self.parser = httptools.HttpRequestParser(self)
        self.parser.set_dangerous_leniencies(lenient_data_after_close=True)  # As uvicorn does.
        return b"\r\n".join([*lines, b"", b""])

    def _refuse(self, refusal: Refusal) -> None:
        """Answer a request that will never reach the application, and close the connection."""
        problem = problem_response(refusal)
        headers = b"".join(b"%b: %b\r\n" % header for header in problem.raw_headers)
        start = STATUS_LINE[problem.status_code] + b"connection: close\r\n"
        self.transport.write(b"%b%b\r\n%b" % (start, headers, bytes(problem.body)))
        self.transport.close()


class Supervisor(Multiprocess):
    """Takes a dead worker's streams and searches out of the metrics."""

    def keep_subprocess_alive(self) -> None:
        before = {process.pid for process in self.processes}
        super().keep_subprocess_alive()
        for pid in before - {process.pid for process in self.processes}:
            mark_process_dead(pid)  # type: ignore[no-untyped-call]
