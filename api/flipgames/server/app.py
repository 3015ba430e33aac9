"""The application: a backend, and each game's routes in front of it."""

from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager, nullcontext

from fastapi import FastAPI

from flipgames.engine.game import AnyGame
from flipgames.errors.fatal import needing_extra
from flipgames.files.installed import chosen_games
from flipgames.server.middleware.access import Hosts, Origins
from flipgames.server.middleware.monitor import RequestMonitor
from flipgames.server.middleware.root_path import RootPath
from flipgames.server.middleware.shortcut import Shortcut
from flipgames.server.redaction import redact_hosts_logs
from flipgames.server.routes.documents import add_documents
from flipgames.server.routes.events import add_events_route
from flipgames.server.routes.pages import add_pages
from flipgames.server.routes.play import add_play_routes
from flipgames.server.routes.puzzles import add_puzzle_routes
from flipgames.server.routes.scorecards import add_scorecard_routes
from flipgames.server.routes.sessions import add_session_routes
from flipgames.server.routes.sockets import add_socket_route
from flipgames.server.routes.status import add_status_routes
from flipgames.server.routes.views import add_view_routes
from flipgames.server.routing.bodies import BodyReader
from flipgames.server.routing.game_routes import GameRoutes
from flipgames.server.routing.handlers import add_error_handlers
from flipgames.server.routing.held_bytes import HeldBytes
from flipgames.server.routing.paths import forgive_paths
from flipgames.server.routing.rate_limit import RateLimit
from flipgames.server.routing.route import Guards
from flipgames.server.routing.routes import Routes
from flipgames.server.shutdown import shutting_down_on_signal
from flipgames.server.test_mode.routes import add_test_mode
from flipgames.service.backend import Backend
from flipgames.service.metrics import Metrics
from flipgames.service.settings import Settings

_GAME_ROUTES = (
    add_play_routes,
    add_session_routes,
    add_view_routes,
    add_scorecard_routes,
    add_puzzle_routes,
    add_events_route,
    add_socket_route,
)


def create_app(settings: Settings | None = None) -> FastAPI:
    """A server for any ASGI host. The host must run the application's lifespan."""
    settings = settings or Settings()
    redact_hosts_logs()
    return app_for(chosen_games(settings.game), settings)


def app_for(
    games: Sequence[AnyGame], settings: Settings, metrics: Metrics | None = None
) -> FastAPI:
    backend = Backend(settings, games, metrics)

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        async with backend.running(), running_mcp():
            with shutting_down_on_signal(backend):
                yield

    app = FastAPI(
        lifespan=lifespan,
        openapi_url=None,  # The contract and its pages have routes of their own.
        redirect_slashes=False,
        # Traces would carry session ids, which are credentials.
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    app.state.held_bytes = HeldBytes()  # Under `flipgames serve`, the connections share it.
    bodies = BodyReader(app.state.held_bytes)
    _add_routes(app, backend, games, bodies)
    has_mcp = settings.mcp or settings.mcp_tools
    running_mcp = _add_mcp(app, settings, games, bodies) if has_mcp else nullcontext
    _add_middleware(app, backend)
    add_error_handlers(app, [game.id for game in games])
    return app


def _add_routes(
    app: FastAPI, backend: Backend, games: Sequence[AnyGame], bodies: BodyReader
) -> None:
    settings = backend.settings
    limit = RateLimit(settings.rate_limit, settings.trusted_proxy) if settings.rate_limit else None
    guards = Guards(settings.api_key, limit, bodies, backend.replayers)
    for add_routes in _GAME_ROUTES:
        for game in games:
            add_routes(GameRoutes(app, backend, guards, game))

    add_status_routes(Routes(app, backend, guards, "Server"), games)
    if settings.test_mode:
        add_test_mode(Routes(app, backend, guards, "Test mode"))
    add_documents(app, games)
    add_pages(app, play=not settings.no_play)
    forgive_paths(app.router)


def _add_mcp(
    app: FastAPI, settings: Settings, games: Sequence[AnyGame], bodies: BodyReader
) -> Callable[[], AbstractAsyncContextManager[None]]:
    with needing_extra("mcp", "--mcp"):
        from flipgames.server.mcp import add_mcp
    return add_mcp(app, settings, games, bodies)


def _add_middleware(app: FastAPI, backend: Backend) -> None:
    """Each one wraps those before it. CORS is outermost, so that it covers every error."""
    settings = backend.settings
    app.add_middleware(Shortcut, app.routes)
    app.add_middleware(RequestMonitor, backend)
    app.add_middleware(RootPath, settings.root_path)
    if settings.allowed_host:
        app.add_middleware(Hosts, settings.allowed_host)
    app.add_middleware(Origins, settings.cors_origin, settings.allowed_host)
