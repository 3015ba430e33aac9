"""Which host names and which browser origins may call."""

from collections.abc import Mapping, Sequence

from fastapi import Response
from starlette.datastructures import Headers
from starlette.middleware.cors import CORSMiddleware
from starlette.types import ASGIApp, Receive, Scope, Send

from flipgames.errors.refusal import Refusal
from flipgames.server.routing.hosts import host_not_allowed, is_own_name, quoted
from flipgames.server.routing.responses import problem_response

_PROBES = ("/healthz", "/healthz/", "/readyz", "/readyz/")
_LOOPBACK = r"https?://(localhost|[\w.-]+\.localhost|127(\.\d{1,3}){3}|\[::1\])(:\d+)?"


class Hosts:
    """Refuses every `Host` that the operator did not name, except in a platform's probes."""

    def __init__(self, app: ASGIApp, hosts: Sequence[str]) -> None:
        self._app = app
        self._hosts = hosts

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        host = dict(scope.get("headers", ())).get(b"host", b"").decode("latin-1")
        if not host or is_own_name(host, self._hosts) or scope["path"].endswith(_PROBES):
            await self._app(scope, receive, send)
        else:
            await problem_response(host_not_allowed(host))(scope, receive, send)


class Origins(CORSMiddleware):
    """CORS, and the same check for requests that browsers send without asking first."""

    def __init__(self, app: ASGIApp, origins: Sequence[str], hosts: Sequence[str] = ()) -> None:
        self._hosts = hosts
        super().__init__(
            app,
            allow_origins=origins,
            allow_origin_regex=_LOOPBACK,
            allow_methods=["*"],
            allow_headers=["*"],
            expose_headers=["Location", "Retry-After", "Idempotent-Replayed"],
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers = dict(scope.get("headers", ()))
        if b"origin" not in headers and b"sec-fetch-site" not in headers:
            await self.app(scope, receive, send)  # No page has sent it.
            return
        origin = headers.get(b"origin", b"").decode("latin-1")
        if _acts_for_another_site(scope, headers) and not self.is_allowed_origin(origin):
            await _origin_not_allowed(origin)(scope, receive, send)
        elif origin and (refusal := self._refusal_of_plain_page(scope, headers, origin)):
            await problem_response(refusal)(scope, receive, send)
        elif origin:
            await super().__call__(scope, receive, send)
        else:
            await self.app(scope, receive, send)

    def _refusal_of_plain_page(
        self, scope: Scope, headers: Mapping[bytes, bytes], origin: str
    ) -> Refusal | None:
        """A page that points its own name here (DNS rebinding) passes for the server's own.

        But it has no certificate for this server, so its origin is plain HTTP. It can also send
        `null` in place of that, by forbidding referrers.
        """
        scheme, _, name = origin.partition("://")
        if scheme not in ("http", "null") or _only_reads(scope) or self.is_allowed_origin(origin):
            return None
        name = name or headers.get(b"host", b"").decode("latin-1")
        return None if is_own_name(name, self._hosts) else host_not_allowed(name)

    def preflight_response(self, request_headers: Headers) -> Response:
        response = super().preflight_response(request_headers)
        if response.status_code < 400:
            return response
        return _origin_not_allowed(request_headers["origin"])


class AdmittedOrigins(Origins):
    """Refuses any other origin outright, as MCP requires.

    That includes what seems to be the server's own, which is how DNS rebinding looks.
    """

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        origin = Headers(scope=scope).get("origin")
        is_admitted = origin is None or self.is_allowed_origin(origin)
        await (self.app if is_admitted else _origin_not_allowed(origin or ""))(scope, receive, send)


def _acts_for_another_site(scope: Scope, headers: Mapping[bytes, bytes]) -> bool:
    """CORS does not stop a WebSocket, or a POST with no JSON body, from any page."""
    if scope["type"] == "websocket":
        origin = headers.get(b"origin")
        return origin is not None and origin.partition(b"://")[2] != headers.get(b"host")
    return headers.get(b"sec-fetch-site") == b"cross-site" and not _only_reads(scope)


def _only_reads(scope: Scope) -> bool:
    return scope.get("method") in ("GET", "HEAD", "OPTIONS")


def _origin_not_allowed(origin: str) -> Response:
    detail = (
        f"The origin {quoted(origin or 'null')} is not admitted. "
        "Start the server with --cors-origin for it."
    )
    return problem_response(Refusal("origin_not_allowed", detail))
