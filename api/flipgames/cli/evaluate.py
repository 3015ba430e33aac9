"""`flipgames eval`."""

import asyncio
import json
import signal
import sys
from argparse import ArgumentTypeError, Namespace
from contextlib import nullcontext, suppress
from pathlib import Path

from tqdm import tqdm

from flipgames.agents import Unavailable
from flipgames.cli.scores import score_table, warnings_of
from flipgames.cli.selection import add_selection, selection_in
from flipgames.cli.shared import Commands, between, say
from flipgames.engine.needs import solver_of
from flipgames.engine.prompts import PROMPT_VERSION
from flipgames.errors.fatal import UsageError
from flipgames.scoring.episodes import baselines_of
from flipgames.scoring.evaluation import evaluate, started
from flipgames.scoring.helpers import helpers
from flipgames.scoring.judge import Episode
from flipgames.scoring.log import Log, in_order
from flipgames.scoring.plan import Plan, Selection
from flipgames.scoring.processes import split_command
from flipgames.scoring.summary import summarize

_DEFAULT_TIMEOUT = 10
_DEFAULT_TIMEOUT_WITH_A_SCORE = 200
"""Such a game allows twenty times the moves."""
_ERRORS_SHOWN = 5
_EXIT_UNAVAILABLE = 3


def add_to(commands: Commands) -> None:
    parser = commands.add_parser("eval", help="score a bot")
    add_selection(parser)
    add = parser.add_argument
    # With nargs="*", argparse would refuse a bot that comes after a flag.
    add(
        "bots", metavar="BOT", nargs="+", help="module:function, random or optimal"
    ).required = False
    add("--cmd", type=_command, help='in place of BOT, a program to run, such as "node bot.js"')
    add("--label", metavar="TEXT", help="what is being run, to be recorded with it")
    add("--seeds-from", metavar="DIR", type=Path, help="play the seeds of that run, for compare")
    add(
        "--max-moves",
        type=between(1),
        help="for an episode (default: 500, twice a higher par, or 10000 with an own score)",
    )
    add(
        "--timeout",
        type=_seconds,
        help="seconds an episode (default: 10, 200 with an own score, none with --move-timeout)",
    )
    add("--move-timeout", type=_seconds, help="seconds a reply")
    add("--retries", type=between(0, 100), default=2, help="for an unreadable reply (default: 2)")
    add("--out", metavar="DIR", type=Path, help="write each episode there as it ends")
    add("--resume", action="store_true", help="go on with the run in --out")
    add("--retry-errors", action="store_true", help="with --resume, replay errors and timeouts")
    add("--no-baselines", action="store_true", help="leave out the random and optimal bots")
    add("--json", action="store_true", help="print JSON, with every episode")
    parser.set_defaults(run=_run)


def _seconds(text: str) -> float:
    with suppress(ValueError):
        if 0 < float(text) <= 86_400:
            return float(text)
    raise ArgumentTypeError("expected a number of seconds, above 0 and up to 86400")


def _command(text: str) -> str:
    with suppress(ValueError):
        if split_command(text):
            return text
    raise ArgumentTypeError("expected a command line whose quotes are closed")


def _selection(options: Namespace) -> Selection:
    """Secret seeds cannot be picked again, so they come from the run that has them."""
    if options.seeds and options.seeds_from:
        raise UsageError("Give either --seeds or --seeds-from.")
    selection, folder = selection_in(options), options.seeds_from
    is_picked = options.game.has_secrets and not (options.seeds or folder)
    if is_picked and options.resume and Log(options.out).has_begun:
        folder = options.out
    if not folder:
        return selection
    return selection.model_copy(update={"seeds": Log(folder).read_plan().seeds})


def _plan(options: Namespace) -> Plan:
    bots = [*(options.bots or ()), *([options.cmd] if options.cmd else ())]
    if not bots:
        raise UsageError("Name a BOT, or give --cmd.")
    if options.resume and not options.out:
        raise UsageError("--resume needs the --out folder of the run.")
    if options.retry_errors and not options.resume:
        raise UsageError("--retry-errors needs --resume.")
    game = options.game
    if "optimal" in (options.bots or ()):
        solver_of(game)
    with helpers(game, options.jobs) as pool:
        selection = _selection(options).with_pars(options.budget, pool.map)
    timeout = _DEFAULT_TIMEOUT_WITH_A_SCORE if game.scorer else _DEFAULT_TIMEOUT
    return Plan(
        **dict(selection),
        rules_version=game.rules_version,
        prompt_version=PROMPT_VERSION,
        has_own_score=bool(game.scorer),
        bots=list(dict.fromkeys([*bots, *(() if options.no_baselines else baselines_of(game))])),
        cmd=options.cmd,
        label=options.label,
        max_moves=options.max_moves or selection.usual_max_moves,
        timeout=options.timeout or (None if options.move_timeout else timeout),
        move_timeout=options.move_timeout,
        retries=options.retries,
    )


class _Run:
    def __init__(self, options: Namespace) -> None:
        self._options = options
        self.plan = _plan(options)
        self.log = Log(options.out) if options.out else None
        self.episodes: list[Episode] | None = None
        """None until the bots have started and the log is read."""

    async def play(self) -> None:
        options, loop, task = self._options, asyncio.get_running_loop(), asyncio.current_task()
        assert task
        # Being cancelled ends the bots' processes, which dying at once would not.
        signal.signal(signal.SIGTERM, lambda *_: loop.call_soon_threadsafe(task.cancel))
        async with started(self.plan) as team:
            about = {name: bot.about for name, bot in team.items() if bot.about}
            plan = self.plan = self.plan.model_copy(update={"about": about})
            episodes = self.log.open(plan, options.resume, options.retry_errors) if self.log else []
            self.episodes, finished = episodes, {(one.bot, one.level) for one in episodes}

            def report(episode: Episode) -> None:
                if self.log:
                    self.log.add(episode)
                episodes.append(episode.without_words())
                bar.update()

            done = len(episodes)
            with tqdm(
                total=plan.size, initial=done, unit="episode", leave=False, disable=None
            ) as bar:
                await evaluate(plan, team, finished, options.jobs, options.budget, report, self.log)

    def how_to_go_on(self) -> str:
        if not self.log:
            return "Stopped, with no score. With --out, a run can be resumed."
        if self.episodes is None:
            return "Stopped before any episode. Run the same command again."
        kept = f"{len(self.episodes)} of {self.plan.size} episodes are in {self.log.folder}"
        return f"Stopped; {kept}. Add --resume to go on."


def _run(options: Namespace) -> int:
    run = _Run(options)
    try:
        with run.log.locked() if run.log else nullcontext():
            asyncio.run(run.play())
    except Unavailable as outage:
        say(f"The bot is unavailable, so its episode is not scored: {outage}", sys.stderr)
        status = _EXIT_UNAVAILABLE
    except KeyboardInterrupt:
        status = 128 + signal.SIGINT
    except asyncio.CancelledError:
        status = 128 + signal.SIGTERM
    else:
        episodes = in_order(run.plan, run.episodes or ())
        _print(run.plan, episodes, options.json)
        return _status(run.plan, episodes)
    say(run.how_to_go_on(), sys.stderr)
    return status


def _status(plan: Plan, episodes: list[Episode]) -> int:
    """A bot whose every episode is an error is broken, and its 0 says nothing about its play."""
    status = 0
    for bot in plan.bots:
        own = [episode for episode in episodes if episode.bot == bot]
        if all(episode.result == "error" for episode in own):
            cause = own[0].traceback or own[0].error or ""
            say(
                f"Every episode of {bot} ended in an error. The first:\n{cause.rstrip()}",
                sys.stderr,
            )
            status = 1
    return status


def _print(plan: Plan, episodes: list[Episode], as_json: bool) -> None:
    if as_json:
        details = {"actions", "replies", "seconds", "notes", "traceback"}
        document = {
            **plan.model_dump(include={"game", "prompt_version", "about", "label", "seeds"}),
            "scores": summarize(plan.rules, episodes, by_difficulty=True),
            "totals": summarize(plan.rules, episodes, by_difficulty=False),
            "episodes": [episode.model_dump(exclude=details) for episode in episodes],
        }
        say(json.dumps(document, indent=2))
    else:
        say(score_table(plan.rules, episodes))
        for one in [episode for episode in episodes if episode.error][:_ERRORS_SHOWN]:
            say(f"{one.bot}, {one.place}: {one.error}", sys.stderr)
    for warning in warnings_of(plan, episodes):
        say(warning, sys.stderr)
