"""Arguments and output that several commands have."""

import os
import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Protocol, TextIO

import wcwidth

from flipgames.engine.fields import tidy_word
from flipgames.engine.game import DEFAULT_DIFFICULTY, DIFFICULTIES, AnyGame, Level
from flipgames.engine.generate import FIGURES
from flipgames.engine.levels import generate_levels
from flipgames.engine.search import DEFAULT_BUDGET
from flipgames.errors.fatal import GameError, UsageError
from flipgames.files.arguments import generate_request
from flipgames.files.installed import game_named

GAME_FORMS = "an id such as gap-flip, or module:name"


class Commands(Protocol):
    """What `ArgumentParser.add_subparsers` gives."""

    def add_parser(
        self, name: str, *, help: str, argument_default: object = ...
    ) -> ArgumentParser: ...


def say(text: str, stream: TextIO | None = None) -> None:
    """Print text that may come from a file or a server, with no power over the terminal."""
    print(_CONTROLS.sub("?", text), file=stream, flush=True)


_CONTROLS = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f]")


def table(rows: Sequence[Sequence[object]]) -> str:
    cells = [["-" if cell is None else str(cell) for cell in row] for row in rows]
    widths = [max(map(wcwidth.width, column)) for column in zip(*cells, strict=True)]
    return "\n".join("  ".join(map(wcwidth.ljust, row, widths)).rstrip() for row in cells)


def game(name: str) -> AnyGame:
    try:
        return game_named(name)
    except GameError as error:
        raise ArgumentTypeError(str(error)) from None


def add_game(parser: ArgumentParser) -> None:
    parser.add_argument("game", metavar="GAME", type=game, help=f"a game: {GAME_FORMS}")


def add_games(parser: ArgumentParser, default: str) -> None:
    meaning = f"{GAME_FORMS}; repeatable (default: {default})"
    parser.add_argument("--game", type=game, action="append", default=[], help=meaning)


def add_seed(parser: ArgumentParser, meaning: str, default: int | None = None) -> None:
    parser.add_argument("--seed", type=between(0), default=default, help=meaning)
    parser.add_argument(
        "--difficulty", type=tidy_word, choices=DIFFICULTIES, help=f"default: {DEFAULT_DIFFICULTY}"
    )
    add_figures(parser)


def add_figures(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("generator 2", "Figures that a generated level must have.")
    for name in FIGURES:
        group.add_argument(f"--{name}", metavar="N", type=between(0))


def figures_in(options: Namespace) -> dict[str, int]:
    return {name: value for name in FIGURES if (value := getattr(options, name)) is not None}


def generated_by(options: Namespace, count: int = 1) -> list[Level]:
    """The levels that the flags of `add_seed` ask for."""
    try:
        request = generate_request(options.seed or 0, options.difficulty, figures_in(options))
    except ValueError as error:
        raise UsageError(str(error).replace("At /", "--")) from None
    # A command may make more levels than one request may.
    return generate_levels(options.game, request.model_copy(update={"count": count}))


def add_budget(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--budget",
        type=between(1),
        default=DEFAULT_BUDGET,
        help="the most states to search for a level (default: %(default)s)",
    )


def add_api_key(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--api-key",
        default=os.environ.get("FLIPGAMES_API_KEY"),
        help="the server's key, if it has one [FLIPGAMES_API_KEY]",
    )


def between(minimum: int, maximum: int = 2**53 - 1) -> Callable[[str], int]:
    def number(text: str) -> int:
        if not text.isdecimal() or not minimum <= int(text) <= maximum:
            raise ArgumentTypeError(f"expected a whole number from {minimum} to {maximum}")
        return int(text)

    return number


def server_url(text: str) -> str:
    import httpx  # It is slow to import, and most commands take no URL.

    with suppress(httpx.InvalidURL):
        url = httpx.URL(text)
        if url.scheme in ("http", "https") and url.host:
            return text
    raise ArgumentTypeError("expected a URL such as http://127.0.0.1:8000")
