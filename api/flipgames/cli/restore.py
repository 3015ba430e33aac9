"""`flipgames restore`."""

import os
from argparse import SUPPRESS, Namespace
from pathlib import Path

from flipgames.cli.serve import read_settings
from flipgames.cli.shared import Commands, say
from flipgames.errors.fatal import FileError, needing_extra
from flipgames.files.writing import write_whole


def add_to(commands: Commands) -> None:
    meaning = "put a Redis snapshot of any age where a stopped Redis will read it"
    parser = commands.add_parser("restore", help=meaning, argument_default=SUPPRESS)
    parser.add_argument("snapshot", metavar="FILE", type=Path, help="a dump.rdb")
    parser.add_argument("folder", metavar="DIR", type=Path, help="Redis's dir")
    for flag in "--session-ttl", "--scorecard-ttl":
        parser.add_argument(flag, metavar="TTL", help="as for serve")
    parser.set_defaults(run=_run)


def _run(options: Namespace) -> int:
    with needing_extra("redis", "This command"):
        from flipgames.stores.redis.restore import append_only_file
    settings = read_settings(vars(options), os.environ)
    if not options.folder.is_dir():
        raise FileError(options.folder, "This is not a folder.")
    if in_the_way := next(options.folder.glob("appendonly*"), None):
        raise FileError(in_the_way, "Redis would read this instead. Move it elsewhere first.")
    os.umask(0o077)  # It holds session ids, which are credentials.
    parts = append_only_file(options.snapshot, settings.session_ttl, settings.scorecard_ttl)
    write_whole(path := options.folder / "appendonly.aof", parts)
    say(f"Wrote {path}. Start Redis with its usual settings.")
    return 0
