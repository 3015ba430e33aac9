"""Who may call: browser origins, and the API key."""

from collections.abc import Sequence
from secrets import compare_digest

from fastapi import Response
from starlette.datastructures import Headers
from starlette.middleware.cors import CORSMiddleware
from starlette.types import ASGIApp, Receive, Scope, Send

from flipgames.engine.refusal import Refusal
from flipgames.server.errors import problem_response

_LOOPBACK = r"https?://(localhost|[\w.-]+\.localhost|127(\.\d{1,3}){3}|\[::1\])(:\d+)?"


class Origins(CORSMiddleware):
    """CORS, and the same check for WebSockets, to which browsers do not apply it."""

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
        if b"origin" not in dict(scope.get("headers", ())):
            await self.app(scope, receive, send)
        elif scope["type"] == "websocket" and not self._admits_socket(Headers(scope=scope)):
            await _not_allowed()(scope, receive, send)
        else:
            await super().__call__(scope, receive, send)

    def _admits_socket(self, headers: Headers) -> bool:
        origin = headers["origin"]
        return self.is_allowed_origin(origin) or origin.partition("://")[2] == headers.get("host")

    def preflight_response(self, request_headers: Headers) -> Response:
        response = super().preflight_response(request_headers)
        return response if response.status_code < 400 else _not_allowed()


def _not_allowed() -> Response:
    detail = "This origin is not admitted. Start the server with --cors-origin for it."
    return problem_response(Refusal("origin_not_allowed", detail))


def check_api_key(headers: Headers, api_key: str) -> None:
    scheme, _, token = headers.get("authorization", "").partition(" ")
    if scheme.lower() != "bearer" or not compare_digest(token.strip().encode(), api_key.encode()):
        detail = "This route needs the server's API key. Add the header Authorization: Bearer KEY."
        raise Refusal("unauthorized", detail)
