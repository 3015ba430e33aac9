"""`flipgames compare`."""

import json
import sys
from argparse import Namespace
from pathlib import Path
from statistics import fmean

from flipgames.cli.shared import Commands, say
from flipgames.engine.levels import SUITE_SEEDS
from flipgames.errors.fatal import FileError, UsageError
from flipgames.scoring.comparison import paired_difference
from flipgames.scoring.log import Log
from flipgames.scoring.plan import Plan


def add_to(commands: Commands) -> None:
    parser = commands.add_parser("compare", help="tell two runs of eval apart, level by level")
    parser.add_argument("a", metavar="A", type=Path, help="a folder of eval --out")
    parser.add_argument("b", metavar="B", type=Path, help="another, on the same levels")
    for side in "ab":
        parser.add_argument(f"--bot-{side}", metavar="BOT", help="default: the run's first")
    parser.add_argument("--json", action="store_true", help="print JSON")
    parser.set_defaults(run=_run)


def _run(options: Namespace) -> int:
    first, second = (Log(folder).read_plan() for folder in (options.a, options.b))
    if _levels(first) != _levels(second):
        raise UsageError("These runs are on other levels, so they cannot be paired.")
    if first.prompt_version != second.prompt_version:
        raise UsageError("These runs had another prompt, so they cannot be paired.")
    a, b = _scores(options.a, first, options.bot_a), _scores(options.b, second, options.bot_b)
    if not (levels := sorted(a.keys() & b.keys())):
        raise UsageError("No level has a score in both runs.")
    found = paired_difference([a[level] - b[level] for level in levels])
    means = [fmean(scores[level] for level in levels) for scores in (a, b)]
    if options.json:
        say(json.dumps({"levels": len(levels), "a": means[0], "b": means[1], **found._asdict()}))
    else:
        say(f"On {len(levels)} levels, A scores {means[0]:.3f} and B scores {means[1]:.3f}.")
        say("A less B is {:+.3f}, with a 95% interval of {:+.3f} to {:+.3f}.".format(*found))
    if missing := first.level_count - len(levels):
        say(f"Levels that are left out, since a run has no score for them: {missing}", sys.stderr)
    for name in "max_moves", "timeout", "move_timeout", "retries":
        if getattr(first, name) != getattr(second, name):
            say(f"The runs differ in --{name.replace('_', '-')} too.", sys.stderr)
    return 0


def _levels(plan: Plan) -> object:
    """What tells a plan's levels from others, without generating them."""
    given = [{k: v for k, v in level.items() if k != "name"} for level in plan.levels or ()]
    suite = None if plan.suite in SUITE_SEEDS else plan.suite
    return plan.game, plan.rules_version, plan.figures, suite, given, [*plan.puzzles()]


def _scores(folder: Path, plan: Plan, bot: str | None) -> dict[int, float]:
    if bot not in (None, *plan.bots):
        raise FileError(folder, f"Its bots are {', '.join(plan.bots)}.")
    episodes = (one for one in Log(folder).read_episodes() if one.bot == (bot or plan.bots[0]))
    return {one.level: one.score for one in episodes if one.score is not None}
