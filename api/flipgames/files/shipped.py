"""Where the files that ship with the package are."""

from pathlib import Path

PACKAGE = Path(__file__).parents[1]


def shipped(folder: str) -> Path:
    """A top-level folder of the repository: the wheel's copy of it, or else the checkout's."""
    packaged = PACKAGE / "data" / folder
    return packaged if packaged.is_dir() else PACKAGE.parents[1] / folder
