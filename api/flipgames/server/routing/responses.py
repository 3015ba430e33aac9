"""Answers and problems as HTTP responses."""

from fastapi import Response
from msgspec.json import encode

from flipgames.contract.problems import MEDIA_TYPE, problem_of
from flipgames.errors.codes import STATUSES, TEMPORARY_STATUSES
from flipgames.errors.refusal import Refusal

NO_STORE = {"Cache-Control": "no-store"}
"""Answers hold secrets and are soon stale, so no cache may keep one."""


class JsonResponse(Response):
    """For JSON that is already serialized. It skips the general work of `Response.__init__`."""

    def __init__(self, body: bytes, status_code: int = 200, is_replayed: bool = False) -> None:
        self.status_code = status_code
        self.body = body
        self.background = None
        self.raw_headers = [
            (b"content-length", b"%d" % len(body)),
            (b"content-type", b"application/json"),
            (b"cache-control", b"no-store"),
        ]
        if is_replayed:
            self.raw_headers.append((b"idempotent-replayed", b"true"))


def problem_response(refusal: Refusal) -> Response:
    status = STATUSES[refusal.code]
    headers = NO_STORE.copy()
    if status == 401:
        headers["WWW-Authenticate"] = "Bearer"
    if status in TEMPORARY_STATUSES:
        headers["Retry-After"] = str(refusal.retry_after)
    return Response(encode(problem_of(refusal)), status, headers, MEDIA_TYPE)
