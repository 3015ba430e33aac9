"""Interrupting an author's code that runs too long.

Nothing wraps an author's methods, so a quick call pays nothing. Instead the stack is looked at now
and then, and an exception is raised inside the call that is found there.
"""

import ctypes
import math
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from time import perf_counter
from types import FrameType

from flipgames.engine.authors_code import METHODS, Endless, authors_call

_LOOK_SECONDS = 0.01
_TURN_SECONDS = 0.01
_CALL_SECONDS = 2
_LONG_CALL_SECONDS = {"generate": 60, "solve": 30}


class TooSlow(BaseException):
    """Work has used up its turn on the event loop. An author's `except Exception` lets it pass."""


class CallTimer:
    """Adds up the time for which one call has been on the stack."""

    def __init__(self) -> None:
        self._call: FrameType | None = None
        self._seconds = 0.0

    def overdue(self, call: FrameType | None, seconds: float) -> str | None:
        """Why the call must end, if it must. `seconds` have passed since the last look."""
        self._seconds = self._seconds + seconds if call is self._call else 0.0
        self._call = call
        name = METHODS[call.f_code] if call else ""
        if call and self._seconds > (limit := _LONG_CALL_SECONDS.get(name, _CALL_SECONDS)):
            return f"{call.f_code.co_qualname} did not end within {limit} seconds"
        return None


_deadlines: dict[int, float] = {}
"""By thread, when the turn that it is in must end."""
# A turn cannot end while the watcher holds this, so `TooSlow` never hits the code after a turn.
_deadlines_lock = threading.RLock()


@contextmanager
def one_turn() -> Iterator[None]:
    """For pure work on a watched thread. If an author's code makes it slow, `TooSlow` ends it."""
    thread, deadline = threading.get_ident(), perf_counter() + _TURN_SECONDS
    _deadlines[thread] = deadline
    try:
        yield
    finally:
        with _deadlines_lock:
            # After an interruption this can run late, when the thread is in another turn.
            if _deadlines.get(thread) == deadline:
                del _deadlines[thread]


@contextmanager
def watching() -> Iterator[None]:
    """Watch this thread, if any own game is loaded."""
    done = threading.Event()
    if METHODS:
        threading.Thread(target=_watch, args=[threading.get_ident(), done], daemon=True).start()
    try:
        yield
    finally:
        done.set()


def _watch(thread: int, done: threading.Event) -> None:
    timer = CallTimer()
    raise_there = partial(ctypes.pythonapi.PyThreadState_SetAsyncExc, ctypes.c_ulong(thread))
    # Looks are counted and not timed, so that a process that was paused blames no author.
    while not done.wait(_LOOK_SECONDS):
        call = authors_call(sys._current_frames().get(thread))  # noqa: SLF001 - It is documented.
        if cause := timer.overdue(call, _LOOK_SECONDS):
            Endless.latest = cause
            raise_there(ctypes.py_object(Endless))
        elif call:
            with _deadlines_lock:
                if perf_counter() > _deadlines.get(thread, math.inf):
                    del _deadlines[thread]
                    raise_there(ctypes.py_object(TooSlow))
