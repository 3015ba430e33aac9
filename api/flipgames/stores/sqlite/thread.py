"""One SQLite connection, used off the event loop so that a lock or a slow disk stalls nobody."""

import asyncio
import logging
import math
import sqlite3
import time
from collections.abc import Callable
from typing import Any, TypeVar

from flipgames.stores.base import unavailable

T = TypeVar("T")
Job = Callable[[sqlite3.Connection], T]

log = logging.getLogger("flipgames")


class ConnectionThread:
    """Jobs that arrive while a transaction runs share the next one, and so share its commit."""

    def __init__(self, connection: sqlite3.Connection, begin: str) -> None:
        self._connection = connection
        self._begin = begin
        self._waiting: list[tuple[Job[Any], asyncio.Future[Any]]] = []
        self._running: asyncio.Task[None] | None = None
        self._is_failing = False
        self.last_failure = -math.inf
        """When a transaction last failed, by `time.monotonic`."""

    def run(self, job: Job[T]) -> asyncio.Future[T]:
        """The job's result, once it is committed."""
        future = asyncio.get_running_loop().create_future()
        self._waiting.append((job, future))
        if self._running is None:
            self._running = asyncio.create_task(self._drain())
        return future

    async def close(self) -> None:
        if self._running:
            await self._running
        self._connection.close()

    async def _drain(self) -> None:
        while self._waiting:
            batch, self._waiting = self._waiting, []
            try:
                results = await asyncio.to_thread(self._transact, [job for job, _ in batch])
            except Exception as error:
                if not self._is_failing:  # An outage is logged once, not for each request in it.
                    log.warning("SQLite failed: %s", error)
                self._is_failing, self.last_failure = True, time.monotonic()
                for _, future in batch:
                    if not future.cancelled():
                        future.set_exception(unavailable())
            else:
                self._is_failing = False
                for (_, future), result in zip(batch, results, strict=True):
                    if not future.cancelled():
                        future.set_result(result)
        self._running = None

    def _transact(self, jobs: list[Job[Any]]) -> list[Any]:
        with self._connection as connection:
            connection.execute(self._begin)
            return [job(connection) for job in jobs]
