"""Errors that end a command. Each has a message for a person, and needs no traceback."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


class FatalError(Exception):
    """The command line prints the message and exits with 2."""


class UsageError(FatalError):
    """The command cannot be carried out as it was given."""


class FileError(FatalError):
    """Each line of the message names the file, a place in it and a cause."""

    def __init__(self, path: Path, *causes: str) -> None:
        super().__init__("\n".join(f"{path}: {cause}" for cause in causes))


class StoreError(FatalError):
    """The store cannot be opened."""


class GameError(FatalError, ValueError):
    """A game cannot be found or loaded."""


class BotError(FatalError):
    """The bot cannot be loaded at all."""


@contextmanager
def needing_extra(extra: str, feature: str) -> Iterator[None]:
    """For an import that the base install cannot meet."""
    try:
        yield
    except ImportError:
        raise UsageError(f'{feature} needs the {extra} extra: pip install ".[{extra}]"') from None
