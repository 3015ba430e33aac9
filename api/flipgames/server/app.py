"""The application: a backend, and each game's routes in front of it."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from functools import cache, partial

from fastapi import FastAPI

from flipgames.contract.api_models import api_models
from flipgames.engine.game import AnyGame
from flipgames.games import GAMES
from flipgames.server.middleware.access import Hosts, Origins
from flipgames.server.middleware.monitor import RequestMonitor
from flipgames.server.openapi.document import build_openapi
from flipgames.server.routes.events import add_events_route
from flipgames.server.routes.pages import add_pages
from flipgames.server.routes.play import add_play_routes
from flipgames.server.routes.puzzles import add_puzzle_routes
from flipgames.server.routes.sessions import add_session_routes
from flipgames.server.routes.sockets import add_socket_route
from flipgames.server.routes.status import add_service_routes
from flipgames.server.routing.operations import Operations
from flipgames.server.routing.paths import RootPath, forgive_paths
from flipgames.server.routing.problems import add_error_handlers
from flipgames.server.runtime.shutdown import ending_streams_on_signal
from flipgames.service import views
from flipgames.service.backend import Backend
from flipgames.service.settings import Settings

# Routes are matched in order, so this one goes first.
_BUSIEST = "act"
_ROUTES = (
    add_play_routes,
    add_session_routes,
    add_puzzle_routes,
    add_events_route,
    add_socket_route,
)


def create_app(settings: Settings | None = None) -> FastAPI:
    """A server for any ASGI host. The host must run the application's lifespan."""
    return app_for(GAMES, settings or Settings())


def app_for(games: Sequence[AnyGame], settings: Settings) -> FastAPI:
    backend = Backend(settings, games)

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        async with backend.running():
            with ending_streams_on_signal(backend.watchers):
                yield

    app = FastAPI(
        lifespan=lifespan,
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
        # Traces would carry session ids, which are credentials.
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    app.state.api_key = settings.api_key
    for add_routes in _ROUTES:
        for game in games:
            add_routes(_operations(app, game), backend, game)
    app.router.routes.sort(key=lambda route: getattr(route, "name", None) != _BUSIEST)
    add_service_routes(Operations(app, "Server"), backend, games)
    add_pages(app, play=not settings.no_play)
    add_error_handlers(app)
    forgive_paths(app.router)
    app.add_middleware(RequestMonitor, backend.metrics, settings.access_log)
    app.add_middleware(RootPath, settings.root_path)
    if settings.allowed_host:
        app.add_middleware(Hosts, settings.allowed_host)
    app.add_middleware(Origins, settings.cors_origin)  # Outermost, so that it covers errors too.
    app.openapi = cache(partial(build_openapi, app, games))  # type: ignore[method-assign]
    return app


def _operations(app: FastAPI, game: AnyGame) -> Operations:
    return Operations(
        app,
        tag=game.title,
        prefix=views.game_path(game),
        id_prefix=game.id.replace("-", "_") + "_",
        conflict=api_models(game).conflict.__name__,
    )
