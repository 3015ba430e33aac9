"""A client with which a site's own code acts as the operator of its router."""

import httpx
from fastapi import APIRouter, FastAPI
from starlette.types import Receive, Scope, Send

from flipgames.client import AsyncClient
from flipgames.server.routing.guards import IN_PROCESS
from flipgames.server.routing.shared import Shared


def operators_client(router: APIRouter, shared: Shared) -> AsyncClient:
    # This application is never served, so nobody else can reach it.
    app = FastAPI(openapi_url=None, telemetry={"tracing": False, "auto_configure": False})
    app.include_router(router)
    if shared.sign_in:
        app.dependency_overrides[shared.sign_in] = _nobody

    async def in_process(scope: Scope, receive: Receive, send: Send) -> None:
        await app({**scope, IN_PROCESS: True}, receive, send)

    return AsyncClient("http://localhost", transport=httpx.ASGITransport(in_process))


async def _nobody() -> None:
    pass
