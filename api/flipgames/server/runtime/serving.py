"""Running the application under uvicorn, in one process or several."""

import asyncio
import gc
import logging
import os
import socket
import sqlite3
import sys
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import partial
from tempfile import TemporaryDirectory

from fastapi import FastAPI
from uvicorn import Config, Server
from uvicorn.config import STARTUP_FAILURE

from flipgames.contract.frames import MAX_FRAME_BYTES
from flipgames.errors.fatal import FatalError
from flipgames.games import GAMES
from flipgames.server.app import create_app
from flipgames.server.runtime.descriptors import raise_limit
from flipgames.server.runtime.logs import log_config
from flipgames.server.runtime.uvicorn_internals.http import HttpProtocol
from flipgames.server.runtime.uvicorn_internals.supervisor import Supervisor
from flipgames.server.runtime.uvicorn_internals.websocket import WebSocketProtocol
from flipgames.service.backend import Backend
from flipgames.service.metrics import SHARED_FOLDER
from flipgames.service.settings import SQLITE, Settings
from flipgames.service.workers.child import end_with_parent
from flipgames.stores.sqlite.file import has_wal_reset_bug

log = logging.getLogger("flipgames")

# Requests in flight get this long, which leaves time to close the store and exit within five.
_SHUTDOWN_SECONDS = 3
# One batch makes more objects than Python's default of 700, so at that setting the garbage
# collector would examine each request in flight many times.
_ALLOCATIONS_BETWEEN_COLLECTIONS = 10_000
# In each turn of its loop, uvloop accepts only one connection from a listener. A busy server's
# turns are long, so it listens on several copies of its socket. Each copy costs a few microseconds
# for each new connection, and Windows, which does not use uvloop, needs none.
_LISTENERS = 1 if sys.platform == "win32" else 8


def serve(settings: Settings, announce: Callable[[str], None]) -> bool:
    """Serve until a signal comes, giving `announce` the URL first. False if start-up failed."""
    raise_limit()
    asyncio.run(_check(settings))
    config = Config(
        partial(_worker_app, settings),
        factory=True,
        workers=settings.workers,
        http=partial(HttpProtocol, read_timeout=settings.read_timeout),  # type: ignore[arg-type]
        ws=partial(WebSocketProtocol, read_timeout=settings.read_timeout),  # type: ignore[arg-type]
        ws_max_size=2 * MAX_FRAME_BYTES,  # A frame that is a little too large gets a problem.
        ws_per_message_deflate=False,  # Deflating a frame costs more than playing it.
        lifespan="on",
        proxy_headers=False,
        server_header=False,
        access_log=False,
        log_config=log_config(settings.log_format),
        timeout_graceful_shutdown=_SHUTDOWN_SECONDS,
    )
    with ExitStack() as stack:
        first = stack.enter_context(_listen(settings.host, settings.port, config.backlog))
        listeners = [first, *(stack.enter_context(first.dup()) for _ in range(_LISTENERS - 1))]
        _warn_of_old_sqlite(settings)
        announce(_url(first))
        if settings.workers > 1:
            with TemporaryDirectory(prefix="flipgames-metrics-") as folder:
                os.environ[SHARED_FOLDER] = folder
                supervisor = Supervisor(config, sockets=listeners)
                supervisor.run()
            return not supervisor.failed
        server = Server(config)
        with suppress(KeyboardInterrupt):
            server.run(listeners)
        return server.started


async def _check(settings: Settings) -> None:
    """Find a bad level file or store before uvicorn starts, so that it is reported in one line."""
    async with Backend(settings, GAMES).running():
        pass


def _warn_of_old_sqlite(settings: Settings) -> None:
    is_shared = settings.workers > 1 and settings.store.startswith(SQLITE)
    if is_shared and has_wal_reset_bug(sqlite3.sqlite_version_info):
        log.warning(
            "SQLite %s has a rare race between processes that can damage the file (the WAL-reset "
            "bug). Use a Python with SQLite 3.51.3 or later, or one worker, or Redis.",
            sqlite3.sqlite_version,
        )


def _worker_app(settings: Settings) -> FastAPI:
    end_with_parent()
    try:
        app = create_app(settings)
    except FatalError as error:
        log.error("%s", error)
        sys.exit(STARTUP_FAILURE)  # With any other status, the worker would be restarted for ever.
    gc.freeze()  # The objects made at start-up are never freed, so collections can skip them.
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
    return app


def _listen(host: str, port: int, backlog: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=backlog)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "Unknown address"
        raise OSError(f"Cannot listen on {host}:{port}: {cause}. Try --host or --port.") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _url(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
