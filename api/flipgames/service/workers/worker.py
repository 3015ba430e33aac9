"""The server's end of one worker process."""

import asyncio
import logging
import multiprocessing
import os
import sys
from concurrent.futures import ThreadPoolExecutor
from ctypes import c_longlong
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import NamedTuple

from flipgames.service.workers.child import Order, Reply, Report, Stopped, serve

log = logging.getLogger("flipgames")


class Died:
    """The process ended in the middle of the job, or could not be started."""


class _Child(NamedTuple):
    process: BaseProcess
    orders: Connection
    stopped: c_longlong
    """The number of the last order that was stopped. It is shared memory, because the event loop
    sets it, and a write to a pipe could block."""


class Worker:
    """Runs one job at a time. Its process starts when first needed, and again if it dies."""

    def __init__(self) -> None:
        # Pipes block, so each worker has a thread to wait on them.
        self._thread = ThreadPoolExecutor(1, "flipgames-worker")
        self._child: _Child | None = None
        self._number = 0
        self._stopped_number = 0
        self._killed = False

    def run(self, job: bytes, cpu_seconds: float) -> asyncio.Future[Reply | Died]:
        self._number += 1
        order = Order(self._number, job, cpu_seconds)
        return asyncio.wrap_future(self._thread.submit(self._exchange, order))

    def stop(self) -> None:
        """Interrupt the job that is running. Its future then gives `Stopped`."""
        self._stopped_number = self._number
        if child := self._child:
            child.stopped.value = self._number

    def kill(self) -> None:
        self._killed = True
        if child := self._child:
            child.process.kill()

    async def close(self) -> None:
        self.kill()
        if self._number:
            await asyncio.wrap_future(self._thread.submit(self._discard_child))
        self._killed = False

    def _exchange(self, order: Order) -> Reply | Died:
        try:
            child = self._child = self._child or _start_child()
            # `kill` or `stop` may have been called while the process was starting, and missed it.
            if self._killed:
                return Died()
            if self._stopped_number == order.number:
                return Stopped()
            child.orders.send(order)
            report: Report = child.orders.recv()
        except (EOFError, OSError) as error:
            if not self._killed:
                log.warning("A process for searches and replays failed: %r", error)
            self._discard_child()
            return Died()
        if report.warning:
            log.warning("%s, so it is taken to have given up.", report.warning)
        if report.must_be_replaced:
            self._discard_child()
        return report.reply

    def _discard_child(self) -> None:
        child, self._child = self._child, None
        if child:
            child.process.kill()
            child.process.join()
            child.orders.close()


def _start_child() -> _Child:
    context = multiprocessing.get_context("spawn")
    stopped = context.RawValue(c_longlong)
    orders, their_orders = context.Pipe()
    with their_orders:
        process = context.Process(target=serve, args=[their_orders, stopped], daemon=True)
        # Hypercorn's workers are daemons, which may have no children for fear of orphans. Ours end
        # with their parent by themselves.
        multiprocessing.current_process().daemon = False
        process.start()
    if sys.platform != "win32" and process.pid:
        # The server's own process, which plays the moves, gets the processor first.
        os.setpriority(os.PRIO_PROCESS, process.pid, os.nice(0) + 10)
    return _Child(process, orders, stopped)
