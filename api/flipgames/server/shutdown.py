"""Ending streams and long work as soon as the server is told to stop.

An ASGI host tells the application about a shutdown only after all requests have been answered,
which an open stream never is. So the application has to see the signal first.
"""

import asyncio
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from types import FrameType

from flipgames.service.backend import Backend

# Windows stops a service with SIGBREAK.
STOP_SIGNALS = [one for one in signal.Signals if one.name in ("SIGINT", "SIGTERM", "SIGBREAK")]
_LAST_MESSAGE_SECONDS = 0.1


@contextmanager
def shutting_down_on_signal(backend: Backend) -> Iterator[None]:
    loop = asyncio.get_running_loop()

    def shut_down(then: Callable[[], object]) -> None:
        backend.begin_shutdown()
        loop.call_later(_LAST_MESSAGE_SECONDS if backend.watchers.count else 0, then)

    def handle(number: int, frame: FrameType | None) -> None:
        loop.call_soon_threadsafe(shut_down, partial(hosts_handlers[number], number, None))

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
        for taken, handler in hosts_handlers.items():
            signal.signal(taken, handler)
