"""The `flipgames` command."""

import sys


def main() -> int:
    # Every worker process imports this module again, and should not pay for all the commands.
    from flipgames.cli.commands import run

    return run(sys.argv[1:])
