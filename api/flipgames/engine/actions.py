"""Actions that have fields, as the author of a game declares them."""

import re
from functools import cache
from typing import Any, NamedTuple

from pydantic import ConfigDict

from flipgames.engine.fields import Input


class Illegal(Exception):
    """`step` raises this to refuse an action. Its message is shown to the player."""


class Action(Input):
    """A frozen Pydantic model of one kind of move. Add your own fields.

    Its `type` is the name of its class, in small letters with hyphens.
    """

    model_config = ConfigDict(allow_inf_nan=False)

    @classmethod
    def partial(cls, **fields: object) -> "Partial":
        """For a `Cell`: an action with these fields, whose others the player is asked for."""
        if unknown := fields.keys() - cls.model_fields.keys():
            raise TypeError(f"{cls.__name__} has no field {unknown.pop()}")
        return Partial(cls, (*fields.items(),))


class Partial(NamedTuple):
    kind: type[Action]
    fields: tuple[tuple[str, Any], ...]


@cache
def type_of(kind: type[Action]) -> str:
    words = re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])|_", "-", kind.__name__)
    return words.lower().strip("-")
