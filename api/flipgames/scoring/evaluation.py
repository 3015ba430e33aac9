"""Playing all of a plan's episodes, several at a time."""

import asyncio
import multiprocessing
import signal
from collections.abc import Callable, Container, Iterator
from concurrent.futures import Executor, ProcessPoolExecutor
from os import cpu_count

from flipgames.engine.game import Run
from flipgames.engine.search import DEFAULT_BUDGET
from flipgames.files.installed import game_named, source_of
from flipgames.scoring.episodes import BASELINES, play_baseline, play_episode
from flipgames.scoring.judge import Episode, Judge
from flipgames.scoring.plan import Plan, Puzzle
from flipgames.scoring.processes import BotProcess, PythonBotProcess
from flipgames.service.workers.child import end_with_parent

_Work = Iterator[tuple[Puzzle, list[str]]]


async def evaluate(
    plan: Plan, finished: Container[tuple[str, int]], jobs: int, report: Callable[[Episode], None]
) -> None:
    """Report each episode as it ends, but for the bots and levels that are `finished`."""
    work = (
        (puzzle, bots)
        for puzzle in plan.puzzles()
        if (bots := [bot for bot in plan.bots if (bot, puzzle.level) not in finished])
    )
    # Generating a level here would hold up the other jobs, while their bots' clocks ran.
    context, size = multiprocessing.get_context("spawn"), min(jobs, cpu_count() or 1)
    with ProcessPoolExecutor(size, context, _set_up_worker, (source_of(plan.rules),)) as workers:
        try:
            async with asyncio.TaskGroup() as tasks:
                for _ in range(min(jobs, plan.size)):
                    tasks.create_task(_job(plan, work, workers, report))
        except ExceptionGroup as failures:
            raise failures.exceptions[0] from None
        finally:
            workers.shutdown(cancel_futures=True)


async def _job(
    plan: Plan, work: _Work, workers: Executor, report: Callable[[Episode], None]
) -> None:
    processes = {
        bot: BotProcess(bot) if bot == plan.cmd else PythonBotProcess(bot, source_of(plan.rules))
        for bot in plan.bots
        if bot == plan.cmd or bot not in BASELINES
    }
    try:
        for puzzle, bots in work:
            preparing = asyncio.wrap_future(workers.submit(_prepare, plan, puzzle))
            # A bot that cannot be loaded is found out before any other has played.
            for bot in processes.keys() & bots:
                await processes[bot].start()
            start, solution = await preparing
            for bot in bots:
                judge = Judge(plan, puzzle, start)
                if bot in processes:
                    report(await play_episode(processes[bot], judge, plan))
                else:
                    report(play_baseline(bot, judge, solution))
    finally:
        for process in processes.values():
            await process.stop()


def _set_up_worker(game: str) -> None:
    game_named(game)  # Then a plan can find it by its id.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    end_with_parent()


def _prepare(plan: Plan, puzzle: Puzzle) -> tuple[Run, tuple[str, ...]]:
    start = plan.start(puzzle)
    return start, plan.rules.solve(start, DEFAULT_BUDGET).actions if "optimal" in plan.bots else ()
