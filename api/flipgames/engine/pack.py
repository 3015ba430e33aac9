"""The levels that a run is played on."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Generic, TypeVar

from msgspec import Struct

from flipgames.engine.value import Value

LevelT = TypeVar("LevelT", covariant=True)


class _Contents(Struct, gc=False):
    source: bytes
    levels: tuple[object, ...]
    packs: int = 0


# Weak references would do the counting, but the garbage collector looks at each of them. With many
# different packs, that stops the server for half a second.
_in_use: defaultdict[str, dict[bytes, _Contents]] = defaultdict(dict)


class Pack(Value, Generic[LevelT]):
    """Only `shared_pack` makes these, so equal packs have one source and one tuple of levels."""

    game: str
    source: bytes
    """The levels as canonical JSON, for saves and stores."""
    levels: tuple[LevelT, ...]
    """The same levels in the form that the game's reducer uses."""

    def __hash__(self) -> int:
        return hash(self.source)

    def __reduce__(self) -> tuple[object, ...]:
        # A run that comes back from a worker process shares the levels that are already here.
        return shared_pack, (self.game, self.source, self.levels)

    def __del__(self, in_use: Mapping[str, dict[bytes, _Contents]] = _in_use) -> None:
        # The table is an argument, because Python clears a module's names when it exits.
        if contents := in_use[self.game].get(self.source):
            contents.packs -= 1
            if contents.packs <= 0:
                in_use[self.game].pop(self.source, None)


def pack_in_use(game: str, source: bytes) -> Pack[object] | None:
    contents = _in_use[game].get(source)
    return shared_pack(game, source, contents.levels) if contents else None


def shared_pack(game: str, source: bytes, levels: tuple[object, ...]) -> Pack[object]:
    contents = _in_use[game].setdefault(source, _Contents(source, levels))
    contents.packs += 1
    return Pack(game, contents.source, contents.levels)
