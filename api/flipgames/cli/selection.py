"""The flags that choose many levels, for `eval` and `tasks`."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path

from flipgames.cli.shared import add_budget, add_figures, add_game, between, figures_in
from flipgames.engine.fields import tidy_word
from flipgames.engine.game import DIFFICULTIES
from flipgames.engine.levels import SUITES
from flipgames.errors.fatal import UsageError
from flipgames.scoring.plan import Selection, read_seeds, select


def add_selection(parser: ArgumentParser) -> None:
    add_game(parser)
    add = parser.add_argument
    add("--seeds", type=_seeds, help="FIRST-LAST or one seed (default: 0-19, or 20 secret ones)")
    add(
        "--difficulty",
        type=tidy_word,
        choices=DIFFICULTIES,
        action="append",
        help="repeatable (default: all)",
    )
    add("--suite", type=tidy_word, choices=SUITES, help="in place of seeds")
    add("--levels", metavar="FILE", type=Path, help="in place of seeds, a level file")
    add_figures(parser)
    add_budget(parser)
    add("--jobs", type=between(1, 256), default=1, help="levels at once (default: 1)")


def _seeds(text: str) -> tuple[int, int]:
    try:
        return read_seeds(text)
    except UsageError as error:
        raise ArgumentTypeError(str(error)) from None


def selection_in(options: Namespace) -> Selection:
    return select(
        options.game,
        options.suite,
        options.levels,
        options.seeds,
        options.difficulty,
        figures_in(options),
    )
