"""Playing a list of actions here if it is short, and otherwise in a worker process."""

from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar, TypeVarTuple

from flipgames.engine.saves import MAX_ACTIONS
from flipgames.service.watchdog import TooSlow, one_turn
from flipgames.service.workers.pool import WorkerPool

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")

MAX_ACTIONS_INLINE = 1_000
"""Up to the length of a batch, the trip to a worker costs more than it saves."""


async def run_job(
    pool: WorkerPool, length: int, job: Callable[[*Arguments], T], *arguments: *Arguments
) -> T:
    """The result of a pure job that plays `length` actions."""
    if length <= MAX_ACTIONS_INLINE:
        with suppress(TooSlow), one_turn():
            return job(*arguments)
    # The queue is measured in largest saves, so it has room for thousands of ordinary runs.
    return await pool.run(job, *arguments, weight=max(length, 1) / MAX_ACTIONS)
