"""HTTP connections."""

import asyncio
from collections.abc import Callable
from functools import partial
from typing import Any, ClassVar

import httptools
from uvicorn.protocols.http.flow_control import FlowControl
from uvicorn.protocols.http.httptools_impl import (
    STATUS_LINE,
    HttpToolsProtocol,
    RequestResponseCycle,
)

from flipgames.errors.refusal import Refusal
from flipgames.server.routing.responses import problem_response
from flipgames.server.runtime.descriptors import max_connections
from flipgames.server.runtime.uvicorn_internals.bounds import (
    LINGER_SECONDS,
    OBJECT_BYTES,
    BoundedConnection,
)
from flipgames.server.test_mode.connection import CUT_CONNECTION

_MAX_HEAD_BYTES = 64 * 1024
_WAITING_REQUEST_BYTES = 4096  # About what the objects for one pipelined request take.
# A body that trickles in never pauses for a whole read timeout, so its total time is limited too.
_MAX_BODY_TIMEOUTS = 10


class HttpProtocol(BoundedConnection, HttpToolsProtocol):
    """HTTP that bounds what one connection can hold, and refuses with problem documents.

    It also ignores an upgrade that the server does not take. httptools stops at the end of the
    headers of any request that offers one, so uvicorn would hand on an empty body, and Java's
    HttpClient and `curl --http2` offer h2c with every request.
    """

    slice_bytes = 4096
    _idle: ClassVar[dict["HttpProtocol", None]] = {}
    """The connections that wait for another request, the longest waiting first."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.app_state = {**self.app_state, CUT_CONNECTION: self._cut}
        self._head_bytes = 0
        """The bytes parsed since the last complete head or piece of a body."""
        self._largest_head = 0
        """The size of the largest head among the requests that this connection still holds."""
        self._is_in_head = False
        self._is_in_body = False
        self._body_deadline = 0.0
        self._timer: asyncio.TimerHandle | None = None
        self._answering: RequestResponseCycle | None = None
        self._refusal: Refusal | None = None

    def connection_made(self, transport: Any) -> None:
        super().connection_made(transport)
        self.flow = _FlowControl(transport, on_resume=self.parse_soon)
        if self._idle and len(self.connections) > max_connections():
            next(iter(self._idle)).make_room()
        if len(self.connections) <= max_connections():
            self._set_timer()
        else:
            self._refuse(
                Refusal("server_busy", "Too many connections are open. Try again shortly.")
            )

    def make_room(self) -> None:
        del self._idle[self]
        self.connections.discard(self)
        self.transport.close()

    def let_go(self) -> None:
        super().let_go()
        self._idle.pop(self, None)
        self._unset_keepalive_if_required()
        self._cancel_timer()
        # uvicorn reports a disconnect only to the newest request, which may not be the running one.
        self._abandon(self._answering)
        self.pipeline.clear()
        self.app_state, self._answering = {}, None
        self.parser = self.cycle = self.scope = self.flow = None  # type: ignore[assignment]

    def on_response_complete(self) -> None:
        self._answering = None
        super().on_response_complete()
        if self.transport.is_closing():
            return
        if self._refusal and not self._answering:
            self._send_refusal(self._refusal)
        elif self.unparsed or self._is_in_head or self._is_in_body:
            self._unset_keepalive_if_required()
            self.parse()
        elif not self._answering and not self.flow.write_paused:
            self._idle[self] = None

    def _start_asgi_task(self, cycle: RequestResponseCycle, app: Any) -> None:
        self._answering = cycle
        if self.flow.write_paused:
            app = partial(_once_drained, cycle, app)
        super()._start_asgi_task(cycle, partial(self._counting_bodies, app))

    def _counting_bodies(self, app: Any, scope: Any, receive: Any, send: Any) -> Any:
        async def receive_and_count() -> Any:
            message = await receive()
            # The application counts what it has just taken, so the connection must stop counting
            # it. A small body is not worth that work on every move, and the next read settles it.
            if len(message.get("body", b"")) > self.slice_bytes and not self.is_done_reading:
                self.count_held_bytes()
            return message

        def note_and_send(message: Any) -> Any:
            self.last_write_bytes = len(message.get("body", b""))
            return send(message)

        return app(scope, receive_and_count, note_and_send)

    def parsed_bytes(self) -> int:
        # uvicorn keeps a request until the next one comes, with three copies of its path.
        size = self._head_bytes + OBJECT_BYTES * len(self.headers or ()) + 3 * self._largest_head
        size += _WAITING_REQUEST_BYTES * len(self.pipeline)
        if self.cycle:
            size += len(self.cycle.body)
        if self._answering:
            # While an answer's head cannot be sent, the application holds all of its body.
            size += self._answering.expected_content_length
        return size

    # Parsing

    def wants_input(self) -> bool:
        """Parsing pauses while a request is queued behind another, or its body is not read."""
        return not self.pipeline and not self.flow.read_paused

    def parse(self) -> None:
        super().parse()
        if not self.is_done_reading:
            self._set_timer()

    def feed(self, data: bytearray) -> None:
        self._unset_keepalive_if_required()
        self._idle.pop(self, None)
        self._head_bytes += len(data)
        try:
            self.parser.feed_data(data)
        except httptools.HttpParserUpgrade as upgrade:
            if self._opens_websocket():
                self._hand_over_websocket()
            else:
                self.unparsed[:0] = self._start_again_without_upgrade() + data[upgrade.args[0] :]
        except httptools.HttpParserError as error:
            self._refuse(self._refusal_of(error))
        else:
            if self._head_bytes > _MAX_HEAD_BYTES:
                self._refuse(_headers_too_large())

    def _refusal_of(self, error: httptools.HttpParserError) -> Refusal:
        if isinstance(error.__context__, Refusal):  # One of our parser callbacks raised it.
            return error.__context__
        self.logger.warning("Invalid HTTP request received.")
        detail = "This is not a valid HTTP request. Check its first line and its headers."
        return Refusal("malformed_request", detail)

    def on_message_begin(self) -> None:
        self._is_in_head = True
        super().on_message_begin()

    def on_headers_complete(self) -> None:
        if (
            self._head_bytes > _MAX_HEAD_BYTES - self.slice_bytes
            and len(self._head()) > _MAX_HEAD_BYTES
        ):
            raise _headers_too_large()
        if self.parser.get_method() == b"CONNECT":
            raise Refusal(
                "malformed_request", "This server is not a proxy, so it takes no CONNECT."
            )
        size = len(self.url) + sum(len(name) + len(value) for name, value in self.headers)
        self._largest_head = max(size, self._largest_head if self._answering else 0)
        self._head_bytes = 0
        # A request that offers an upgrade must not start yet. `feed` will either hand it to the
        # WebSocket protocol, or parse it again without the offer.
        if not self.parser.should_upgrade():
            super().on_headers_complete()
            self._is_in_head, self._is_in_body = False, True
            self._body_deadline = self.loop.time() + _MAX_BODY_TIMEOUTS * self.read_timeout
            self._cancel_timer()

    def on_body(self, body: bytes) -> None:
        self._head_bytes = 0
        if self._timer and self.loop.time() < self._body_deadline:
            self._cancel_timer()
        super().on_body(body)

    def on_message_complete(self) -> None:
        if not self.parser.should_upgrade():
            self._is_in_body = False
            super().on_message_complete()

    def _head(self, without: bytes = b"") -> bytes:
        version = self.parser.get_http_version().encode()
        lines = [b"%b %b HTTP/%b" % (self.parser.get_method(), self.url, version)]
        lines += [b"%b: %b" % header for header in self.headers if header[0] != without]
        return b"\r\n".join([*lines, b"", b""])

    # Upgrades

    def _opens_websocket(self) -> bool:
        return (
            self.parser.get_method() == b"GET"
            and self.url.partition(b"?")[0].rstrip(b"/").endswith(b"/ws")
            and dict(self.headers).get(b"upgrade", b"").lower() == b"websocket"
            and not self._answering
            and not self.flow.write_paused
        )

    def _hand_over_websocket(self) -> None:
        self.scope["method"] = "GET"
        self.transport.resume_reading()
        self.handle_websocket_upgrade()
        self.let_go()

    def _start_again_without_upgrade(self) -> bytes:
        """Take a new parser, and give back the request's head as if it had offered nothing."""
        head = self._head(without=b"upgrade")
        self.parser = httptools.HttpRequestParser(self)
        self.parser.set_dangerous_leniencies(lenient_data_after_close=True)  # As uvicorn does.
        return head

    # Timeouts

    def _set_timer(self) -> None:
        """The read timeout runs whenever it is the client's turn to send."""
        if self.pipeline or (self._answering and not self._is_in_body):
            self._cancel_timer()
        elif not self._timer and not self.timeout_keep_alive_task:
            self._timer = self.loop.call_later(self.read_timeout, self._time_out)

    def _cancel_timer(self) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer = None

    def _time_out(self) -> None:
        if self._is_in_head or self._is_in_body:
            detail = (
                f"The request did not arrive within {self.read_timeout:g} seconds. Send it again."
            )
            self._refuse(Refusal("request_timeout", detail))
        else:
            self.transport.close()

    # Refusals

    def _refuse(self, refusal: Refusal) -> None:
        """Stop parsing. The problem goes out after the answers to earlier requests."""
        self._refusal = refusal
        self.drop_further_input()
        self._cancel_timer()
        if self._is_in_body and self.cycle.response_started:
            self.transport.close()  # This request already has its answer.
            return
        if self._is_in_body:
            self._abandon(self.cycle)
            if self.pipeline:
                self.pipeline.popleft()
            else:
                self._answering = None
        if not self._answering:
            self._send_refusal(refusal)

    def _cut(self) -> None:
        if self.transport.is_closing():
            return
        if self._answering and not self._answering.response_started:
            # A browser that has had no byte of an answer sends the request again by itself, which
            # would hide the cut from the page.
            self.transport.write(b"H")
        self._abandon(self._answering)
        self.transport.close()

    def _abandon(self, cycle: RequestResponseCycle | None) -> None:
        if cycle:
            cycle.disconnected = True
            cycle.message_event.set()

    def _send_refusal(self, refusal: Refusal) -> None:
        problem = problem_response(refusal)
        headers = b"".join(b"%b: %b\r\n" % header for header in problem.raw_headers)
        start = STATUS_LINE[problem.status_code] + b"connection: close\r\n"
        self.transport.write(b"%b%b\r\n%b" % (start, headers, bytes(problem.body)))
        # A refused connection must not count against the limit, or hold up a shutdown.
        self.connections.discard(self)
        self.transport.write_eof()
        self._timer = self.loop.call_later(LINGER_SECONDS, self.transport.abort)


def _headers_too_large() -> Refusal:
    detail = f"A request's line and headers may have at most {_MAX_HEAD_BYTES:,} bytes. Send less."
    return Refusal("headers_too_large", detail)


class _FlowControl(FlowControl):
    """Pauses only the parser, because `BoundedConnection` decides when the transport reads."""

    def __init__(self, transport: asyncio.Transport, on_resume: Callable[[], None]) -> None:
        super().__init__(transport)
        self._on_resume = on_resume

    def pause_reading(self) -> None:
        self.read_paused = True

    def resume_reading(self) -> None:
        if self.read_paused:
            self.read_paused = False
            self._on_resume()


async def _once_drained(cycle: RequestResponseCycle, app: Any, *asgi_arguments: Any) -> None:
    """Start a request only once the client has read the previous answer.

    Otherwise its answer would wait in memory, where the bound on held bytes does not see it.
    """
    await cycle.flow.drain()
    if not cycle.disconnected:
        await app(*asgi_arguments)
