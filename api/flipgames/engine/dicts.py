# `make schemas` writes this file from the models. Do not edit it.
"""The models of the same names as plain dicts, which cost far less to build."""

from collections.abc import Sequence
from typing import Literal

from typing_extensions import TypedDict


class SaveDict(TypedDict):
    format: Literal["flipgames-save"]
    format_version: int
    game: str
    rules_version: int
    levels: Sequence[object]
    actions: Sequence[str]


class Figures(TypedDict, total=False):
    width: int | None
    height: int | None
    walls: int | None
    tokens: int | None
    par: int | None
    obstacles: int | None
