"""Reading a request's body."""

import asyncio
import re
from collections.abc import Mapping

from starlette.types import Message, Receive

from flipgames.contract.reading import MAX_BODY_BYTES
from flipgames.errors.refusal import Refusal
from flipgames.server.routing.held_bytes import HeldBytes, too_many_bodies
from flipgames.service.bodies import MAX_INLINE_BYTES

_JSON_TYPE = re.compile(rb"application/([^;\s]+\+)?json\s*(;.*)?", re.IGNORECASE)
_BETWEEN_LARGE_BODIES_SECONDS = 0.005


class BodyReader:
    """Reads the bodies of all of a process's requests, within its bound on held bytes."""

    def __init__(self, held: HeldBytes) -> None:
        self._held = held
        self._large_bodies = asyncio.Lock()

    async def read(
        self, headers: Mapping[bytes, bytes], receive: Receive, limit: int = MAX_BODY_BYTES
    ) -> bytes:
        """A body that claims to be JSON, or an empty one. `release` it once it is answered."""
        length = headers.get(b"content-length", b"")
        if length.isdigit() and int(length) > limit:
            raise _too_large(limit)
        body = await self._receive(receive, limit)
        _check_headers(headers, len(body))
        self._held.pin(len(body))
        try:
            if len(body) > MAX_INLINE_BYTES:
                # Handing one to a worker takes a few milliseconds, so moves go between any two.
                async with self._large_bodies:
                    await asyncio.sleep(_BETWEEN_LARGE_BODIES_SECONDS)
        except BaseException:
            self.release(body)
            raise
        return body

    def release(self, body: bytes) -> None:
        self._held.unpin(len(body))

    async def _receive(self, receive: Receive, limit: int) -> bytes:
        upload = _Upload(limit)
        try:
            while upload.add(await receive()):
                self._held.hold(upload, len(upload.data))
            return bytes(upload.data)
        finally:
            self._held.hold(upload, 0)
            upload.evict()  # A refusal's traceback could keep it alive.


class _Upload:
    """A body that has not all arrived."""

    def __init__(self, limit: int) -> None:
        self.data = bytearray()
        self._limit = limit
        self._is_evicted = False

    def add(self, message: Message) -> bool:
        """Take the next part, and say whether more will follow."""
        if message["type"] == "http.disconnect":
            raise Refusal("malformed_request", "The body was cut short. Send it again.")
        if self._is_evicted:
            raise too_many_bodies()
        self.data += message.get("body", b"")
        if len(self.data) > self._limit:
            raise _too_large(self._limit)
        return bool(message.get("more_body"))

    def evict(self) -> None:
        self.data.clear()
        self._is_evicted = True


def _check_headers(headers: Mapping[bytes, bytes], size: int) -> None:
    if not size:
        _check_that_no_body_was_sent(headers)
    elif not _JSON_TYPE.fullmatch(headers.get(b"content-type", b"")):
        detail = "The body must be JSON. Add the header Content-Type: application/json."
        raise Refusal("unsupported_media_type", detail)


def _check_that_no_body_was_sent(headers: Mapping[bytes, bytes]) -> None:
    """Some ASGI hosts drop the body of a request that offers an upgrade.

    A chunked body may really be empty, so it counts as dropped only beside such an offer.
    """
    has_length = headers.get(b"content-length", b"").strip(b"0")
    if has_length or (b"transfer-encoding" in headers and b"upgrade" in headers):
        detail = (
            "The request declares a body, but the host in front of flipgames passed none on. "
            "Send it without an Upgrade header, as plain HTTP/1.1."
        )
        raise Refusal("malformed_request", detail)


def _too_large(limit: int) -> Refusal:
    return Refusal("body_too_large", f"A body may have at most {limit:,} bytes. Send less.")
