"""The flags that say which levels to play or solve."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from flipgames.cli.shared import add_game, add_seed, figures_in, generated_by
from flipgames.engine.game import Level
from flipgames.errors.fatal import UsageError
from flipgames.files.reading import read_levels, read_session_levels


def add_level_source(parser: ArgumentParser) -> None:
    add_game(parser)
    parser.add_argument("--levels", metavar="FILE", type=Path, help="a level file")
    add_seed(parser, "a generated level")


def chosen_levels(options: Namespace, for_a_session: bool = False) -> list[Level] | None:
    """None for the campaign."""
    generated = options.seed is not None or options.difficulty or figures_in(options)
    if options.levels and generated:
        raise UsageError("Give either --levels, or --seed and --difficulty.")
    if options.levels and for_a_session:
        return read_session_levels(options.levels, options.game)
    if options.levels:
        return read_levels(options.levels, [options.game])[1]
    return generated_by(options) if generated else None
