"""What a session's maker may forbid its player."""

from typing import Literal, get_args

Permission = Literal["hint", "preview", "load", "fork", "share", "delete"]
PERMISSIONS: tuple[Permission, ...] = get_args(Permission)

UNRANKED_ONLY: tuple[Permission, ...] = ("hint", "preview", "load", "fork")
"""These would help a player, or let one play without being counted."""
