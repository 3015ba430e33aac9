"""Ending streams and long work as soon as the server is told to stop.

An ASGI host tells the application about a shutdown only after all requests have been answered,
which an open stream never is. So the application has to see the signal first. A host that stops
with no signal to this process, as Hypercorn does, is noticed when it stops listening.
"""

import asyncio
import os
import signal
import threading
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from functools import partial
from types import FrameType

import psutil
from starlette.types import Scope

from flipgames.service.backend import Backend

# Windows stops a service with SIGBREAK.
STOP_SIGNALS = [one for one in signal.Signals if one.name in ("SIGINT", "SIGTERM", "SIGBREAK")]
_LAST_MESSAGE_SECONDS = 0.1
_LOOK_SECONDS = 0.5


class HostWatch:
    def __init__(self, backend: Backend) -> None:
        self._backend = backend
        self._ports: set[int] = set()
        self._listeners: dict[int, int | None] = {}
        """The inode of each listening socket, by its file descriptor."""

    async def note_port(self, scope: Scope) -> None:
        port = server[1] if (server := scope.get("server")) else None
        if port and port not in self._ports:
            self._ports.add(port)
            with suppress(OSError, psutil.Error):
                self._listeners.update(await asyncio.to_thread(_listeners_on, port))

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        looking = asyncio.create_task(self._look())
        try:
            with _shutting_down_on_signal(self._backend):
                yield
        finally:
            looking.cancel()

    async def _look(self) -> None:
        while True:
            await asyncio.sleep(_LOOK_SECONDS)
            if any(_inode(descriptor) != was for descriptor, was in self._listeners.items()):
                # Another host in this process may still serve, so new streams are not refused.
                self._backend.watchers.end_all()
                self._ports.clear()
                self._listeners.clear()


def _listeners_on(port: int) -> dict[int, int | None]:
    sockets = [one for one in psutil.Process().net_connections("tcp") if one.status == "LISTEN"]
    return {one.fd: _inode(one.fd) for one in sockets if one.laddr.port == port}


def _inode(descriptor: int) -> int | None:
    try:
        return os.fstat(descriptor).st_ino
    except OSError:
        return None


@contextmanager
def _shutting_down_on_signal(backend: Backend) -> Iterator[None]:
    loop = asyncio.get_running_loop()
    is_over = False
    held_back: list[Callable[[], object]] = []

    def pass_on() -> None:
        while held_back:
            held_back.pop(0)()

    def handle(number: int, frame: FrameType | None) -> None:
        held_back.append(partial(hosts_handlers[number], number, frame))
        if not is_over:  # A later handler may call this one even then.
            loop.call_soon_threadsafe(backend.begin_shutdown)
        if backend.watchers.count and not is_over:
            loop.call_soon_threadsafe(loop.call_later, _LAST_MESSAGE_SECONDS, pass_on)
        else:
            pass_on()

    hosts_handlers: dict[int, Callable[[int, FrameType | None], object]] = {}
    if threading.current_thread() is threading.main_thread():
        for number in STOP_SIGNALS:
            # Only the host's own handler is delayed. Python's default ones have to act at once.
            handler = signal.getsignal(number)
            if callable(handler) and handler is not signal.default_int_handler:
                hosts_handlers[number] = handler
                signal.signal(number, handle)
    try:
        yield
    finally:
        is_over = True
        for taken, handler in hosts_handlers.items():
            if signal.getsignal(taken) is handle:  # One that a site has set since then stays.
                signal.signal(taken, handler)
        pass_on()  # A host that hears signals through the loop may stop before the delay ends.
