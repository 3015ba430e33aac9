"""One process that serves the application under uvicorn."""

import gc
import logging
import socket
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from fastapi import FastAPI
from uvicorn import Config, Server

from flipgames.contract.frames import MAX_FRAME_BYTES
from flipgames.files.installed import chosen_games
from flipgames.server.app import app_for
from flipgames.server.runtime.uvicorn_internals.http import HttpProtocol
from flipgames.server.runtime.uvicorn_internals.websocket import WebSocketProtocol
from flipgames.service.metrics import Metrics
from flipgames.service.settings import Settings

# Requests in flight get this long, which leaves time to close the store and exit within five.
_SHUTDOWN_SECONDS = 3
# As in nginx. It outlasts clients' and load balancers' limits, so that they close first and never
# send a request into a connection that we are closing.
_KEEP_ALIVE_SECONDS = 75
# One batch makes more objects than Python's default of 700, so at that setting the garbage
# collector would examine each request in flight many times.
_ALLOCATIONS_BETWEEN_COLLECTIONS = 10_000


def run_worker(
    settings: Settings,
    listeners: list[socket.socket],
    metrics: Metrics,
    on_ready: Callable[[], None],
) -> None:
    """Serve until a signal comes."""
    app = app_for(chosen_games(settings.game), settings, metrics)
    config = Config(
        app,
        workers=settings.workers,
        http=partial(HttpProtocol, read_timeout=settings.read_timeout),  # type: ignore[arg-type]
        ws=partial(WebSocketProtocol, read_timeout=settings.read_timeout),  # type: ignore[arg-type]
        ws_max_size=2 * MAX_FRAME_BYTES,  # A frame that is a little too large gets a problem.
        ws_per_message_deflate=False,  # Deflating a frame costs more than playing it.
        lifespan="off",
        proxy_headers=False,
        server_header=False,
        access_log=False,
        log_config=None,
        timeout_keep_alive=_KEEP_ALIVE_SECONDS,
        timeout_graceful_shutdown=_SHUTDOWN_SECONDS,
    )
    gc.freeze()  # The objects made at start-up are never freed, so collections can skip them.
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
    with suppress(KeyboardInterrupt):
        _Server(config, app, on_ready).run(listeners)


class _Server(Server):
    """It runs the lifespan itself, since uvicorn would turn a bad store into a traceback."""

    def __init__(self, config: Config, app: FastAPI, on_ready: Callable[[], None]) -> None:
        super().__init__(config)
        self._lifespan = app.router.lifespan_context(app)
        self._on_ready = on_ready

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await self._lifespan.__aenter__()
        await super().startup(sockets)
        self._on_ready()

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        await super().shutdown(sockets)
        await self._lifespan.__aexit__(None, None, None)
        # uvicorn now dies of the signal that it caught, which skips Python's own flush at exit.
        for handler in logging.getLogger().handlers:
            handler.flush()
