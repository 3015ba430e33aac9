"""Reading a request's body."""

import re
from collections.abc import Mapping

from starlette.types import Receive

from flipgames.contract.reading import MAX_BODY_BYTES
from flipgames.errors.refusal import Refusal

_JSON_TYPE = re.compile(rb"application/([^;\s]+\+)?json\s*(;.*)?", re.IGNORECASE)


async def read_body(headers: Mapping[bytes, bytes], receive: Receive) -> bytes:
    """A body that claims to be JSON, or an empty one."""
    length = headers.get(b"content-length", b"")
    if length.isdigit() and int(length) > MAX_BODY_BYTES:
        raise _too_large()
    chunks, size, more = [], 0, True
    while more:
        message = await receive()
        if message["type"] == "http.disconnect":
            raise Refusal("malformed_request", "The body was cut short. Send it again.")
        chunks.append(message.get("body", b""))
        size += len(chunks[-1])
        if size > MAX_BODY_BYTES:
            raise _too_large()
        more = message.get("more_body", False)
    if not size:
        _check_that_no_body_was_sent(headers)
    elif not _JSON_TYPE.fullmatch(headers.get(b"content-type", b"")):
        detail = "The body must be JSON. Add the header Content-Type: application/json."
        raise Refusal("unsupported_media_type", detail)
    return b"".join(chunks)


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
