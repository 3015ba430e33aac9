"""What runs inside a worker process.

A job is an ordinary pure function that knows nothing of being stopped. While one runs, a signal
handler is called fifty times a second, and raises inside the job if it is no longer wanted. This
is far cheaper than killing the process and starting another.
"""

import _thread
import gc
import multiprocessing
import os
import pickle
import signal
import threading
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from ctypes import c_longlong
from multiprocessing.connection import Connection
from types import FrameType
from typing import NamedTuple

from flipgames.engine.authors_code import METHODS, SETTING_UP, Endless, authors_call
from flipgames.service.watchdog import CallTimer

_CHECK_SECONDS = 0.02
_MAX_SOLVER_MIB = 512
"""How much a job may add to its process while an author's solver runs."""
_MAX_KEPT_MIB = 256
"""A process whose jobs have left this much behind, as in an author's cache, is replaced."""


class Order(NamedTuple):
    number: int
    job: bytes
    """A pickle of a function that takes no arguments."""
    cpu_seconds: float


class Returned(NamedTuple):
    value: object


class Raised(NamedTuple):
    error: Exception


class Stopped:
    """The job was told to stop, or used up its processor time."""


Reply = Returned | Raised | Stopped


class Report(NamedTuple):
    reply: Reply
    warning: str | None
    """For the server's log: why an author's solver was stopped."""
    must_be_replaced: bool


def serve(orders: Connection, stopped: c_longlong) -> None:
    """Answer each order. The server sets `stopped` to the number of one that it no longer wants."""
    # A search makes a great many tuples and no cycles, so frequent collections only waste time.
    gc.set_threshold(1_000_000)
    # NumPy would start a thread for each core, for matrix products that no search makes.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    end_with_parent()
    runner = _Runner(stopped)
    with suppress(EOFError, ConnectionError):
        while True:
            orders.send(runner.run(orders.recv()))


class _Interrupt(BaseException):
    """Ends a job. It is not an `Exception`, so that the job cannot catch it by accident."""


class _Runner:
    def __init__(self, stopped: c_longlong) -> None:
        self._stopped = stopped
        self._number = 0
        self._seconds_left = 0.0
        self._checked_at = 0.0
        self._mib_at_start = self._kept_mib = 0.0
        self._warning: str | None = None
        self._timer = CallTimer()
        self._busy = threading.Event()
        # Ctrl+C comes here too and does nothing, since the server ends its workers itself.
        signal.signal(signal.SIGINT, self._check)
        threading.Thread(target=self._prompt_checks, daemon=True).start()

    def run(self, order: Order) -> Report:
        self._warning = None
        reply = self._reply_to(order)
        self._kept_mib += _resident_mib() - self._mib_at_start
        return Report(reply, self._warning, self._kept_mib > _MAX_KEPT_MIB)

    def _reply_to(self, order: Order) -> Reply:
        try:
            # Unpickling may import a game, which does not count as the job's time.
            job = pickle.loads(order.job)
            self._number, self._seconds_left = order.number, order.cpu_seconds
            self._mib_at_start, self._checked_at = _resident_mib(), time.process_time()
            self._busy.set()
            return Returned(_call(job))
        except _Interrupt:
            return Stopped()
        except Exception as error:
            error.add_note(traceback.format_exc())  # A traceback is not pickled.
            return Raised(error)
        finally:
            self._busy.clear()

    def _prompt_checks(self) -> None:
        while self._busy.wait():
            time.sleep(_CHECK_SECONDS)
            _thread.interrupt_main()

    def _check(self, number: int, frame: FrameType | None) -> None:
        stack = [outer for outer, _ in traceback.walk_stack(frame)]
        if not any(outer.f_code is _call.__code__ for outer in stack):
            return  # Only a job may be interrupted, never the sending of its reply.
        checked_before, self._checked_at = self._checked_at, time.process_time()
        if any(outer.f_globals.get("__name__", "").startswith(SETTING_UP) for outer in stack):
            return  # Nor does this count as the job's time.
        self._seconds_left -= self._checked_at - checked_before
        if self._stopped.value == self._number or self._seconds_left < 0:
            raise _Interrupt
        cause = self._timer.overdue(call := authors_call(frame), _CHECK_SECONDS)
        if call and METHODS[call.f_code] == "solve":
            if _resident_mib() - self._mib_at_start > _MAX_SOLVER_MIB:
                cause = f"{call.f_code.co_qualname} took more than {_MAX_SOLVER_MIB} MiB"
            self._warning = self._warning or cause
        if cause:
            raise Endless(cause)


def _resident_mib() -> float:
    """0 unless an author's game is loaded, since our own code keeps to its bounds."""
    if not METHODS:
        return 0
    import psutil  # Most workers never need it.

    return psutil.Process().memory_info().rss / 2**20


def _call(job: Callable[[], object]) -> object:
    return job()


def end_with_parent() -> None:
    """A parent that is killed outright cannot stop its children, so they watch for it."""

    def watch(parent: multiprocessing.process.BaseProcess) -> None:
        parent.join()
        os.kill(os.getpid(), signal.SIGTERM)

    if parent := multiprocessing.parent_process():
        threading.Thread(target=watch, args=[parent], daemon=True).start()
