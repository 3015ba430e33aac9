"""Watching each request from its arrival to its answer."""

import logging
from collections.abc import Awaitable
from time import perf_counter

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from flipgames.errors.refusal import refusal_for_crash
from flipgames.server.routing.responses import problem_response
from flipgames.service.metrics import Metrics

log = logging.getLogger("flipgames")


class RequestMonitor:
    """Counts and logs each request, answers HEAD as GET, and turns a crash into a problem."""

    def __init__(self, app: ASGIApp, metrics: Metrics, access_log: bool) -> None:
        self._app = app
        self._metrics = metrics
        self._access_log = access_log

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
        except Exception as error:
            log.exception("A request failed")
            if not answered:
                await problem_response(refusal_for_crash(error))(scope, receive, observe)

    def _record(self, scope: Scope, status: int, seconds: float) -> None:
        # The path is never recorded, because it holds the session id, which is a credential.
        operation = getattr(scope.get("route"), "operation_id", None) or "other"
        self._metrics.latency(operation, status).observe(seconds)
        if self._access_log:
            fields = {"operation": operation, "status": status, "ms": round(seconds * 1000, 2)}
            log.info("%(operation)s %(status)d %(ms)s ms", fields, extra={"fields": fields})
