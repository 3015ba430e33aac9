"""How much memory the values of an authored game take."""

import gc
from sys import getsizeof
from types import FunctionType, ModuleType

# The first two have no parts, and the others are shared by all.
_NOT_ENTERED = (str, int, type, ModuleType, FunctionType)


def size_of(value: object, beside: object = None) -> int:
    """The bytes that `value` adds to those of `beside`, with which it may share parts."""
    return sum(map(getsizeof, _parts(value, _parts(beside, {})).values()))


def _parts(value: object, known: dict[int, object]) -> dict[int, object]:
    """By their ids, the objects that `value` is made of, without the `known` and their parts."""
    found: dict[int, object] = {}
    waiting = [value]
    for part in waiting:
        if (key := id(part)) not in found and key not in known:
            found[key] = part
            if not isinstance(part, _NOT_ENTERED):
                waiting += gc.get_referents(part)
    return found
