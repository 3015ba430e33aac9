"""The flags that say which levels to play or solve."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from flipgames.cli.shared import add_game, add_seed
from flipgames.engine.game import DEFAULT_DIFFICULTY, Level
from flipgames.engine.levels import generate_levels
from flipgames.errors.fatal import UsageError
from flipgames.files.reading import read_levels, read_session_levels


def add_level_source(parser: ArgumentParser) -> None:
    add_game(parser)
    parser.add_argument("--levels", metavar="FILE", type=Path, help="a level file")
    add_seed(parser, "a generated level")


def chosen_levels(options: Namespace, for_a_session: bool = False) -> list[Level] | None:
    """None for the campaign."""
    generated = options.seed is not None or options.difficulty
    if options.levels and generated:
        raise UsageError("Give either --levels, or --seed and --difficulty.")
    if options.levels and for_a_session:
        return read_session_levels(options.levels, options.game)
    if options.levels:
        return read_levels(options.levels, [options.game])[1]
    if generated:
        return generate_levels(
            options.game, options.seed or 0, options.difficulty or DEFAULT_DIFFICULTY, 1
        )
    return None
