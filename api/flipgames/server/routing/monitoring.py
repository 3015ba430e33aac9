"""Counting and logging each request, by its operation."""

import logging
from collections.abc import Awaitable
from time import perf_counter

from starlette.types import Message, Scope, Send

from flipgames.service.backend import Backend

log = logging.getLogger("flipgames")

OPERATION = "flipgames.operation"
"""In a request's scope, the route that it has reached, if that is in the contract."""
ANSWERED = "flipgames.answered"


def observing(backend: Backend, scope: Scope, send: Send) -> Send:
    """The same `send`, which also records the start of the answer."""
    arrived = perf_counter()

    def observe(message: Message) -> "Awaitable[None]":
        if ANSWERED not in scope:
            scope[ANSWERED] = True
            _record(backend, scope, message["status"], perf_counter() - arrived)
        return send(message)

    return observe


def _record(backend: Backend, scope: Scope, status: int, seconds: float) -> None:
    # The path is never recorded, because it holds the session id, which is a credential.
    operation = scope[OPERATION].unique_id if OPERATION in scope else "other"
    backend.metrics.count_request(operation, status, seconds)
    if backend.settings.access_log:
        fields = {"operation": operation, "status": status, "ms": round(seconds * 1000, 2)}
        log.info("%(operation)s %(status)d %(ms)s ms", fields, extra={"fields": fields})
