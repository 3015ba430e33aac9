"""A queue of jobs for a few workers.

Jobs are taken oldest first, and run to their end. Callers that ask for the same job share it,
and it is dropped when the last of them gives up.

Nobody knows beforehand how long a search will take. So while all those workers are busy, one more
gives each waiting job a short trial, oldest first. A small job ends within its trial, so it waits
only for the trials of those that came before it, and a large one loses only the trial.

A full queue must not shut out small jobs, so it still gives a trial to each that comes, and refuses
those that need more. The more jobs wait for a trial, the shorter it is.
"""

import asyncio
import math
import pickle
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar, TypeVarTuple

from flipgames.errors.refusal import Refusal, server_stopping
from flipgames.service.metrics import Gauge
from flipgames.service.workers.child import Raised, Reply, Returned, Stopped
from flipgames.service.workers.worker import Died, Worker

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")

_LONGEST_TRIAL_SECONDS, _SHORTEST_TRIAL_SECONDS = 0.2, 0.02
_ALL_TRIALS_SECONDS = 2.0
"""The processor time that the jobs which are waiting for a trial share."""
# These two bound the memory of the jobs that a full queue takes on trial.
_MAX_UNTRIED_JOBS = 1_000
_MAX_SMALL_JOB_BYTES = 64 * 1024


@dataclass(eq=False)
class _Job:
    pickled: bytes
    weight: float
    is_over_capacity: bool
    """Whether the queue was full when it came. It is then refused unless it ends in its trial."""
    result: asyncio.Future[Any]
    callers: int = 0
    worker: Worker | None = None
    had_trial: bool = False
    had_worker_die: bool = False


class WorkerPool:
    def __init__(self, size: int, capacity: int, gauge: Gauge) -> None:
        self._capacity = capacity
        self._gauge = gauge
        self._idle = [Worker() for _ in range(size)]
        self._trial_worker = Worker()
        self._trial_is_running = False
        self._workers = [*self._idle, self._trial_worker]
        self._jobs: dict[bytes, _Job] = {}  # The running and waiting jobs, oldest first.
        self._load = 0.0
        self._stopping = False

    async def run(
        self, function: Callable[[*Arguments], T], *arguments: *Arguments, weight: float = 1
    ) -> T:
        """The result of a pure function.

        `weight` is how much of the capacity the job takes. One that takes none is never refused.
        """
        job = self._find_or_add(pickle.dumps(partial(function, *arguments)), weight)
        job.callers += 1
        try:
            result: T = await asyncio.shield(job.result)
            return result
        finally:
            job.callers -= 1
            if not job.callers and not job.result.done():
                job.result.cancel()
                self._remove(job)
                if job.worker:
                    job.worker.stop()

    def refuse_all(self) -> None:
        """Fail every job, because the server is stopping and will not wait for a search."""
        self._stopping = True
        for job in list(self._jobs.values()):
            self._fail(job, server_stopping())
        for worker in self._workers:
            worker.kill()

    async def close(self) -> None:
        """End its processes. It can then be used again."""
        self.refuse_all()
        await asyncio.gather(*(worker.close() for worker in self._workers))
        self._stopping = False

    def _find_or_add(self, pickled: bytes, weight: float) -> _Job:
        if job := self._jobs.get(pickled):
            return job
        if self._stopping:
            raise server_stopping()
        is_over_capacity = weight > 0 and self._load >= self._capacity
        if is_over_capacity and (
            len(pickled) > _MAX_SMALL_JOB_BYTES or len(self._untried()) >= _MAX_UNTRIED_JOBS
        ):
            raise _busy()
        result = asyncio.get_running_loop().create_future()
        job = self._jobs[pickled] = _Job(pickled, weight, is_over_capacity, result)
        self._load += weight
        self._gauge.add(1)
        self._start_jobs()
        return job

    def _start_jobs(self) -> None:
        waiting = (job for job in self._jobs.values() if not job.worker)
        while self._idle and (job := next(waiting, None)):
            self._start(job, self._idle.pop(), math.inf)
        if not self._trial_is_running and (untried := self._untried()):
            self._trial_is_running = untried[0].had_trial = True
            share = min(_ALL_TRIALS_SECONDS / len(untried), _LONGEST_TRIAL_SECONDS)
            self._start(untried[0], self._trial_worker, max(share, _SHORTEST_TRIAL_SECONDS))

    def _untried(self) -> list[_Job]:
        return [job for job in self._jobs.values() if not (job.worker or job.had_trial)]

    def _start(self, job: _Job, worker: Worker, cpu_seconds: float) -> None:
        def finished(reply: asyncio.Future[Reply | Died]) -> None:
            job.worker = None
            if worker is self._trial_worker:
                self._trial_is_running = False
            else:
                self._idle.append(worker)
            if not job.result.done():
                error = reply.exception()
                self._settle(job, Raised(error) if isinstance(error, Exception) else reply.result())
            self._start_jobs()

        job.worker = worker
        worker.run(job.pickled, cpu_seconds).add_done_callback(finished)

    def _settle(self, job: _Job, reply: Reply | Died) -> None:
        """Act on a reply. A job that stays in the queue runs again, which is safe as it is pure."""
        match reply:
            case Returned(value):
                self._remove(job)
                job.result.set_result(value)
            case Raised(error):
                self._fail(job, error)
            case Stopped() if job.is_over_capacity:
                self._fail(job, _busy())
            case Died() if job.had_worker_die:
                self._fail(
                    job, Refusal("server_busy", "A worker process failed. Try again shortly.")
                )
            case Died():
                job.had_worker_die, job.had_trial = True, False

    def _fail(self, job: _Job, error: Exception) -> None:
        self._remove(job)
        job.result.set_exception(error)

    def _remove(self, job: _Job) -> None:
        del self._jobs[job.pickled]
        # An empty queue is set to exactly zero, so that rounding errors cannot pile up.
        self._load = self._load - job.weight if self._jobs else 0.0
        self._gauge.add(-1)


def _busy() -> Refusal:
    return Refusal("server_busy", "Too much work is waiting. Try again shortly.")
