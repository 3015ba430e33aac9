"""One SQLite connection, used off the event loop so that a lock or a slow disk stalls nobody."""

import asyncio
import logging
import math
import time
from typing import Any, NamedTuple, TypeVar

import apsw

from flipgames.stores.base import unavailable
from flipgames.stores.sqlite.connections import Connections, Job, Role
from flipgames.stores.sqlite.file import BUSY_SECONDS

T = TypeVar("T")

log = logging.getLogger("flipgames")


class _Waiting(NamedTuple):
    job: Job[Any]
    future: asyncio.Future[Any]
    deadline: float


class ConnectionThread:
    """Jobs that arrive while a transaction runs share the next one, and so share its commit."""

    def __init__(self, connections: Connections, role: Role) -> None:
        self._connections, self._role = connections, role
        self._waiting: list[_Waiting] = []
        self._running: asyncio.Task[None] | None = None
        self._is_failing = self._is_finished = False

    def run(self, job: Job[T]) -> asyncio.Future[T]:
        """The job's result, once it is committed."""
        future = asyncio.get_running_loop().create_future()
        self._waiting.append(_Waiting(job, future, time.monotonic() + BUSY_SECONDS))
        if self._running is None:
            self._running = asyncio.create_task(self._drain())
        return future

    async def finish(self) -> None:
        """Run the jobs that are waiting. Any later one fails, or it would open the file again."""
        if self._running:
            await self._running
        self._is_finished = True

    async def _drain(self) -> None:
        while self._waiting:
            batch, self._waiting = self._waiting, []
            try:
                results = await asyncio.to_thread(self._transact, [one.job for one in batch])
            except Exception as error:
                now = time.monotonic() if isinstance(error, apsw.BusyError) else math.inf
                self._waiting[:0] = [one for one in batch if one.deadline > now]
                if late := [one for one in batch if one.deadline <= now]:
                    self._fail(late, error)
            else:
                self._is_failing = False
                for one, result in zip(batch, results, strict=True):
                    if not one.future.cancelled():
                        one.future.set_result(result)
        self._running = None

    def _fail(self, jobs: list[_Waiting], error: Exception) -> None:
        if not self._is_failing:  # An outage is logged once, not for each request in it.
            log.warning("SQLite failed: %s", error)
        self._is_failing = True
        for one in jobs:
            if not one.future.cancelled():
                one.future.set_exception(unavailable())

    def _transact(self, jobs: list[Job[Any]]) -> list[Any]:
        if self._is_finished:
            raise apsw.ConnectionClosedError("the store is closed")
        return self._connections.transact(self._role, lambda db: [job(db) for job in jobs])
