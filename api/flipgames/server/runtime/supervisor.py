"""The parent of several workers.

uvicorn's own kills a worker that takes five seconds to start, and cannot say when all have.
"""

import logging
import multiprocessing
import signal
import socket
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess

from flipgames.errors.fatal import FatalError
from flipgames.server.runtime.logs import set_up_logging
from flipgames.server.runtime.worker import run_worker
from flipgames.server.shutdown import STOP_SIGNALS
from flipgames.service.figures import Figures
from flipgames.service.metrics import Metrics
from flipgames.service.settings import Settings

log = logging.getLogger("flipgames")


@dataclass
class _Worker:
    process: BaseProcess
    line: Connection
    """The worker reports here once it serves. It stops when this end closes, as a kill does."""
    is_ready: bool = False


def supervise(
    settings: Settings, listeners: list[socket.socket], on_ready: Callable[[], None]
) -> bool:
    """Keep the workers running until a signal comes. False if one of them could not start."""
    context = multiprocessing.get_context("spawn")
    tables = [Figures() for _ in range(settings.workers)]

    def start(place: int) -> _Worker:
        line, their_line = context.Pipe()
        with their_line:
            arguments = settings, listeners, tables, place, their_line
            process = context.Process(target=_work, args=arguments)
            process.start()
        return _Worker(process, line)

    with _stop_signals() as stop:
        workers = [start(place) for place in range(settings.workers)]
        is_announced = False
        try:
            while stop not in (news := wait([stop, *(worker.line for worker in workers)])):
                for place, worker in enumerate(workers):
                    if worker.line in news and not _hear_from(worker):
                        if not worker.is_ready:
                            return False
                        workers[place] = start(place)
                if not is_announced and all(worker.is_ready for worker in workers):
                    is_announced = True
                    on_ready()
            return True
        finally:
            for worker in workers:
                worker.line.close()
            for listener in listeners:
                listener.close()
            for worker in workers:
                worker.process.join()


def _hear_from(worker: _Worker) -> bool:
    """Read a worker's report that it serves. False if the worker has died instead."""
    with suppress(EOFError, OSError):
        worker.is_ready = worker.line.recv()
        return True
    worker.process.join()
    worker.line.close()
    then = ", and was replaced" if worker.is_ready else " as it started"
    log.warning(
        "Worker %s died with status %s%s.", worker.process.pid, worker.process.exitcode, then
    )
    return False


@contextmanager
def _stop_signals() -> Iterator[socket.socket]:
    """A socket that can be read once a signal to stop has come."""
    ours, theirs = socket.socketpair()
    before = {one: signal.signal(one, lambda *_: theirs.close()) for one in STOP_SIGNALS}
    with ours, theirs:
        try:
            yield ours
        finally:
            for number, handler in before.items():
                signal.signal(number, handler)


def _work(
    settings: Settings,
    listeners: list[socket.socket],
    tables: list[Figures],
    place: int,
    line: Connection,
) -> None:
    def stop_with_parent() -> None:
        with suppress(EOFError, OSError):
            line.recv()
        signal.raise_signal(signal.SIGTERM)

    def say_ready() -> None:
        with suppress(OSError):
            line.send(True)

    threading.Thread(target=stop_with_parent, daemon=True).start()
    set_up_logging(settings.log_format)
    try:
        run_worker(settings, listeners, Metrics(tables.pop(place), tables), say_ready)
    except FatalError as error:
        log.error("%s", error)
        sys.exit(1)
