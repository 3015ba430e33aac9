"""Answers and problems as HTTP responses."""

from collections.abc import Mapping
from contextlib import AbstractAsyncContextManager
from urllib.parse import quote

from fastapi import Request, Response
from msgspec.json import encode
from starlette.types import Receive, Scope, Send

from flipgames.contract.paths import with_id
from flipgames.contract.problems import MEDIA_TYPE, problem_of
from flipgames.errors.codes import STATUSES, TEMPORARY_STATUSES
from flipgames.errors.refusal import Refusal
from flipgames.service.sessions import Made

EVENT_STREAM = "text/event-stream"
NO_STORE = {"Cache-Control": "no-store"}
"""Answers hold secrets and are soon stale, so no cache may keep one."""
AFTER_DEPENDENCIES = "flipgames.after_dependencies"
"""In a request's scope, an exit stack that closes once its dependencies have ended."""


class JsonResponse(Response):
    """An answer as a dict, or already serialized. It skips the work of `Response.__init__`."""

    def __init__(
        self,
        answer: bytes | Mapping[str, object],
        status_code: int = 200,
        is_replayed: bool = False,
    ) -> None:
        body = answer if isinstance(answer, bytes) else encode(answer)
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


class Stream(Response):
    """It starts its answer before the route's dependencies end, and streams after they have."""

    def opened(
        self, scope: Scope, receive: Receive, send: Send
    ) -> AbstractAsyncContextManager[None]:
        """Entering starts the answer, and leaving sends the rest."""
        raise NotImplementedError

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await scope[AFTER_DEPENDENCIES].enter_async_context(self.opened(scope, receive, send))
        if self.background:
            await self.background()


def created(request: Request, place: str, made: Made) -> Response:
    """`place` is the path of what was made, and ends with the parameter for its id."""
    response = JsonResponse(made.answer, 201, made.is_replayed)
    response.headers["Location"] = public_path(request.scope, with_id(place, made.id))
    return response


def no_content() -> Response:
    return Response(status_code=204, headers=NO_STORE)


def problem_response(refusal: Refusal) -> Response:
    status = STATUSES[refusal.code]
    headers = NO_STORE.copy()
    if status == 401:
        headers["WWW-Authenticate"] = "Bearer"
    if status in TEMPORARY_STATUSES:
        headers["Retry-After"] = str(refusal.retry_after)
    return Response(encode(problem_of(refusal)), status, headers, MEDIA_TYPE)


def public_path(scope: Scope, path: str) -> str:
    """Where the caller reaches this path of ours, under a proxy's and a site's prefix."""
    root, asked = scope.get("root_path", ""), scope["path"]
    if asked.startswith(f"{root}/"):
        asked = asked.removeprefix(root)
    # What is left without our own route's segments is the site's prefix.
    prefix = asked.rsplit("/", scope["route"].path.count("/"))[0]
    return quote(root + prefix) + path
