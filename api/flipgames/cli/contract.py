"""`flipgames contract`."""

import re
import secrets
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

from flipgames.cli.local import in_process
from flipgames.cli.shared import Commands, add_game, say
from flipgames.client.sync.sender import open_http
from flipgames.conformance.breaks import breaks
from flipgames.conformance.checks import HOW_TO_REPEAT, Choice, run_checks
from flipgames.conformance.contract import Contract
from flipgames.conformance.curl import Bodies
from flipgames.conformance.kit import KIT_FILE, checks_in, kit_files, openapi_in
from flipgames.conformance.profiles import Profile
from flipgames.engine.game import AnyGame
from flipgames.errors.fatal import FileError
from flipgames.server.app import app_for
from flipgames.server.openapi.examples import shipped_examples
from flipgames.server.openapi.files import as_texts, documents_of
from flipgames.service.settings import Settings

# These pin a game's rules. The other transcripts pin the server, and a campaign may change freely.
_RULE_CHECKS = ("rules", "saves-open", "generator", "scorecards")
_MOST_SHOWN = 10
_NO_WIN = "No transcript wins a level, so a win is not pinned. A level's solution would pin it."


def add_to(commands: Commands) -> None:
    parser = commands.add_parser(
        "contract", help="write a game's contract, or check the game against it"
    )
    add_game(parser)
    choice = parser.add_mutually_exclusive_group(required=True)
    choice.add_argument("--out", metavar="DIR", type=Path, help="write the files here")
    choice.add_argument(
        "--check", metavar="DIR", type=Path, help="fail if the game breaks these files"
    )
    parser.set_defaults(run=_run)


def _run(options: Namespace) -> int:
    if options.out:
        _write(options.game, options.out)
        return 0
    found = [*dict.fromkeys(_breaks(options.game, options.check))]
    for one in found[:_MOST_SHOWN]:
        say(f"BREAK  {one}")
    if found[_MOST_SHOWN:]:
        say(f"and {len(found) - _MOST_SHOWN} more")
    if not found:
        say(f"Clients and saves that were made for {options.check} still work.")
    return 1 if found else 0


def _write(game: AnyGame, folder: Path) -> None:
    if folder.exists() and any(folder.iterdir()) and not (folder / KIT_FILE).exists():
        raise FileError(folder, "It holds other files. Choose a new or empty folder.")
    kit, files = kit_files(game)
    files |= as_texts(documents_of(app_for([game], Settings()), [game], shipped_examples()))
    for earlier in (folder / "transcripts" / game.id).glob("*.json"):
        earlier.unlink()
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8", newline="\n")
    say(f"Wrote {len(files)} files to {folder}.")
    for name, reason in kit.gaps.items():
        say(f"No transcript for {name}: {reason}.")
    if not kit.has_a_win:
        say(_NO_WIN)


def _breaks(game: AnyGame, folder: Path) -> Iterator[str]:
    (kit, checks), old = checks_in(folder, has_key=True), openapi_in(folder)
    if kit.game != game.id:
        raise FileError(folder, f"These are the files of {kit.game}, and not of {game.id}.")
    app = app_for([game], Settings(api_key=(key := secrets.token_hex())))
    # One field is in many routes, so each is named once, by the shortest way to it.
    causes: dict[str, str] = {}
    for one in sorted(breaks(old, app.openapi()), key=len):
        causes.setdefault(re.sub(r".*/(?=[^/]*: )", "", one), one)
    yield from causes.values()
    if not game.is_built_in:
        checks = [one for one in checks if one.name.partition("/")[2] in _RULE_CHECKS]
    else:
        checks = [one for one in checks if one.profile == Profile.CORE]
    choice = Choice(["hints", "an API key"], api_key=key, games=[game.id])
    with in_process(app) as transport, open_http("http://localhost", key, 600, transport) as http:
        for verdict in run_checks(http, checks, choice, Contract(app.openapi()), Bodies()):
            if verdict.failure:
                cause = verdict.failure.partition(f"\n{HOW_TO_REPEAT}")[0]
                yield f"{verdict.name}, " + cause.replace("\n", "\n         ")
    if not kit.has_a_win:
        say(_NO_WIN)
    if "rules-and-all-else" in kit.gaps:
        say(f"The rules were not checked: {kit.gaps['rules-and-all-else']}.")
