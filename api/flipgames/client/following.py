"""Reading a session's server-sent events across reconnections. It does no I/O."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TypeVar

import httpx
from pydantic_core import from_json

from flipgames.client.calls import ApiError, Attempts, Call

SessionT = TypeVar("SessionT")


class Following(Attempts[SessionT]):
    def __init__(
        self, call: Call[SessionT], http: httpx.Client | httpx.AsyncClient, retries: int
    ) -> None:
        super().__init__(call, http, retries)
        self._unread = b""
        self._last_seen: bytes | None = None
        self.is_over = False

    @contextmanager
    def reconnecting(self) -> Iterator[None]:
        """Wraps one connection, and swallows a failure that is worth another."""
        self._unread = b""
        try:
            with self.retrying():
                yield
                if not self.is_over:
                    raise httpx.ReadError("the stream ended")
        except ApiError as error:
            # A session that went while the stream was down has ended like any other.
            self.is_over = error.code == "session_not_found" and self._last_seen is not None
            if not self.is_over:
                raise

    def sessions_in(self, chunk: bytes) -> Iterator[SessionT]:
        *events, self._unread = (self._unread + chunk).replace(b"\r\n", b"\n").split(b"\n\n")
        for event in events:
            self.failures = 0
            lines = (line.partition(b":") for line in event.split(b"\n"))
            fields = {name: value.strip() for name, _, value in lines}
            if fields.get(b"event") == b"end":
                self.is_over = from_json(fields[b"data"])["reason"] != "shutting_down"
            elif fields.get(b"event") == b"session" and fields[b"data"] != self._last_seen:
                self._last_seen = fields[b"data"]
                yield self._call.read(fields[b"data"])
