"""Reading a request's body."""

import asyncio
import re
from collections.abc import Mapping

from starlette.types import Receive

from flipgames.contract.reading import MAX_BODY_BYTES
from flipgames.errors.refusal import Refusal
from flipgames.service.bodies import MAX_INLINE_BYTES

_JSON_TYPE = re.compile(rb"application/([^;\s]+\+)?json\s*(;.*)?", re.IGNORECASE)
# This holds 32 of the largest bodies, which is also as many as the replay queue takes.
_MAX_BYTES_IN_FLIGHT = 32 * MAX_BODY_BYTES
# Every move is smaller than this, so moves go on even when large bodies have taken all the room.
_UNCOUNTED_BYTES = 64 * 1024
_BETWEEN_LARGE_BODIES_SECONDS = 0.005


class BodyReader:
    """Reads the bodies of all of a process's requests, within a bound on their total size."""

    def __init__(self) -> None:
        self._in_flight = 0
        self._large_bodies = asyncio.Lock()

    async def read(self, headers: Mapping[bytes, bytes], receive: Receive) -> bytes:
        """A body that claims to be JSON, or an empty one. `release` it once it is answered."""
        length = headers.get(b"content-length", b"")
        if length.isdigit() and int(length) > MAX_BODY_BYTES:
            raise _too_large()
        chunks: list[bytes] = []
        size, more = 0, True
        try:
            while more:
                message = await receive()
                if message["type"] == "http.disconnect":
                    raise Refusal("malformed_request", "The body was cut short. Send it again.")
                chunk, more = message.get("body", b""), message.get("more_body", False)
                if size + len(chunk) > _UNCOUNTED_BYTES:
                    self._reserve(size, size + len(chunk))
                chunks.append(chunk)
                size += len(chunk)
            _check_headers(headers, size)
            if size > MAX_INLINE_BYTES:
                # Handing one to a worker takes a few milliseconds, so moves go between any two.
                async with self._large_bodies:
                    await asyncio.sleep(_BETWEEN_LARGE_BODIES_SECONDS)
        except BaseException:
            self.release(size)
            raise
        return b"".join(chunks)

    def release(self, size: int) -> None:
        self._in_flight -= _counted(size)

    def _reserve(self, old_size: int, new_size: int) -> None:
        if new_size > MAX_BODY_BYTES:
            raise _too_large()
        more = _counted(new_size) - _counted(old_size)
        if self._in_flight + more > _MAX_BYTES_IN_FLIGHT:
            raise Refusal("server_busy", "Too many large bodies are in flight. Try again shortly.")
        self._in_flight += more


def _counted(size: int) -> int:
    return size - _UNCOUNTED_BYTES if size > _UNCOUNTED_BYTES else 0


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


def _too_large() -> Refusal:
    return Refusal(
        "body_too_large", f"A body may have at most {MAX_BODY_BYTES:,} bytes. Send less."
    )
