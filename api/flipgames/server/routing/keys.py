"""The two keys that a request may carry: the server's API key, and an idempotency key."""

import re
from secrets import compare_digest
from typing import NamedTuple

from flipgames.contract.frames import KEY_PATTERN
from flipgames.errors.refusal import Refusal
from flipgames.server.routing.request import JsonRequest
from flipgames.service.policy import UUID
from flipgames.stores.receipts import Key, unquote_key


def is_api_key(authorization: bytes, api_key: str) -> bool:
    scheme, _, token = authorization.partition(b" ")
    return scheme.lower() == b"bearer" and compare_digest(token.strip(), api_key.encode())


class KeyRule(NamedTuple):
    """What an operation accepts as an Idempotency-Key."""

    pattern: re.Pattern[str]
    description: str

    @property
    def schema(self) -> dict[str, str]:
        uuid = {"format": "uuid"} if self is UUID_KEY else {}
        return {"type": "string", "pattern": self.pattern.pattern} | uuid


ANY_KEY = KeyRule(re.compile(KEY_PATTERN), "1 to 255 printable ASCII characters")
# Whoever repeats a create's key learns the new session's id, so that key must be hard to guess.
UUID_KEY = KeyRule(UUID, "a random UUID")


def read_key(header: str, rule: KeyRule, request: JsonRequest) -> Key:
    text = unquote_key(header.strip(" \t"))
    if not rule.pattern.fullmatch(text):
        detail = f"The Idempotency-Key header must be {rule.description}."
        raise Refusal.without_field("invalid_request", detail)
    return Key.of(text.lower() if rule is UUID_KEY else text, request.fingerprint)
