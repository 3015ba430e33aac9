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
        from flipgames.stores.redis import config, restore
    settings = read_settings(vars(options), os.environ)
    ttls = settings.session_ttl, settings.scorecard_ttl
    source, folder = options.snapshot, options.folder
    if not folder.is_dir():
        raise FileError(folder, "This is not a folder.")
    known_names = config.file_names(folder)
    names = known_names or config.FileNames()
    if in_the_way := restore.log_in(folder, names):
        raise FileError(in_the_way, "Redis would read this instead. Move it elsewhere first.")
    restore.check_snapshot(source)

    os.umask(0o077)  # The files hold session ids, which are credentials.
    log, snapshot = folder / names.appendfilename, folder / names.dbfilename
    write_whole(log, restore.append_only_file(source, *ttls))
    if snapshot.exists():
        kept = restore.keep_aside(snapshot)
        say(f"Moved {snapshot} to {kept}.")
        source = source if source.exists() else kept  # It may be the very file that was given.
    write_whole(snapshot, restore.renewed_snapshot(source, *ttls))
    if known_names:
        say(f"Wrote {log} and {snapshot}. Start Redis with its usual settings.")
    else:
        say(
            f"Wrote {log} and {snapshot}, which are Redis's default names. Its redis.conf was not "
            "found. If it sets appendfilename or dbfilename, rename these files before you start "
            "it, or it will start empty."
        )
    return 0
