"""Keeping a game's secrets out of logs, where an exception's message would put them."""

from collections.abc import Callable
from functools import wraps
from traceback import extract_tb
from typing import Any

from flipgames.engine.actions import Illegal
from flipgames.engine.authors_code import Endless
from flipgames.engine.puzzle import Puzzle


def hush(puzzle: Puzzle[Any, Any]) -> None:
    for name in "start", "step", "status", "view", "score", "solve", "generate":
        # A ValueError from `start` tells whoever sent a level what is wrong with it.
        harmless = (Endless, ValueError) if name == "start" else (Endless, Illegal)
        vars(puzzle)[name] = _hushed(getattr(puzzle, name), harmless)


def _hushed(
    method: Callable[..., Any], harmless: tuple[type[Exception], ...]
) -> Callable[..., Any]:
    @wraps(method)
    def call(*arguments: object, **named: object) -> object:
        try:
            return method(*arguments, **named)
        except harmless:
            raise
        except Exception as error:
            place = extract_tb(error.__traceback__)[-1]
            cause = f"{type(error).__name__} in {place.filename}, line {place.lineno}"
            raise RuntimeError(f"{cause}. Its message may hold a secret.") from None

    return call
