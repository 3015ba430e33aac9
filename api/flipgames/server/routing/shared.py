"""What all the routes of one application or router share."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import AbstractAsyncContextManager, AsyncExitStack, asynccontextmanager
from contextvars import Context

from fastapi import FastAPI
from starlette.types import Scope

from flipgames.engine.game import AnyGame
from flipgames.errors.fatal import StoreError
from flipgames.server.redaction import redact_traces
from flipgames.server.routing.bodies import BodyReader
from flipgames.server.routing.held_bytes import HeldBytes
from flipgames.server.routing.rate_limit import RateLimit
from flipgames.server.shutdown import HostWatch
from flipgames.server.sole_process import SoleProcess
from flipgames.service.backend import Backend
from flipgames.service.metrics import Metrics
from flipgames.service.settings import Settings
from flipgames.stores.base import unavailable

log = logging.getLogger("flipgames")


class Shared:
    def __init__(
        self,
        settings: Settings,
        games: Sequence[AnyGame],
        metrics: Metrics | None = None,
        sign_in: Callable[..., object] | None = None,
    ) -> None:
        self.sign_in = sign_in
        """On a site that has accounts, the dependency that finds out who is calling."""
        self.settings, self.games = settings, games
        self.backend = Backend(settings, games, metrics)
        self.held_bytes = HeldBytes()
        self.bodies = BodyReader(self.held_bytes)
        rate = settings.rate_limit
        self.rate_limit = RateLimit(rate, settings.trusted_proxy) if rate else None
        self.own_app: FastAPI | None = None
        """The application that `create_app` made. Any other is a site that has our router."""
        self.host = HostWatch(self.backend)
        self.services: list[Callable[[], AbstractAsyncContextManager[None]]] = [
            self.backend.running,
            self.host.running,
        ]
        self.is_running = False
        self._sole_process = SoleProcess() if settings.store == "memory" else None
        self._runner: asyncio.Task[None] | None = None

    @asynccontextmanager
    async def lifespan(self, app: object = None) -> AsyncIterator[None]:
        redact_traces(app)
        if self.is_running and self._runner:
            # A site's own start-up has used the router's client, which started everything.
            try:
                yield
            finally:
                self._runner.cancel()
                await asyncio.wait([self._runner])
            return
        async with AsyncExitStack() as stack:
            for service in self.services:
                await stack.enter_async_context(service())
            self.is_running = True
            stack.callback(setattr, self, "is_running", False)
            yield

    async def get_ready(self, scope: Scope) -> None:
        """Every request waits for this, which refuses it if this process cannot serve."""
        if self._sole_process:
            await self._sole_process.check(scope)
        if not self.is_running:
            await self._start(getattr(scope.get("router"), "dependency_overrides_provider", None))

    async def _start(self, site: object) -> None:
        """Nothing runs a mounted application's lifespan, so its first request does that instead.

        The lifespan then ends with the event loop, which cancels its task.
        """
        if not self._runner or self._runner.done():
            self._started = asyncio.Event()
            self._runner = asyncio.create_task(self._run(site), context=Context())
        await self._started.wait()
        if not self.is_running:
            raise unavailable()

    async def _run(self, site: object) -> None:
        try:
            async with self.lifespan(site):
                self._started.set()
                await asyncio.Future()
        except StoreError as error:
            log.error("%s", error)
        finally:
            self._started.set()
