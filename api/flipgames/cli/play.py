"""`flipgames play`: a thin client for the terminal."""

import json
from argparse import Namespace
from contextlib import AbstractContextManager, suppress
from pathlib import Path

from flipgames.cli.shared import Commands, add_api_key, say, server_url
from flipgames.cli.sources import add_level_source, chosen_levels
from flipgames.client import ApiError, Client
from flipgames.contract.answers import Result, Session
from flipgames.engine.fields import Json
from flipgames.engine.game import AnyGame
from flipgames.engine.levels import dealt_by_seed
from flipgames.errors.fatal import FatalError, FileError, UsageError
from flipgames.files.reading import read_save

_HELP = "Type an action or its number, or: hint, restart, save FILE, load FILE, help, quit."


def add_to(commands: Commands) -> None:
    parser = commands.add_parser("play", help="play in the terminal")
    add_level_source(parser)
    parser.add_argument("--load", metavar="FILE", type=Path, help="resume a save")
    parser.add_argument("--url", type=server_url, help="a server to play on (default: none)")
    add_api_key(parser)
    parser.set_defaults(run=_run)


def _run(options: Namespace) -> int:
    levels = chosen_levels(options, for_a_session=True)
    if levels and options.load:
        raise UsageError("A save has its own levels, so --load takes no others.")
    save = read_save(options.load, options.game).model_dump() if options.load else None
    source: Json = {"levels": levels, "save": save}
    if levels and options.seed is not None:
        source["levels"] = dealt_by_seed(options.game, levels, options.seed)
    elif options.difficulty and options.game.has_secrets:
        # Seed 0 would hide the same secret each time, so the server picks one.
        source = {"difficulty": options.difficulty}
    with _connect(options) as client:
        try:
            session = client.game(options.game.id).create(**source)
            with suppress(EOFError):
                _Terminal(client, options.game, session).play()
        except ApiError as error:
            raise FatalError(str(error)) from None
    return 0


def _connect(options: Namespace) -> AbstractContextManager[Client]:
    if options.url:
        return Client(options.url, api_key=options.api_key)
    from flipgames.cli.local import local_client  # It is slow to import.

    return local_client(options.game)


def _typed_path(text: str) -> Path:
    """No shell has read this line, so its `~` is still to expand, and it may hold anything."""
    path = Path(text.strip())
    if "\0" in text:
        raise FileError(path, "A file name cannot hold that character.")
    try:
        return path.expanduser()
    except RuntimeError:
        raise FileError(path, f"There is no home folder for {path.parts[0]}.") from None


class _Terminal:
    def __init__(self, client: Client, game: AnyGame, session: Session[object, object]) -> None:
        self._game = game
        self._api = client.game(game.id)
        self._session = session

    def play(self) -> None:
        say(self._help())
        self._show()
        while (line := input("> ").strip()).lower() not in ("quit", "exit", "q"):
            try:
                self._carry_out(line)
            except (ApiError, FileError, OSError) as error:
                say(str(error))

    def _carry_out(self, line: str) -> None:
        word, _, rest = line.partition(" ")
        match word.lower(), bool(rest):
            case "" | "help" | "?" | "save" | "load", False:
                say(self._help())
            case "hint", False:
                say(self._hint())
            case "save", True:
                self._save(_typed_path(rest))
            case "load", True:
                save = read_save(_typed_path(rest), self._game).model_dump()
                self._report(self._api.load(self._session, save))
            case "restart", False:
                self._report(self._api.restart(self._session))
            case _:
                # An action that is itself a number is not taken for a place in the list.
                action = line if self._game.read_action(line) else self._choices().get(line, line)
                self._report(self._api.act(self._session, action))

    def _help(self) -> str:
        return "\n".join([*self._game.summary, _HELP])

    def _hint(self) -> str:
        hint = self._api.hint(self._session)
        if hint.actions:
            return f"Try {self._game.read_action(hint.actions[0])} ({hint.distance} to go)."
        return {
            "found": "This level is already cleared.",
            "unsolvable": "This level cannot be cleared from here.",
            "unknown": "The search gave up.",
        }[hint.status]

    def _save(self, path: Path) -> None:
        text = json.dumps(self._api.save(self._session), indent=2) + "\n"
        if path.exists() and input(f"Replace {path}? [y/N] ").strip().lower() not in ("y", "yes"):
            return
        path.write_text(text, encoding="utf-8")
        say(f"Saved to {path}.")

    def _report(self, result: Result[Session[object, object], object]) -> None:
        self._session = result.session
        say(result.message)
        if result.changed:
            self._show()

    def _choices(self) -> dict[str, str | None]:
        actions = map(self._game.read_action, self._session.legal_actions)
        return {str(number): action for number, action in enumerate(actions, start=1)}

    def _show(self) -> None:
        choices = "   ".join(f"[{number}] {action}" for number, action in self._choices().items())
        way_out = "Type quit." if self._game.has_secrets else "Type restart or quit."
        if self._game.wording.forms and self._session.state.status == "playing":  # type: ignore[attr-defined]
            choices = f"Type {self._game.wording.forms}"
        say(f"\n{self._api.board(self._session)}{choices or way_out}")
