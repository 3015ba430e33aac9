"""Processes for long computations. Threads would not do: they would still hold the GIL."""

import asyncio
import gc
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import TypeVar, TypeVarTuple

from prometheus_client import Gauge

from flipgames.errors.refusal import Refusal

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")


class Workers:
    """A pool with a bounded queue. It starts when first needed, and again if a worker dies."""

    def __init__(self, size: int, max_jobs: int, gauge: Gauge) -> None:
        self._size = size
        self._max_jobs = max_jobs
        self._gauge = gauge
        self._jobs = 0
        self._pool: ProcessPoolExecutor | None = None

    async def run(self, job: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
        if self._jobs >= self._max_jobs:
            raise Refusal("server_busy", "Too much work is waiting. Try again shortly.")
        self._jobs += 1
        try:
            with self._gauge.track_inprogress():
                return await self._run(job, *arguments)
        finally:
            self._jobs -= 1

    async def _run(self, job: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
        # Jobs are pure, so one whose worker died can simply run again.
        for _ in range(2):
            pool = self._pool = self._pool or ProcessPoolExecutor(
                self._size, multiprocessing.get_context("spawn"), _set_up_worker
            )
            try:
                return await asyncio.wrap_future(pool.submit(job, *arguments))
            except BrokenProcessPool:
                if self._pool is pool:
                    self._pool = None
                    pool.shutdown(wait=False)
        raise Refusal("server_busy", "A worker process stopped. Try again shortly.")

    async def close(self) -> None:
        if self._pool:
            await asyncio.to_thread(self._pool.shutdown, cancel_futures=True)


def _set_up_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The server handles Ctrl+C and ends its workers.
    if hasattr(os, "nice"):
        os.nice(10)  # The server's own process, which plays the moves, gets the processor first.
    gc.set_threshold(1_000_000)  # A search makes a great many tuples, and no cycles.
    end_with_parent()


def end_with_parent() -> None:
    """A parent that is killed outright cannot stop its children, so they watch for it."""

    def watch(parent: multiprocessing.process.BaseProcess) -> None:
        parent.join()
        os.kill(os.getpid(), signal.SIGTERM)

    if parent := multiprocessing.parent_process():
        threading.Thread(target=watch, args=[parent], daemon=True).start()
