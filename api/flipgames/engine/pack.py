"""The levels that a run is played on."""

from dataclasses import dataclass
from typing import Generic, TypeVar
from weakref import WeakValueDictionary

LevelT = TypeVar("LevelT", covariant=True)


@dataclass(frozen=True, eq=False)
class Pack(Generic[LevelT]):
    """Only `shared_pack` makes these, so equal packs are one object."""

    game: str
    source: bytes
    """The levels as canonical JSON, for saves and stores."""
    levels: tuple[LevelT, ...]
    """The same levels in the form that the game's reducer uses."""

    def __reduce__(self) -> tuple[object, ...]:
        # A run that comes back from a worker process joins the pack that is already here.
        return shared_pack, (self.game, self.source, self.levels)


_in_use: WeakValueDictionary[tuple[str, bytes], Pack[object]] = WeakValueDictionary()


def pack_in_use(game: str, source: bytes) -> Pack[object] | None:
    return _in_use.get((game, source))


def shared_pack(game: str, source: bytes, levels: tuple[object, ...]) -> Pack[object]:
    return _in_use.setdefault((game, source), Pack(game, source, levels))
