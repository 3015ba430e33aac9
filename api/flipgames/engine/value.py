"""The base of the small immutable values that runs and sessions are made of."""

from typing import dataclass_transform

from msgspec import Struct


@dataclass_transform(frozen_default=True)
class Value(Struct, frozen=True, gc=False):
    """It must not be part of a cycle, because the garbage collector does not look at it.

    That is why a million sessions add nothing to a collection's pause. It is also made several
    times as fast as a named tuple.
    """
