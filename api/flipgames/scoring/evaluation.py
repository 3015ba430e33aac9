"""Playing all of a plan's episodes, several at a time."""

import asyncio
from collections.abc import AsyncIterator, Callable, Container, Iterator, Mapping, Sequence
from concurrent.futures import Executor
from contextlib import asynccontextmanager, nullcontext

from flipgames.engine.game import Level
from flipgames.engine.levels import solve_levels
from flipgames.engine.search import DEFAULT_BUDGET
from flipgames.engine.stated import stated_solution
from flipgames.errors.fatal import UsageError
from flipgames.files.installed import source_of
from flipgames.scoring.episodes import BASELINES, play_baseline, play_episode
from flipgames.scoring.helpers import helpers
from flipgames.scoring.judge import Episode, Judge, progress_of
from flipgames.scoring.log import Log
from flipgames.scoring.plan import LevelMaker, Plan, PlannedLevel
from flipgames.scoring.processes import BotProcess, PythonBotProcess

Team = Mapping[str, BotProcess]
"""A process for each of a plan's bots but the baselines."""
_Work = Iterator[tuple[PlannedLevel, list[str]]]


@asynccontextmanager
async def started(plan: Plan) -> AsyncIterator[Team]:
    """A bot that cannot be loaded is found out here, before any other has played."""
    team = {
        bot: BotProcess(bot) if bot == plan.cmd else PythonBotProcess(bot, source_of(plan.rules))
        for bot in plan.bots
        if bot == plan.cmd or bot not in BASELINES
    }
    try:
        for process in team.values():
            await process.start()
        yield team
    finally:
        await asyncio.gather(*(process.stop() for process in team.values()))


async def evaluate(
    plan: Plan,
    first_team: Team,
    finished: Container[tuple[str, int]],
    jobs: int,
    budget: int,
    report: Callable[[Episode], None],
    log: Log | None,
) -> None:
    """Report each episode as it ends, but for the bots and levels that are `finished`."""
    work = (
        (puzzle, bots)
        for puzzle in plan.puzzles()
        if (bots := [bot for bot in plan.bots if (bot, puzzle.level) not in finished])
    )

    async def job(is_first: bool) -> None:
        async with nullcontext(first_team) if is_first else started(plan) as team:
            await _play(plan, work, team, pool, budget, report, log)

    # Generating a level here would hold up the other jobs, while their bots' clocks ran.
    with helpers(plan.rules, jobs) as pool:
        try:
            async with asyncio.TaskGroup() as tasks:
                for number in range(min(jobs, plan.level_count)):
                    tasks.create_task(job(is_first=not number))
        except ExceptionGroup as failures:
            raise failures.exceptions[0] from None


async def _play(
    plan: Plan,
    work: _Work,
    team: Team,
    pool: Executor,
    budget: int,
    report: Callable[[Episode], None],
    log: Log | None,
) -> None:
    for puzzle, bots in work:
        preparing = pool.submit(_prepare, plan.maker(puzzle), budget if "optimal" in bots else 0)
        level, solution = await asyncio.wrap_future(preparing)
        for bot in bots:
            judge = Judge(plan.rules, plan.max_moves, puzzle, level)
            if bot in team:
                kept = log.unfinished(bot, puzzle) if log else None
                episode = await play_episode(team[bot], judge, plan, kept)
            else:
                episode = play_baseline(bot, judge, solution)
            measuring = pool.submit(progress_of, judge.game, judge.start, episode.without_words())
            try:
                episode = episode.model_copy(
                    update={"progress": await asyncio.wrap_future(measuring)}
                )
            finally:
                report(episode)  # It may have cost money, so it is kept even if the run is stopped.


def _prepare(maker: LevelMaker, budget: int) -> tuple[Level, Sequence[str]]:
    """The level, and with a budget the shortest way that is known to clear it."""
    game, level = maker.game, maker.scored_level()
    if not budget:
        return level, ()
    # A generated level's par was proved on the default budget, so that much finds the way again.
    way = (
        stated_solution(level)
        or solve_levels(game, [level], max(budget, DEFAULT_BUDGET))[0].actions
    )
    if not way:
        raise UsageError(
            f"The search gave up on {maker.puzzle.label}, so `optimal` cannot play it. "
            "Raise --budget, or pass --no-baselines."
        )
    return level, way
