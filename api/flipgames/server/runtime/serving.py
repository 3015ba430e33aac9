"""Running the application under uvicorn, in one process or several."""

import asyncio
import os
import socket
import sys
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

from flipgames.files.installed import chosen_games
from flipgames.files.writing import write_whole
from flipgames.server.runtime.descriptors import raise_limit
from flipgames.server.runtime.logs import set_up_logging
from flipgames.server.runtime.supervisor import supervise
from flipgames.server.runtime.worker import run_worker
from flipgames.service.backend import Backend
from flipgames.service.metrics import Metrics
from flipgames.service.settings import Settings

_BACKLOG = 2048
# In each turn of its loop, uvloop accepts only one connection from a listener. A busy server's
# turns are long, so it listens on several copies of its socket. Each copy costs a few microseconds
# for each new connection, and Windows, which does not use uvloop, needs none.
_LISTENERS = 1 if sys.platform == "win32" else 8


def serve(settings: Settings, announce: Callable[[str], None]) -> bool:
    """Serve until a signal comes. `announce` gets the URL once all workers answer.

    False if start-up failed.
    """
    raise_limit()
    set_up_logging(settings.log_format)
    if settings.ready_file:
        _clear(settings.ready_file)
    with ExitStack() as stack:
        first = stack.enter_context(_listen(settings.host, settings.port))
        listeners = [first, *(stack.enter_context(first.dup()) for _ in range(_LISTENERS - 1))]

        def on_ready() -> None:
            if settings.ready_file:
                write_whole(settings.ready_file, [f"{_url(first)}\n".encode()])
            announce(_url(first))

        if settings.workers > 1:
            asyncio.run(_check(settings))
            return supervise(settings, listeners, on_ready)
        run_worker(settings, listeners, Metrics(), on_ready)
        return True


def _clear(ready_file: Path) -> None:
    """An old URL must not pass for this server's, and a bad path must fail before it serves."""
    if ready_file.exists() and not ready_file.is_file():
        raise OSError(f"{ready_file} is not a plain file. Give another --ready-file.")
    ready_file.touch()
    ready_file.unlink()


async def _check(settings: Settings) -> None:
    """Find a bad level file or store before the workers start, so that it is reported once."""
    async with Backend(settings, chosen_games(settings.game)).running():
        pass


def _listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=_BACKLOG)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "Unknown address"
        raise OSError(f"Cannot listen on {host}:{port}: {cause}. Try --host or --port.") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _url(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
