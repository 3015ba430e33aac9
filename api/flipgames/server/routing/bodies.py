"""Reading a request's body and idempotency key."""

import json
import re
from hashlib import sha256
from typing import Any, NamedTuple

from fastapi import Request
from starlette.types import Receive, Scope

from flipgames.contract.reading import MAX_BODY_BYTES, parse
from flipgames.errors.refusal import Refusal
from flipgames.service.sessions import Key
from flipgames.stores.base import unquote_key

_JSON_TYPE = re.compile(rb"application/([^;\s]+\+)?json\s*(;.*)?", re.IGNORECASE)


class KeyRule(NamedTuple):
    """What an operation accepts as an Idempotency-Key."""

    pattern: re.Pattern[str]
    words: str


ANY_KEY = KeyRule(re.compile("^[!-~]([ -~]{0,253}[!-~])?$"), "1 to 255 printable ASCII characters")
# Whoever repeats a create's key learns the new session's id, so that key must be hard to guess.
UUID_KEY = KeyRule(
    re.compile("^[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}$"), "a random UUID"
)


class JsonRequest(Request):
    """A request whose body is read up front, so that each fault gets a problem of its own."""

    _json: Any = None

    def __init__(self, scope: Scope, receive: Receive) -> None:
        super().__init__(scope, receive)
        # Starlette searches the list, and raises inside, for each header that is asked for.
        self._sent_headers: dict[bytes, bytes] = dict(scope["headers"])

    @property
    def session_id(self) -> str:
        return str(self.scope["path_params"]["session_id"])

    async def read(self) -> None:
        length = self._sent_headers.get(b"content-length", b"")
        if length.isdigit() and int(length) > MAX_BODY_BYTES:
            raise _too_large()
        chunks, size, more = [], 0, True
        while more:
            message = await self.receive()
            if message["type"] == "http.disconnect":
                raise Refusal("malformed_request", "The body was cut short. Send it again.")
            chunks.append(message.get("body", b""))
            size += len(chunks[-1])
            if size > MAX_BODY_BYTES:
                raise _too_large()
            more = message.get("more_body", False)
        self._body = b"".join(chunks)
        if not size:
            if self._body_was_dropped():
                detail = (
                    "The request declares a body, but the host in front of flipgames passed none "
                    "on. Send it without an Upgrade header, as plain HTTP/1.1."
                )
                raise Refusal("malformed_request", detail)
            return
        if not _JSON_TYPE.fullmatch(self._sent_headers.get(b"content-type", b"")):
            detail = "The body must be JSON. Add the header Content-Type: application/json."
            raise Refusal("unsupported_media_type", detail)
        self._json = parse(self._body)

    def _body_was_dropped(self) -> bool:
        """Some ASGI hosts drop the body of a request that offers an upgrade."""
        headers = self._sent_headers
        if b"transfer-encoding" in headers:
            return b"upgrade" in headers  # Otherwise a chunked body may really be empty.
        return headers.get(b"content-length", b"").strip(b"0") != b""

    def key(self, rule: KeyRule) -> Key | None:
        header = self._sent_headers.get(b"idempotency-key")
        if header is None:
            return None
        text = unquote_key(header.decode("latin-1").strip(" \t"))
        if not rule.pattern.fullmatch(text):
            detail = f"The Idempotency-Key header must be {rule.words}."
            raise Refusal.without_field("invalid_request", detail)
        # Spacing and the order of fields do not make another request. Receipts store this digest,
        # so how it is made is part of the stored format.
        asked = [self.scope["path"].rpartition("/")[2], self._json or {}]
        digest = sha256(json.dumps(asked, sort_keys=True).encode()).hexdigest()[:32]
        return Key(text.lower() if rule is UUID_KEY else text, digest)


def _too_large() -> Refusal:
    return Refusal(
        "body_too_large", f"A body may have at most {MAX_BODY_BYTES:,} bytes. Send less."
    )
