"""The levels that a run is played on."""

from dataclasses import dataclass
from typing import Any, Generic, TypeVar
from weakref import WeakValueDictionary

LevelT = TypeVar("LevelT")


@dataclass(frozen=True, eq=False)
class Pack(Generic[LevelT]):
    """Made only by `shared_pack`, so equal packs are one object."""

    game: str
    source: bytes
    """The levels as canonical JSON, for saves and stores."""
    levels: tuple[LevelT, ...]
    """The same levels in the form that the game's reducer uses."""

    def __reduce__(self) -> tuple[Any, ...]:
        # A run that comes back from a worker process joins the pack that is already here.
        return shared_pack, (self.game, self.source, self.levels)


_in_use: WeakValueDictionary[tuple[str, bytes], Pack[Any]] = WeakValueDictionary()


def pack_in_use(game: str, source: bytes) -> Pack[Any] | None:
    return _in_use.get((game, source))


def shared_pack(game: str, source: bytes, levels: tuple[LevelT, ...]) -> Pack[LevelT]:
    return _in_use.setdefault((game, source), Pack(game, source, levels))
