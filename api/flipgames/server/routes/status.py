"""Routes about the server itself."""

from collections.abc import Sequence

from fastapi import Request, Response
from orjson import dumps

from flipgames.contract.answers import GameList, Health
from flipgames.engine.game import AnyGame
from flipgames.errors.refusal import Refusal
from flipgames.server.routing.operations import JsonResponse, Operations
from flipgames.server.routing.paths import public_path
from flipgames.service import views
from flipgames.service.backend import Backend

_OK = b'{"status":"ok"}'


def add_service_routes(operations: Operations, backend: Backend, games: Sequence[AnyGame]) -> None:
    @operations.add("GET", "/v1/games", GameList)
    async def list_games(request: Request) -> Response:
        """List the games."""
        root = public_path(request.scope, "")
        return JsonResponse(dumps({"games": [views.summary(game, root) for game in games]}))

    @operations.add("GET", "/healthz", Health)
    async def check_health() -> Response:
        """Check that the process answers."""
        return JsonResponse(_OK)

    @operations.add("GET", "/readyz", Health, errors=["store_unavailable"])
    async def check_ready() -> Response:
        """Check that the store answers too."""
        await backend.store.ping()
        return JsonResponse(_OK)

    text = {"text/plain": {"schema": {"type": "string"}}}

    @operations.add("GET", "/metrics", content=text, guarded=True)
    async def get_metrics() -> Response:
        """Read the Prometheus metrics."""
        try:
            sessions = await backend.store.count()
        except Refusal:
            sessions = None  # The other figures matter most when the store is down.
        return Response(backend.metrics.export(sessions), media_type="text/plain; version=0.0.4")
