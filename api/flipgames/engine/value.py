"""The base of the small immutable values that runs and sessions are made of."""

from typing import TYPE_CHECKING, dataclass_transform

from msgspec import Struct

__all__ = ["Value", "replace"]

# mypy checks the fields that are given to the standard library's `replace`, but not to msgspec's.
if TYPE_CHECKING:
    from dataclasses import replace
else:
    from msgspec.structs import replace  # noqa: TID251


@dataclass_transform(frozen_default=True)
class Value(Struct, frozen=True, gc=False):
    """It must not be part of a cycle, because the garbage collector does not look at it.

    That is why a million sessions add nothing to a collection's pause. It is also made several
    times as fast as a named tuple.
    """
