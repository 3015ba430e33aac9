"""A WebSocket's handshake, frames and retries, for both kinds of client. It does no I/O.

httpx makes the connection, so its certificates and time limits apply, and `websockets` only does
the framing. That library's own blocking client reads in a thread, which doubles a move's time.
"""

from base64 import b64encode
from collections import deque
from collections.abc import Callable
from functools import partial
from itertools import count
from secrets import token_bytes, token_hex
from typing import Any, NamedTuple

import httpcore
import httpx
from websockets.frames import DATA_OPCODES, CloseCode, Frame
from websockets.protocol import CLIENT, OPEN, Protocol

from flipgames.client.calls import (
    UNAPPLIED_STATUSES,
    UNAVAILABLE_STATUSES,
    ApiError,
    Backoff,
    error_in,
    no_answer,
    serialize,
)
from flipgames.contract.problems import Problem
from flipgames.engine.fields import Json

READ_BYTES = 64 * 1024
LOST = (ConnectionError, httpcore.NetworkError, httpcore.TimeoutException)
FAILURES = (ApiError, httpx.TransportError, *LOST)


class Socket(NamedTuple):
    """A session's WebSocket, and how its frames are read."""

    path: str
    read: Callable[[bytes], Any]


class Exchange:
    def __init__(
        self, socket: Socket, http: httpx.Client | httpx.AsyncClient, retries: int
    ) -> None:
        headers = {
            "Connection": "Upgrade",
            "Upgrade": "websocket",
            "Sec-WebSocket-Version": "13",
            "Sec-WebSocket-Key": b64encode(token_bytes(16)).decode(),
        }
        self.handshake = partial(http.build_request, "GET", socket.path, headers=headers)
        """It is made anew for each connection, since a site may have renewed a cookie."""
        self.timeout = http.timeout.read
        self.session: Any = None
        self._read = socket.read
        self._retries = retries
        self._keys = map(f"{token_hex(8)}-{{}}".format, count())
        self._start_over()

    def _start_over(self) -> None:
        self._protocol = Protocol(CLIENT)
        self._messages: deque[bytes] = deque()
        self._fragments = b""

    def open(self, answer: httpx.Response) -> Any:
        """The connection under the handshake's answer. Any other answer must have been read."""
        if answer.status_code in UNAVAILABLE_STATUSES:
            raise ConnectionError(f"HTTP {answer.status_code}")
        if answer.status_code != 101:
            raise error_in(answer)
        self._start_over()
        return answer.extensions["network_stream"]

    def request(
        self, fields: Json, expected_version: int | None, key: str | None
    ) -> tuple[str, bytes]:
        """A request's id, and its text. It has a key, so it can be sent again."""
        request_id = next(self._keys)
        fields |= {"request_id": request_id, "idempotency_key": key or request_id}
        if expected_version is not None:
            fields["expected_version"] = expected_version
        return request_id, serialize(fields)

    def frame(self, text: bytes) -> bytes:
        if self._protocol.state is not OPEN:
            raise ConnectionError("the WebSocket closed")
        self._protocol.send_text(text)
        return b"".join(self._protocol.data_to_send())

    def closing_frame(self) -> bytes:
        if self._protocol.state is OPEN:
            self._protocol.send_close(CloseCode.NORMAL_CLOSURE)
        return b"".join(self._protocol.data_to_send())

    def receive(self, data: bytes) -> None:
        if not data:
            raise ConnectionError("the WebSocket closed")
        self._protocol.receive_data(data)
        for frame in self._protocol.events_received():
            if isinstance(frame, Frame) and frame.opcode in DATA_OPCODES:
                self._fragments += frame.data
                if frame.fin:
                    self._messages.append(self._fragments)
                    self._fragments = b""

    def reply_to(self, request_id: str | None) -> Any:
        """That request's result, or with no request the opening session. None if it is to come."""
        while self._messages:
            try:
                message = self._read(self._messages.popleft())
            except ValueError as cause:
                raise ApiError("unexpected_answer", "This is not a flipgames frame") from cause
            if isinstance(message, Problem):
                raise ApiError(message.code, message.detail, message)
            if message.type == "end":
                raise ConnectionError("the server ended the stream")  # The next try shows why.
            if message.type == ("result" if request_id else "session"):
                self.session = message.session
                return message
        if self._protocol.state is not OPEN:
            raise ConnectionError("the WebSocket closed")
        return None

    def backoff(self) -> Backoff:
        return Backoff(self._retries)

    def pause_after(self, failure: Exception, backoff: Backoff) -> float:
        """Seconds to wait before trying again. It raises if that is no use."""
        if not isinstance(failure, ApiError):
            if not backoff.allows_retry():
                raise no_answer(self.handshake().url, failure) from failure
        elif not backoff.allows_retry(
            _status_of(failure) in UNAPPLIED_STATUSES + UNAVAILABLE_STATUSES
        ):
            raise failure
        return backoff.pause


def _status_of(error: ApiError) -> int | None:
    return error.problem.status if error.problem else None


def spoils_connection(failure: BaseException) -> bool:
    """A refusal of one frame does not. Anything else may leave a reply on its way."""
    return not (isinstance(failure, ApiError) and getattr(failure.problem, "request_id", None))
