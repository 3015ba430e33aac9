"""Routes about the server itself."""

from collections.abc import Sequence

from fastapi import Response

from flipgames.contract.answers import GameList, Health
from flipgames.contract.dicts import GameListDict, HealthDict
from flipgames.engine.fields import Input
from flipgames.engine.game import AnyGame
from flipgames.errors.refusal import Refusal
from flipgames.server.routing.operation import Call
from flipgames.server.routing.paths import public_path
from flipgames.server.routing.responses import NO_STORE
from flipgames.server.routing.routes import Routes
from flipgames.service import views


def add_status_routes(routes: Routes, games: Sequence[AnyGame]) -> None:
    store, metrics = routes.backend.store, routes.backend.metrics

    @routes.get("/v1/games", GameList)
    async def list_games(call: Call[Input]) -> GameListDict:
        """List the games."""
        root = public_path(call.request.scope, "")
        return {"games": [views.summary(game, root) for game in games]}

    @routes.get("/healthz", Health)
    async def check_health(call: Call[Input]) -> HealthDict:
        """Check that the process answers."""
        return {"status": "ok"}

    @routes.get("/readyz", Health, own_problems=("store_unavailable",))
    async def check_ready(call: Call[Input]) -> HealthDict:
        """Check that the store answers too."""
        await store.ping()
        return {"status": "ok"}

    @routes.get("/metrics", {"text/plain": {"type": "string"}}, needs_api_key=True)
    async def get_metrics(call: Call[Input]) -> Response:
        """Read the Prometheus metrics."""
        try:
            sessions = await store.count()
        except Refusal:
            sessions = None  # The other figures matter most when the store is down.
        return Response(metrics.export(sessions), 200, NO_STORE, "text/plain; version=0.0.4")
