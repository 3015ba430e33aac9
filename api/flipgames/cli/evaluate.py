"""`flipgames eval`."""

import asyncio
import json
import re
import shlex
import sys
from argparse import ArgumentTypeError, Namespace
from contextlib import suppress
from pathlib import Path

from tqdm import tqdm

from flipgames.cli.scores import score_table
from flipgames.cli.shared import Commands, add_game, between, say
from flipgames.engine.fields import tidy_word
from flipgames.engine.game import DIFFICULTIES
from flipgames.engine.levels import SUITE_SEEDS, check_generator, with_pars
from flipgames.engine.prompts import PROMPT_VERSION
from flipgames.engine.search import DEFAULT_BUDGET
from flipgames.errors.fatal import UsageError
from flipgames.files.reading import read_levels
from flipgames.files.suites import suites_of
from flipgames.scoring.episodes import BASELINES
from flipgames.scoring.evaluation import evaluate
from flipgames.scoring.judge import Episode
from flipgames.scoring.log import Log
from flipgames.scoring.plan import Plan
from flipgames.scoring.summary import summarize

_ERRORS_SHOWN = 5
_DEFAULT_SEEDS = (0, 19)
_DEFAULT_TIMEOUT = 10


def add_to(commands: Commands) -> None:
    parser = commands.add_parser("eval", help="score a bot against par")
    add_game(parser)
    add = parser.add_argument
    # With nargs="*", argparse would refuse a bot that comes after a flag.
    add(
        "bots", metavar="BOT", nargs="+", help="module:function, random or optimal"
    ).required = False
    add("--cmd", type=_command, help='in place of BOT, a program to run, such as "node bot.js"')
    add("--seeds", type=_seeds, help="FIRST-LAST or one seed (default: 0-19)")
    add(
        "--difficulty",
        type=tidy_word,
        choices=DIFFICULTIES,
        action="append",
        help="repeatable (default: all)",
    )
    add("--suite", type=tidy_word, choices=SUITE_SEEDS, help="in place of seeds")
    add("--levels", metavar="FILE", type=Path, help="in place of seeds, a level file")
    add("--max-moves", type=between(1), default=500, help="for an episode (default: 500)")
    add("--timeout", type=_seconds, help="seconds an episode (default: 10 without --move-timeout)")
    add("--move-timeout", type=_seconds, help="seconds a reply")
    add("--retries", type=between(0, 100), default=2, help="for an unreadable reply (default: 2)")
    add("--jobs", type=between(1, 256), default=1, help="episodes at once (default: 1)")
    add("--out", metavar="DIR", type=Path, help="write each episode there as it ends")
    add("--resume", action="store_true", help="go on with the run in --out")
    add("--no-baselines", action="store_true", help="leave out the random and optimal bots")
    add("--json", action="store_true", help="print JSON, with every episode")
    parser.set_defaults(run=_run)


def _seeds(text: str) -> tuple[int, int]:
    found = re.fullmatch(r"(\d{1,15})(?:-(\d{1,15}))?", text)
    if not found or int(found[1]) > int(found[2] or found[1]):
        raise ArgumentTypeError("expected a seed such as 7, or a range such as 0-19")
    return int(found[1]), int(found[2] or found[1])


def _seconds(text: str) -> float:
    with suppress(ValueError):
        if 0 < float(text) <= 86_400:
            return float(text)
    raise ArgumentTypeError("expected a number of seconds, above 0 and up to 86400")


def _command(text: str) -> str:
    with suppress(ValueError):
        if shlex.split(text):
            return text
    raise ArgumentTypeError("expected a command line whose quotes are closed")


def _plan(options: Namespace) -> Plan:
    bots = [*(options.bots or ()), *([options.cmd] if options.cmd else ())]
    if not bots:
        raise UsageError("Name a BOT, or give --cmd.")
    if sum(map(bool, (options.suite, options.levels, options.seeds or options.difficulty))) > 1:
        raise UsageError("Give only one of --suite, --levels, and --seeds with --difficulty.")
    if options.resume and not options.out:
        raise UsageError("--resume needs the --out folder of the run.")
    game = options.game
    levels = read_levels(options.levels, [game])[1] if options.levels else []
    if options.suite and options.suite not in suites_of(game):
        raise UsageError(f"{game.title} has no suite {options.suite}.")
    if options.seeds or options.difficulty:
        check_generator(game)
    if not (levels or game.has_generator):
        levels = with_pars(game, game.campaign, DEFAULT_BUDGET)
    return Plan(
        game=options.game.id,
        rules_version=options.game.rules_version,
        prompt_version=PROMPT_VERSION,
        bots=list(dict.fromkeys([*bots, *(() if options.no_baselines else BASELINES)])),
        cmd=options.cmd,
        suite=options.suite,
        levels=[level.model_dump(exclude_none=True) for level in levels] or None,
        difficulty=[name for name in DIFFICULTIES if name in (options.difficulty or DIFFICULTIES)],
        seeds=options.seeds or _DEFAULT_SEEDS,
        max_moves=options.max_moves,
        timeout=options.timeout or (None if options.move_timeout else _DEFAULT_TIMEOUT),
        move_timeout=options.move_timeout,
        retries=options.retries,
    )


def _run(options: Namespace) -> int:
    plan, log = _plan(options), Log(options.out) if options.out else None
    episodes = log.open(plan, options.resume) if log else []
    finished = {(episode.bot, episode.level) for episode in episodes}
    bar = tqdm(total=plan.size, initial=len(episodes), unit="episode", leave=False, disable=None)

    def report(episode: Episode) -> None:
        if log:
            log.add(episode)
        episodes.append(episode)
        bar.update()

    try:
        with bar:
            asyncio.run(evaluate(plan, finished, options.jobs, report))
    except KeyboardInterrupt:
        if log:
            kept = f"{len(episodes)} of {plan.size} episodes are in {log.folder}"
            say(f"Stopped; {kept}. Add --resume to go on.", sys.stderr)
        raise
    episodes.sort(key=lambda episode: (episode.level, plan.bots.index(episode.bot)))
    if options.json:
        _print_json(plan, episodes)
    else:
        _print_table(episodes)
    return 0


def _print_json(plan: Plan, episodes: list[Episode]) -> None:
    document = {
        "game": plan.game,
        "prompt_version": plan.prompt_version,
        "scores": summarize(episodes, by_difficulty=True),
        "totals": summarize(episodes, by_difficulty=False),
        "episodes": [episode.model_dump(exclude={"actions", "replies"}) for episode in episodes],
    }
    say(json.dumps(document, indent=2))


def _print_table(episodes: list[Episode]) -> None:
    say(score_table(episodes))
    for one in [episode for episode in episodes if episode.error][:_ERRORS_SHOWN]:
        place = f"{one.difficulty} seed {one.seed}" if one.difficulty else f"level {one.level}"
        say(f"{one.bot}, {place}: {one.error}", sys.stderr)
    if unread := sum(episode.actions.count(None) for episode in episodes):
        say(f"Moves lost to replies that could not be read: {unread}", sys.stderr)
    if any(episode.par is None for episode in episodes):
        say("A score needs each level's par, which flipgames levels check finds.", sys.stderr)
