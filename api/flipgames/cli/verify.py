"""`flipgames verify`."""

import sys
from argparse import Namespace
from pathlib import Path

from flipgames.cli.scores import score_table, warnings_of
from flipgames.cli.shared import Commands, add_budget, add_games, say
from flipgames.errors.fatal import FileError
from flipgames.scoring.log import Log
from flipgames.scoring.verification import faults_of


def add_to(commands: Commands) -> None:
    parser = commands.add_parser("verify", help="replay what eval --out recorded")
    parser.add_argument("folder", metavar="DIR", type=Path)
    add_games(parser, "the installed one that the run names")
    add_budget(parser)
    parser.set_defaults(run=_run)


def _run(options: Namespace) -> int:
    log = Log(options.folder)
    plan = log.read_plan()
    episodes = log.read_results(plan)
    try:
        if plan.has_own_score != bool(plan.rules.scorer):
            raise ValueError("The game has gained or lost a score of its own since the run.")
        faults = list(faults_of(plan, episodes, options.budget))
    except ValueError as error:
        raise FileError(log.folder, f"Its game or its levels are not valid. {error}") from None
    if faults:
        say("\n".join(faults))
        return 1
    if len(episodes) == plan.size:
        say(score_table(plan.rules, episodes))
    say(f"Each result follows from its actions, in {len(episodes)} of {plan.size} episodes.")
    if len(episodes) < plan.size:
        # Scores of a part would flatter a run from which the poor episodes have been taken.
        say("The others are missing, so the run has no score. Finish it with eval --resume.")
        return 1
    for warning in warnings_of(plan, episodes):
        say(warning, sys.stderr)
    return 0
