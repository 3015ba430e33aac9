"""Which host names and which browser origins may call."""

import json
import re
from collections.abc import Mapping, Sequence
from fnmatch import fnmatchcase
from ipaddress import ip_address

from fastapi import Response
from starlette.datastructures import Headers
from starlette.middleware.cors import CORSMiddleware
from starlette.types import ASGIApp, Receive, Scope, Send

from flipgames.errors.refusal import Refusal
from flipgames.server.routing.responses import problem_response

_MAX_QUOTED = 200
_PORT = re.compile(r":\d*$")
_LOOPBACK = r"https?://(localhost|[\w.-]+\.localhost|127(\.\d{1,3}){3}|\[::1\])(:\d+)?"


class Hosts:
    """Refuses a `Host` that the operator did not name, which is how DNS rebinding shows.

    An IP address or localhost cannot be rebound, so those always pass, and health checks with them.
    """

    def __init__(self, app: ASGIApp, hosts: Sequence[str]) -> None:
        self._app = app
        self._patterns = (*hosts, "localhost", "*.localhost")

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        host = dict(scope.get("headers", ())).get(b"host", b"").decode("latin-1")
        if not host or self._admits(host):
            await self._app(scope, receive, send)
            return
        detail = (
            f"The host {_quoted(host)} is not admitted. "
            "Start the server with --allowed-host for it."
        )
        await problem_response(Refusal("host_not_allowed", detail))(scope, receive, send)

    def _admits(self, host: str) -> bool:
        name = _PORT.sub("", host).lower().removesuffix(".")
        if any(fnmatchcase(name, pattern) for pattern in self._patterns):
            return True
        try:
            ip_address(name.strip("[]"))
        except ValueError:
            return False
        return True


class Origins(CORSMiddleware):
    """CORS, and the same check for requests that browsers send without asking first."""

    def __init__(self, app: ASGIApp, origins: Sequence[str]) -> None:
        super().__init__(
            app,
            allow_origins=origins,
            allow_origin_regex=_LOOPBACK,
            allow_methods=["*"],
            allow_headers=["*"],
            expose_headers=["Location", "Retry-After"],
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers = dict(scope.get("headers", ()))
        origin = headers.get(b"origin", b"").decode("latin-1")
        if _acts_for_another_site(scope, headers) and not self.is_allowed_origin(origin):
            await _origin_not_allowed(origin)(scope, receive, send)
        elif origin:
            await super().__call__(scope, receive, send)
        else:
            await self.app(scope, receive, send)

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
    is_cross_site = headers.get(b"sec-fetch-site") == b"cross-site"
    return is_cross_site and scope["method"] not in ("GET", "HEAD", "OPTIONS")


def _origin_not_allowed(origin: str) -> Response:
    detail = (
        f"The origin {_quoted(origin or 'null')} is not admitted. "
        "Start the server with --cors-origin for it."
    )
    return problem_response(Refusal("origin_not_allowed", detail))


def _quoted(header: str) -> str:
    return json.dumps(header[:_MAX_QUOTED])
