"""Watching each request from its arrival to its answer."""

import asyncio
import logging
from collections.abc import Awaitable
from time import perf_counter

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from flipgames.errors.refusal import Refusal, refusal_for_crash, server_stopping
from flipgames.server.routing.responses import problem_response
from flipgames.server.routing.route import OperationRoute
from flipgames.service.backend import Backend

log = logging.getLogger("flipgames")


class RequestMonitor:
    """Counts and logs each request, answers HEAD as GET, and turns a crash into a problem."""

    def __init__(self, app: ASGIApp, backend: Backend) -> None:
        self._app = app
        self._backend = backend
        self._metrics = backend.metrics
        self._access_log = backend.settings.access_log

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        if scope["method"] == "HEAD":
            # The host must still see HEAD in its own scope, so that it leaves out the body.
            scope = {**scope, "method": "GET", "headers_only": True}
        arrived = perf_counter()
        answered = False

        def observe(message: Message) -> "Awaitable[None]":
            nonlocal answered
            if not answered:
                answered = True
                self._record(scope, message["status"], perf_counter() - arrived)
            return send(message)

        try:
            await self._app(scope, receive, observe)
        except asyncio.CancelledError:
            if not self._backend.is_stopping:
                raise
            # The host has stopped waiting for this request. It would answer with a plain-text 500.
            if not answered:
                await problem_response(_cut_off(scope))(scope, receive, observe)
        except Exception as error:
            log.exception("A request failed")
            if not answered:
                await problem_response(refusal_for_crash(error))(scope, receive, observe)

    def _record(self, scope: Scope, status: int, seconds: float) -> None:
        # The path is never recorded, because it holds the session id, which is a credential.
        route = scope.get("route")
        operation = route.name if isinstance(route, OperationRoute) else "other"
        self._metrics.count_request(operation, status, seconds)
        if self._access_log:
            fields = {"operation": operation, "status": status, "ms": round(seconds * 1000, 2)}
            log.info("%(operation)s %(status)d %(ms)s ms", fields, extra={"fields": fields})


def _cut_off(scope: Scope) -> Refusal:
    route = scope.get("route")
    if isinstance(route, OperationRoute) and "store_unavailable" in route.operation.problems:
        # A write may have been under way, and only this code leaves open whether it was applied.
        detail = "The server is stopping. Try again, with the same Idempotency-Key."
        return Refusal("store_unavailable", detail)
    return server_stopping()
