"""The class of a WebSocket's route."""

from typing import Any

from starlette.routing import Match
from starlette.types import Message, Receive, Scope, Send

from flipgames.server.routing.route import Route

SOCKET = "flipgames.socket"
"""In the scope of a handshake, the WebSocket's own `receive` and `send`."""


class SocketRoute(Route):
    """A WebSocket, whose handshake FastAPI sees as the GET that it is.

    So a site's dependencies guard it even if they take a `Request`, as FastAPI's own security
    classes do. The endpoint's response takes the socket over.
    """

    def matches(self, scope: Scope) -> tuple[Match, Scope]:
        if scope["type"] != "websocket":
            return Match.NONE, {}
        return super().matches(_handshake(scope))

    async def _serve(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def no_body() -> Message:
            return {"type": "http.request"}

        async def refuse_handshake(message: Message) -> None:
            await send({**message, "type": f"websocket.{message['type']}"})

        handshake = _handshake(scope) | {SOCKET: (receive, send)}
        await super()._serve(handshake, no_body, refuse_handshake)


def _handshake(scope: Scope) -> dict[str, Any]:
    scheme = "https" if scope.get("scheme") == "wss" else "http"
    return {**scope, "type": "http", "method": "GET", "scheme": scheme}
