"""`flipgames backup`."""

import os
from argparse import Namespace
from pathlib import Path

from flipgames.cli.shared import Commands, say
from flipgames.errors.fatal import UsageError
from flipgames.service.settings import SQLITE
from flipgames.stores.sqlite.backup import back_up


def add_to(commands: Commands) -> None:
    parser = commands.add_parser("backup", help="copy an SQLite store while it is in use")
    parser.add_argument(
        "--store",
        metavar="URL",
        default=os.environ.get("FLIPGAMES_STORE", ""),
        help="such as sqlite:///games.db [FLIPGAMES_STORE]",
    )
    parser.add_argument("file", metavar="FILE", type=Path, help="a new file for the copy")
    parser.set_defaults(run=_run)


def _run(options: Namespace) -> int:
    store = options.store.strip()
    if not store.startswith(SQLITE):
        raise UsageError(
            "--store must be an SQLite store, such as sqlite:///games.db. "
            "For Redis, copy a snapshot made with BGSAVE."
        )
    back_up(Path(store.removeprefix(SQLITE)), options.file)
    say(f"Wrote {options.file}")
    return 0
