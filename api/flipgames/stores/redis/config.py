"""Finding out which files a stopped Redis will read."""

import shlex
from collections.abc import Iterator
from contextlib import suppress
from glob import glob
from pathlib import Path
from typing import NamedTuple

_SYSTEM_FILES = ("redis*.conf", "redis/*.conf", "valkey*.conf", "valkey/*.conf")


class FileNames(NamedTuple):
    appendfilename: str = "appendonly.aof"
    dbfilename: str = "dump.rdb"


def file_names(folder: Path) -> FileNames | None:
    """By the settings of the Redis whose `dir` this is. None if they cannot be found."""
    own = sorted(folder.glob("*.conf"))
    system = [path for pattern in _SYSTEM_FILES for path in Path("/etc").glob(pattern)]
    found: dict[str, str] = {}
    for path in *own, *system:
        settings = dict(_settings_in(path))
        its_folder = Path(settings.get("dir", "."))
        is_for_folder = its_folder.is_absolute() and its_folder.resolve() == folder.resolve()
        # A cluster's node keeps a nodes.conf in its folder, which holds no settings.
        if is_for_folder or (path in own and "vars" not in settings):
            found |= settings
    if not found:
        return None
    return FileNames(
        **{name: Path(found[name]).name for name in FileNames._fields if name in found}
    )


def _settings_in(path: Path, including: tuple[Path, ...] = ()) -> Iterator[tuple[str, str]]:
    """Each setting with its first value, in the order in which Redis reads them."""
    try:
        lines = [] if path in including else path.read_text(errors="replace").splitlines()
    except OSError:
        return
    for line in lines:
        with suppress(ValueError):  # The line has no value, or is a comment with an odd quote.
            name, value, *_ = shlex.split(line)
            if name.lower() == "include":
                for included in sorted(glob(str(path.parent / value))):  # noqa: PTH207
                    yield from _settings_in(Path(included), (*including, path))
            elif not name.startswith("#"):
                yield name.lower(), value
