"""The parent of several workers."""

import logging

from prometheus_client.multiprocess import mark_process_dead
from uvicorn.config import STARTUP_FAILURE
from uvicorn.supervisors import Multiprocess

log = logging.getLogger("flipgames")


class Supervisor(Multiprocess):
    """Reports a worker's death, and takes its streams and searches out of the metrics."""

    failed = False
    """Whether a worker could not start, which stops the whole server."""

    def keep_subprocess_alive(self) -> None:
        before = list(self.processes)
        super().keep_subprocess_alive()
        for process in before:
            if process.exitcode == STARTUP_FAILURE:
                self.failed = True
            elif process not in self.processes:
                log.warning(
                    "Worker %s died with status %s, and was replaced.",
                    process.pid,
                    process.exitcode,
                )
                mark_process_dead(process.pid)  # type: ignore[no-untyped-call]
