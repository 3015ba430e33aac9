"""Which code is an author's, so that a call that takes too long can be found on the stack."""

import inspect
from types import CodeType, FrameType
from typing import Any

from flipgames.engine.puzzle import Puzzle

METHODS: dict[CodeType, str] = {}
"""The name of each method of the games that this process has loaded."""

SETTING_UP = ("importlib._bootstrap", "pydantic._internal")
"""Code that is the first to use a module or a model sets it up in these packages. If that were cut
short, later code could be left with half of it, as happens with NumPy."""


class Endless(Exception):
    """An author's method has run for so long that it is taken never to end."""

    latest = ""

    def __init__(self, cause: str = "") -> None:
        # One thread can only raise a class in another, so the cause is left here for it.
        super().__init__(cause or Endless.latest)


def register(puzzle: Puzzle[Any, Any]) -> None:
    for name, default in vars(Puzzle).items():
        if inspect.isfunction(default) and not name.startswith("_"):
            code = getattr(inspect.unwrap(getattr(puzzle, name)), "__code__", None)
            if code and code is not default.__code__:
                METHODS[code] = name


def authors_call(frame: FrameType | None) -> FrameType | None:
    """The outermost call of an author's method on this stack, unless it is setting something up."""
    found = None
    while frame:
        if frame.f_globals.get("__name__", "").startswith(SETTING_UP):
            return found
        if frame.f_code in METHODS:
            found = frame
        frame = frame.f_back
    return found
