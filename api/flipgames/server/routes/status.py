"""Routes about the server itself."""

import asyncio
from collections.abc import Sequence

from fastapi import Response

from flipgames.contract.dicts import GameListDict, HealthDict
from flipgames.engine.fields import Input
from flipgames.engine.game import AnyGame
from flipgames.server.routing.hosts import check_loopback_name
from flipgames.server.routing.operation import Call
from flipgames.server.routing.paths import public_path
from flipgames.server.routing.responses import NO_STORE
from flipgames.server.routing.routes import Routes
from flipgames.service import views


def add_status_routes(routes: Routes, games: Sequence[AnyGame]) -> None:
    store, metrics, settings = routes.backend.store, routes.backend.metrics, routes.backend.settings

    @routes.get("/v1/games")
    async def list_games(call: Call[Input]) -> GameListDict:
        """List the games."""
        root = public_path(call.request.scope, "")
        return {"games": [views.summary(game, root) for game in games]}

    @routes.get("/healthz")
    async def check_health(call: Call[Input]) -> HealthDict:
        """Check that the process answers."""
        return {"status": "ok"}

    @routes.get("/readyz", own_problems=("store_unavailable", "server_full"))
    async def check_ready(call: Call[Input]) -> HealthDict:
        """Check that the store takes writes too."""
        await store.check_writable()
        return {"status": "ok"}

    @routes.get("/metrics", content={"text/plain": {"type": "string"}}, needs_api_key=True)
    async def get_metrics(call: Call[Input]) -> Response:
        """Read the Prometheus metrics."""
        if not settings.api_key:
            check_loopback_name(call.request.scope, settings)
        # The other figures matter most when the store is down, so its refusal is no error here.
        sessions, refusal = await asyncio.gather(
            store.count(), store.check_writable(), return_exceptions=True
        )
        count = sessions if isinstance(sessions, int) else None
        return Response(
            metrics.export(count, is_writable=refusal is None),
            200,
            NO_STORE,
            "text/plain; version=0.0.4",
        )
