"""Copying an SQLite store while servers write to it."""

import os
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import apsw

from flipgames.errors.fatal import FileError, StoreError
from flipgames.stores.sqlite.file import APPLICATION_ID, connect


def back_up(path: Path, copy: Path) -> None:
    """Write a new file that holds the store as it was at one moment.

    VACUUM INTO reads one snapshot. SQLite's backup API starts again after each write by another
    process, and so may never finish.
    """
    if not path.is_file():
        raise FileError(path, "There is no such store.")
    if os.path.lexists(copy):
        raise FileError(copy, "It already exists. Remove it or choose another name.")
    try:
        # The copy gets its name only when it is whole, so a failure leaves nothing to mistake.
        with TemporaryDirectory(prefix=".flipgames-", dir=copy.parent) as folder:
            partial = Path(folder, "copy").absolute()
            partial.touch(mode=0o600)  # It holds session ids, which are credentials.
            _vacuum_into(path, partial)
            with partial.open("r+b") as file:
                os.fsync(file.fileno())
            partial.rename(copy)
    except OSError as error:
        raise FileError(copy, f"{error.strerror}.") from None
    except apsw.Error as error:
        raise StoreError(f"{path} cannot be copied: {error}.") from None


def _vacuum_into(path: Path, copy: Path) -> None:
    with closing(connect(path, apsw.SQLITE_OPEN_READONLY)) as reader:
        if reader.execute("PRAGMA application_id").get != APPLICATION_ID:
            raise FileError(path, "This is not a flipgames store.")
        reader.execute("VACUUM INTO ?", [str(copy)])
