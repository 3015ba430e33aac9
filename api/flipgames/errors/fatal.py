"""Errors that end a command. Each has a message for a person, and needs no traceback."""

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


class BotError(FatalError):
    """The bot cannot be loaded at all."""
