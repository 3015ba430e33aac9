"""Choosing a command, and ending with a message rather than a traceback."""

import io
import sys
from argparse import ArgumentParser
from collections.abc import Sequence
from importlib import import_module

from flipgames import __version__
from flipgames.cli.shared import say
from flipgames.errors.fatal import FatalError
from flipgames.errors.refusal import Refusal

_COMMANDS = (
    "serve",
    "backup",
    "restore",
    "play",
    "solve",
    "levels",
    "games",
    "eval",
    "verify",
    "compare",
    "show",
    "tasks",
    "mcp",
    "conform",
    "contract",
)
_MODULES = {"eval": "evaluate"}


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
    # Importing every command takes a while, so that is done only for help or after a mistake.
    for name in [name for name in arguments[:1] if name in _COMMANDS] or _COMMANDS:
        import_module(f"flipgames.cli.{_MODULES.get(name, name)}").add_to(commands)
    options = parser.parse_args(arguments)
    try:
        return int(options.run(options))
    except (FatalError, Refusal, OSError) as error:
        say(f"flipgames: {error}", sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
