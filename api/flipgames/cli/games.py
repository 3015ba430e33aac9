"""`flipgames games list` and `flipgames games check`."""

import shutil
import sys
from argparse import Namespace

from flipgames.cli.shared import Commands, add_budget, add_game, say, table
from flipgames.conformance.promises import check_game
from flipgames.files.installed import installed_games


def add_to(commands: Commands) -> None:
    parser = commands.add_parser("games", help="list the installed games, or check one")
    actions = parser.add_subparsers(metavar="ACTION", required=True)
    actions.add_parser("list", help="list the installed games").set_defaults(run=_list)
    check = actions.add_parser("check", help="check that a game keeps the promises of every game")
    add_game(check)
    add_budget(check)
    check.set_defaults(run=_check)


def _list(options: Namespace) -> int:
    say(table([[game.id, game.title] for game in installed_games()]))
    return 0


def _show_progress(words: str) -> None:
    """Each line takes the place of the last, so it is only for a terminal."""
    if sys.stderr.isatty():
        line = f"...   {words}"[: shutil.get_terminal_size().columns - 1] if words else ""
        sys.stderr.write(f"\r\x1b[K{line}")
        sys.stderr.flush()


def _check(options: Namespace) -> int:
    status = 0
    for promise, breach in check_game(options.game, options.budget, _show_progress):
        _show_progress("")
        say(f"{'FAIL' if breach else 'ok  '}  {promise}")
        if breach:
            status = 1
            moves = f"after: {', '.join(breach.moves)}" if breach.moves else "at its start"
            say(f"        {breach.cause}\n        In {breach.level}, {moves}")
    return status
