"""MCP over streamable HTTP. It keeps no state, so any worker can take any request."""

from typing import Any

import httpx
from fastapi import FastAPI
from mcp.server.mcpserver import Context
from mcp.server.transport_security import TransportSecuritySettings
from starlette.routing import Route
from starlette.types import Message, Receive, Scope, Send

from flipgames.client import AsyncClient
from flipgames.mcp.tools import make_server
from flipgames.server.middleware.access import AdmittedOrigins
from flipgames.server.routing.shared import Shared

# The library parses a call on the event loop, and slowly, so a large one would hold up all moves.
_MAX_CALL_BYTES = 16 * 1024


def add_mcp(app: FastAPI, shared: Shared) -> None:
    settings, bodies = shared.settings, shared.bodies

    def connect(context: Context[Any, Any], with_key: bool) -> AsyncClient:
        """A client inside this process, which the guards see as the caller itself."""
        request = context.request_context.request
        assert request is not None
        passed_on = [b"x-forwarded-for", *[b"authorization"] * with_key]
        headers = [header for header in request.scope["headers"] if header[0] in passed_on]

        async def as_caller(scope: Scope, receive: Receive, send: Send) -> None:
            caller = {"client": request.client, "headers": [*scope["headers"], *headers]}
            await app({**scope, **caller}, receive, send)

        return AsyncClient("http://localhost", retries=0, transport=httpx.ASGITransport(as_caller))

    server = make_server(connect, shared.games, settings.mcp_tools)
    # The server's own checks of hosts and origins stand in for the library's.
    unchecked = TransportSecuritySettings(enable_dns_rebinding_protection=False)
    server.streamable_http_app(
        json_response=True, stateless_http=True, transport_security=unchecked
    )

    async def answer(scope: Scope, receive: Receive, send: Send) -> None:
        await shared.get_ready(scope)
        body = await bodies.read(dict(scope["headers"]), receive, _MAX_CALL_BYTES)
        unread: list[Message] = [{"type": "http.request", "body": body}]

        async def receive_again() -> Message:
            return unread.pop() if unread else await receive()

        try:
            await server.session_manager.handle_request(scope, receive_again, send)
        finally:
            bodies.release(body)

    endpoint = AdmittedOrigins(answer, settings.cors_origin)
    app.router.routes.append(Route("/mcp", endpoint, methods=["POST"]))
    shared.services.append(server.session_manager.run)
