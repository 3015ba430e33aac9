"""The application inside this process, so that playing with no server takes the same path."""

from collections.abc import Iterator
from contextlib import contextmanager

import httpx
from anyio.from_thread import BlockingPortal, start_blocking_portal
from fastapi import FastAPI

from flipgames.client import Client
from flipgames.engine.game import AnyGame
from flipgames.server.app import app_for
from flipgames.service.settings import Settings


class _InProcess(httpx.BaseTransport):
    def __init__(self, portal: BlockingPortal, transport: httpx.ASGITransport) -> None:
        self._portal = portal
        self._transport = transport

    def handle_request(self, request: httpx.Request) -> httpx.Response:
        response = self._portal.call(self._transport.handle_async_request, request)
        content = self._portal.call(response.aread)
        return httpx.Response(response.status_code, headers=response.headers, content=content)


@contextmanager
def in_process(app: FastAPI) -> Iterator[httpx.BaseTransport]:
    with (
        start_blocking_portal() as portal,
        portal.wrap_async_context_manager(app.router.lifespan_context(app)),
    ):
        yield _InProcess(portal, httpx.ASGITransport(app))


@contextmanager
def local_client(game: AnyGame) -> Iterator[Client]:
    app = app_for([game], Settings())
    with in_process(app) as transport, Client(transport=transport) as client:
        yield client
