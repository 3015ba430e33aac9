"""Cutting a request's connection, for which ASGI has no message."""

from collections.abc import Callable

from starlette.types import Scope

CUT_CONNECTION = "flipgames.cut_connection"
"""`flipgames serve` puts a function under this key in each scope's state."""


def connection_cutter(scope: Scope) -> Callable[[], None] | None:
    """None under any other host."""
    cut: Callable[[], None] | None = scope.get("state", {}).get(CUT_CONNECTION)
    return cut
