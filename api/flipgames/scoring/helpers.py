"""Processes that generate and search for a command."""

import multiprocessing
import signal
from collections.abc import Iterator
from concurrent.futures import Executor, ProcessPoolExecutor
from contextlib import contextmanager
from os import cpu_count

from flipgames.engine.game import AnyGame
from flipgames.files.installed import game_named, source_of
from flipgames.service.workers.child import end_with_parent


@contextmanager
def helpers(game: AnyGame, jobs: int) -> Iterator[Executor]:
    context, size = multiprocessing.get_context("spawn"), min(jobs, cpu_count() or 1)
    pool = ProcessPoolExecutor(size, context, _set_up, (source_of(game),))
    try:
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)


def _set_up(game: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    end_with_parent()
    game_named(game)  # A game that was given as `module:name` can then be found by its id.
