"""`flipgames compare`."""

import json
import sys
from argparse import Namespace
from pathlib import Path
from statistics import fmean

from flipgames.cli.scores import score_text
from flipgames.cli.shared import Commands, say
from flipgames.engine.levels import SUITE_SEEDS
from flipgames.errors.fatal import FileError, UsageError
from flipgames.scoring.comparison import paired_difference
from flipgames.scoring.judge import Episode
from flipgames.scoring.log import Log
from flipgames.scoring.plan import Plan
from flipgames.scoring.summary import unended_score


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
        advice = " Play one with --seeds-from the other." * (first.seeds != second.seeds)
        raise UsageError(f"These runs are on other levels, so they cannot be paired.{advice}")
    if first.prompt_version != second.prompt_version:
        raise UsageError("These runs had another prompt, so they cannot be paired.")
    sides = _episodes(options.a, first, options.bot_a), _episodes(options.b, second, options.bot_b)
    has_own_score = first.has_own_score
    scores = [one.score for side in sides for one in side]
    unended = unended_score(scores) if has_own_score else None
    # To leave such episodes out would reward a bot for giving up its worst levels.
    has_no_end = any(side and all(one.score is None for one in side) for side in sides)
    if has_own_score and None in scores and (unended is None or has_no_end):
        raise UsageError(
            f"Episodes that did not end: {scores.count(None)}. They have no score, and a 0 "
            "could put them above ones that ended, so these runs cannot be compared."
        )
    a, b = (_scores(side, unended) for side in sides)
    if not (levels := sorted(a.keys() & b.keys())):
        raise UsageError("No level has a score in both runs.")
    found = paired_difference([a[level] - b[level] for level in levels], not has_own_score)
    means = [fmean(side[level] for level in levels) for side in (a, b)]
    again = [sum(one.second_chances > 0 for one in side) for side in sides]
    if options.json:
        counts = {"levels": len(levels), "second_chances": again}
        say(json.dumps({**counts, "a": means[0], "b": means[1], **found._asdict()}))
    else:
        mean_a, mean_b = map(score_text, means)
        say(f"On {len(levels)} levels, A scores {mean_a} and B scores {mean_b}.")
        difference, *ends = (score_text(one, "+") for one in found if one is not None)
        interval = (
            f"a 95% interval of {' to '.join(ends)}" if ends else "no spread to give an interval"
        )
        say(f"A less B is {difference}, with {interval}.")
    if any(again):
        say("Episodes that had a second chance: {} in A and {} in B.".format(*again), sys.stderr)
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
    rules = plan.game, plan.rules_version, plan.has_own_score
    return rules, plan.figures, suite, given, given and plan.seeds[0], [*plan.puzzles()]


def _episodes(folder: Path, plan: Plan, bot: str | None) -> list[Episode]:
    if bot not in (None, *plan.bots):
        raise FileError(folder, f"Its bots are {', '.join(plan.bots)}.")
    return [one for one in Log(folder).read_results(plan) if one.bot == (bot or plan.bots[0])]


def _scores(episodes: list[Episode], unended: float | None) -> dict[int, float]:
    scores = {one.level: unended if one.score is None else one.score for one in episodes}
    return {level: score for level, score in scores.items() if score is not None}
