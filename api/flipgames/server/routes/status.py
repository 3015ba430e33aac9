"""Routes about the server itself."""

import asyncio

from fastapi import APIRouter, Request, Response
from fastapi.responses import PlainTextResponse

from flipgames.contract.answers import GameList, Health
from flipgames.contract.dicts import GameListDict, HealthDict
from flipgames.server.routing.guards import OWN_NAME, needing
from flipgames.server.routing.problems import refuses
from flipgames.server.routing.responses import NO_STORE, JsonResponse, public_path
from flipgames.server.routing.route import new_router
from flipgames.server.routing.shared import Shared
from flipgames.service import views


def status_routes(shared: Shared) -> APIRouter:
    router, store, metrics = new_router(shared), shared.backend.store, shared.backend.metrics

    @router.get("/v1/games", response_model=GameList)
    async def list_games(request: Request) -> Response:
        """List the games."""
        root = public_path(request.scope, "")
        return JsonResponse(GameListDict(games=[views.summary(one, root) for one in shared.games]))

    @router.get("/healthz", response_model=Health)
    async def check_health() -> Response:
        """Check that the process answers."""
        return JsonResponse(HealthDict(status="ok"))

    @router.get("/readyz", response_model=Health)
    @refuses("store_unavailable", "server_full")
    async def check_ready() -> Response:
        """Check that the store can be written to."""
        await store.check_writable()
        return JsonResponse(HealthDict(status="ok"))

    @router.get(
        "/metrics", response_class=PlainTextResponse, dependencies=[needing("host"), OWN_NAME]
    )
    async def get_metrics() -> Response:
        """Read the Prometheus metrics."""
        # The other figures matter most when the store is down, so its refusal is no error here.
        sessions, refusal = await asyncio.gather(
            store.count(), store.check_writable(), return_exceptions=True
        )
        text = metrics.export(sessions if isinstance(sessions, int) else None, refusal is None)
        return Response(text, 200, NO_STORE, "text/plain; version=0.0.4")

    return router
