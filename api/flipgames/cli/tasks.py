"""`flipgames tasks`: levels as prompts whose answers can be checked."""

import sys
from argparse import Namespace
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import Executor
from itertools import chain, islice, repeat
from pathlib import Path

from tqdm import tqdm

from flipgames.cli.selection import add_selection, selection_in
from flipgames.cli.shared import Commands, say
from flipgames.errors.fatal import UsageError
from flipgames.files.writing import write_whole
from flipgames.scoring.helpers import helpers
from flipgames.scoring.plan import Selection
from flipgames.scoring.tasks import Candidate, candidate, check_one_shot, distinct, levels_named

# The pool takes in all that it is given at once, so it is given this many levels at a time.
_BATCH = 1024


def add_to(commands: Commands) -> None:
    parser = commands.add_parser("tasks", help="write levels as one-shot tasks, in JSON Lines")
    add_selection(parser)
    parser.add_argument("--out", metavar="FILE", type=Path, required=True)
    parser.add_argument(
        "--exclude",
        metavar="FILE",
        action="append",
        default=[],
        help="keep out the levels of a task file, a level file or a suite; repeatable",
    )
    parser.set_defaults(run=_run)


def _run(options: Namespace) -> int:
    check_one_shot(options.game)
    selection = selection_in(options)
    game, asked = selection.rules, selection.level_count
    levels = (level for source in options.exclude for level in levels_named(game, source))
    excluded, left_out = set(map(game.likeness, levels)), Counter[str]()
    if options.out.is_dir() or not options.out.parent.is_dir():
        raise UsageError(f"--out must name a file in a folder that exists, unlike {options.out}.")
    with helpers(game, options.jobs) as pool:
        made = tqdm(
            _made(selection, pool, options.budget),
            total=asked,
            unit="level",
            leave=False,
            disable=None,
        )
        tasks = distinct(made, excluded, left_out)
        if first := next(tasks, None):
            rows = (f"{task.model_dump_json()}\n".encode() for task in chain([first], tasks))
            write_whole(options.out, rows)
    written = asked - left_out.total()
    if left_out:
        reasons = ", ".join(f"{count:,} {reason}" for reason, count in left_out.items())
        say(f"The levels ran out at {written:,} of {asked:,}. Left out: {reasons}.", sys.stderr)
    if written:
        say(f"Wrote {written:,} {'task' if written == 1 else 'tasks'} to {options.out}.")
    return 0 if written else 1


def _made(selection: Selection, pool: Executor, budget: int) -> Iterator[Candidate]:
    makers = map(selection.maker, selection.puzzles())
    while batch := [*islice(makers, _BATCH)]:
        yield from pool.map(candidate, batch, repeat(budget), chunksize=4)
