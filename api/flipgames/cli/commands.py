"""Choosing a command, and ending with a message rather than a traceback."""

import io
import sys
from argparse import ArgumentParser
from collections.abc import Sequence

from flipgames import __version__
from flipgames.cli import backup, conform, evaluate, levels, mcp, play, serve, solve, verify
from flipgames.cli.shared import say
from flipgames.client import ApiError
from flipgames.errors.fatal import FatalError


def run(arguments: Sequence[str]) -> int:
    for stream in sys.stdin, sys.stdout:
        # Not every terminal can show every level's name, or sends only valid text.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    parser = ArgumentParser(
        prog="flipgames", description="Gravity Flip and Gap Flip: a game server and its tools."
    )
    parser.add_argument("--version", action="version", version=f"flipgames {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for command in (serve, backup, play, solve, levels, evaluate, verify, mcp, conform):
        command.add_to(commands)
    options = parser.parse_args(arguments)
    try:
        return int(options.run(options))
    except (ApiError, FatalError, OSError) as error:
        say(f"flipgames: {error}", sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
