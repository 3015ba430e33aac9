"""Watching each request from its arrival to its answer."""

import asyncio
import logging

from starlette.routing import Match
from starlette.types import ASGIApp, Receive, Scope, Send

from flipgames.errors.refusal import Refusal, refusal_for_crash, server_stopping
from flipgames.server.middleware.paths import under_root
from flipgames.server.middleware.unrouted import is_users_route
from flipgames.server.routing.monitoring import ANSWERED, OPERATION, observing
from flipgames.server.routing.responses import problem_response
from flipgames.service.backend import Backend

log = logging.getLogger("flipgames")


class RequestMonitor:
    """Counts and logs each request, and turns a crash into a problem.

    It also puts the path under its prefix and answers HEAD as GET, since every further layer of
    middleware would cost each move.
    """

    def __init__(self, app: ASGIApp, backend: Backend) -> None:
        self._app = app
        self._backend = backend
        self._root_path = backend.settings.root_path

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if (scope.get("root_path") or self._root_path) and scope["type"] != "lifespan":
            scope = under_root(scope, self._root_path)
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        if scope["method"] == "HEAD" and not _has_route(scope):
            # The host must still see HEAD in its own scope, so that it leaves out the body.
            scope = {**scope, "method": "GET", "headers_only": True}
        observe = observing(self._backend, scope, send)
        try:
            await self._app(scope, receive, observe)
        except asyncio.CancelledError:
            if not self._backend.is_stopping:
                raise
            # The host has stopped waiting for this request. It would answer with a plain-text 500.
            if ANSWERED not in scope:
                await problem_response(_cut_off(scope))(scope, receive, observe)
        except Refusal as refusal:
            await problem_response(refusal)(scope, receive, observe)
        except Exception as error:
            if is_users_route(scope):
                raise
            log.exception("A request failed")
            if ANSWERED not in scope:
                await problem_response(refusal_for_crash(error))(scope, receive, observe)


def _has_route(scope: Scope) -> bool:
    return any(route.matches(scope)[0] == Match.FULL for route in scope["app"].routes)


def _cut_off(scope: Scope) -> Refusal:
    if OPERATION in scope and "store_unavailable" in scope[OPERATION].problems:
        # A write may have been under way, and only this code leaves open whether it was applied.
        detail = "The server is stopping. Try again, with the same Idempotency-Key."
        return Refusal("store_unavailable", detail)
    return server_stopping()
