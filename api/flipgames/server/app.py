"""Our routes as a router for a site, or as an application of their own."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from fastapi import APIRouter, FastAPI
from starlette.routing import BaseRoute

from flipgames.contract.paths import SESSION, SHARED
from flipgames.engine.game import AnyGame
from flipgames.errors.fatal import needing_extra
from flipgames.files.installed import chosen_games
from flipgames.server.middleware.access import Hosts, Origins
from flipgames.server.middleware.monitor import RequestMonitor
from flipgames.server.middleware.paths import forgive_paths
from flipgames.server.middleware.unrouted import add_error_handlers
from flipgames.server.redaction import redact_hosts_logs, redact_traces
from flipgames.server.routes.contests import contest_routes
from flipgames.server.routes.documents import add_documents
from flipgames.server.routes.entries import entry_routes, player_routes
from flipgames.server.routes.events import event_routes
from flipgames.server.routes.pages import add_docs, page_routes
from flipgames.server.routes.play import play_routes
from flipgames.server.routes.puzzles import puzzle_routes
from flipgames.server.routes.scores import score_routes
from flipgames.server.routes.sessions import session_routes
from flipgames.server.routes.sockets import socket_routes
from flipgames.server.routes.status import status_routes
from flipgames.server.routes.views import view_routes
from flipgames.server.routing.guards import signing_in
from flipgames.server.routing.shared import Shared
from flipgames.server.test_mode.routes import fault_routes
from flipgames.service.metrics import Metrics
from flipgames.service.settings import Settings

if TYPE_CHECKING:
    from flipgames.client import AsyncClient

_APP_SETTINGS = ("allowed_host", "cors_origin", "root_path", "mcp", "mcp_tools")


class Router(APIRouter):
    def __init__(self, shared: Shared) -> None:
        super().__init__(lifespan=shared.lifespan)
        self.routes += _routes(shared)
        self._shared = shared

    @cached_property
    def client(self) -> "AsyncClient":
        """It has the operator's rights, and calls the routes in process, past any sign-in."""
        from flipgames.server.operator import operators_client  # Most sites do without httpx.

        return operators_client(self, self._shared)


def create_router(
    settings: Settings | None = None, *, player: Callable[..., object] | None = None
) -> Router:
    """The API and the web client, for a FastAPI site's `include_router`.

    `player` is a dependency that gives the id of the account that is signed in, or None.
    """
    settings = settings or Settings()
    if names := [name for name in _APP_SETTINGS if getattr(settings, name)]:
        raise ValueError(
            f"{', '.join(names)} would have no effect on a router. Leave that to the site's own "
            "middleware, or mount create_app(settings) instead."
        )
    redact_hosts_logs()
    return Router(
        Shared(settings, chosen_games(settings.game), sign_in=player and signing_in(player))
    )


def create_app(settings: Settings | None = None) -> FastAPI:
    """A whole server, for any ASGI host or for a site's `mount`."""
    settings = settings or Settings()
    redact_hosts_logs()
    redact_traces()  # Once mounted, it has no lifespan to do this before the first request.
    return app_for(chosen_games(settings.game), settings)


def app_for(
    games: Sequence[AnyGame], settings: Settings, metrics: Metrics | None = None
) -> FastAPI:
    shared = Shared(settings, games, metrics)
    app = shared.own_app = FastAPI(
        lifespan=shared.lifespan,
        openapi_url=None,  # The contract and its pages have routes of their own.
        redirect_slashes=False,
        # Traces would carry session ids, which are credentials.
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    app.state.held_bytes = shared.held_bytes  # Under `flipgames serve`, the connections share it.
    app.router.routes += _routes(shared)
    add_documents(app, games)
    add_docs(app, play=not settings.no_play)
    if settings.mcp or settings.mcp_tools:
        with needing_extra("mcp", "--mcp"):
            from flipgames.server.mcp import add_mcp
        add_mcp(app, shared)
    forgive_paths(app.router)
    add_error_handlers(app, [game.id for game in games])
    # Each wraps those before it. CORS is outermost, so that it covers every error.
    app.add_middleware(RequestMonitor, shared.backend)
    if settings.allowed_host:
        app.add_middleware(Hosts, settings.allowed_host)
    app.add_middleware(Origins, settings.cors_origin, settings.allowed_host)
    return app


def _routes(shared: Shared) -> list[BaseRoute]:
    """One flat list with the moves first, since a request tries each route and router in turn."""
    routers = [play_routes(shared, game) for game in shared.games]
    for game in shared.games:
        for routes_of in (
            session_routes,
            score_routes,
            contest_routes,
            entry_routes,
            puzzle_routes,
            socket_routes,
        ):
            routers.append(routes_of(shared, game))
        for place in SESSION, SHARED:
            routers += view_routes(shared, game, place), event_routes(shared, game, place)
    routers += player_routes(shared), status_routes(shared)
    if shared.settings.test_mode:
        routers.append(fault_routes(shared, routers))
    return [route for router in (*routers, page_routes(shared)) for route in router.routes]
