"""Sending streams their last message before the server stops.

An ASGI server tells the application about a shutdown only after all connections have closed, which
an open stream never does. So the application has to see the signal first.
"""

import asyncio
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from types import FrameType

from flipgames.service.watchers import Watchers

_LAST_MESSAGE_SECONDS = 0.1


@contextmanager
def ending_streams_on_signal(watchers: Watchers) -> Iterator[None]:
    loop = asyncio.get_running_loop()

    def end_streams(then: Callable[[], object]) -> None:
        watchers.close()
        loop.call_later(_LAST_MESSAGE_SECONDS if watchers.count else 0, then)

    def handle(number: int, frame: FrameType | None) -> None:
        loop.call_soon_threadsafe(end_streams, partial(servers[number], number, None))

    servers: dict[int, Callable[[int, FrameType | None], object]] = {}
    if threading.current_thread() is threading.main_thread():
        for number in (signal.SIGINT, signal.SIGTERM):
            # Only the host's own handler is delayed. Python's default ones have to act at once.
            theirs = signal.getsignal(number)
            if callable(theirs) and theirs is not signal.default_int_handler:
                servers[number] = theirs
                signal.signal(number, handle)
    try:
        yield
    finally:
        for taken, theirs in servers.items():
            signal.signal(taken, theirs)
