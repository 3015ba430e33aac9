"""How much memory the values of an authored game take."""

import gc
from sys import getsizeof
from types import FunctionType, ModuleType

_SHARED_BY_ALL = (type, ModuleType, FunctionType)


def size_of(value: object, beside: object = None) -> int:
    """The bytes that `value` adds to those of `beside`, with which it may share parts."""
    parts = _parts(value)
    return sum(getsizeof(parts[key]) for key in parts.keys() - _parts(beside).keys())


def _parts(value: object) -> dict[int, object]:
    found: dict[int, object] = {}
    layer = [value]
    while layer:
        new = dict(zip(map(id, layer), layer, strict=True))
        new = {key: new[key] for key in new.keys() - found.keys()}
        found |= new
        holders = [one for one in new.values() if not isinstance(one, _SHARED_BY_ALL)]
        layer = gc.get_referents(*holders)
    return found
