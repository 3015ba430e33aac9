"""The steps by which a port grows. Each profile includes those before it."""

import re
from enum import IntEnum


class Profile(IntEnum):
    CORE = 0
    PLAY = 1
    SAFE = 2
    TOOLS = 3
    WEB = 4
    FULL = 5

    def __str__(self) -> str:
        return self.name.lower()


_ROUTES = {
    Profile.CORE: "POST G/sessions, GET S, POST S/actions",
    Profile.PLAY: "GET /v1/games, GET G, DELETE S, POST S/restart, GET S/save, POST S/load, "
    "POST S/batch, POST S/preview, POST S/fork",
    Profile.SAFE: "GET /healthz, GET /readyz, GET /metrics",
    Profile.TOOLS: "POST G/steps, POST G/replay, GET S/replay, GET S/board, GET S/board.png, "
    "GET S/progress, GET S/hint, POST G/levels/check",
    Profile.WEB: "GET S/events, GET S/permissions, GET S/record, POST S/share, DELETE S/share, "
    "GET S/standing, POST G/contests, GET C, POST C/entries, "
    "PATCH C/entries/{entry_id}, GET G/players/{player}/entries",
}
_FIRST_CHECKS = {
    Profile.PLAY: "campaign limit saves bulk walk-with-saves",
    Profile.SAFE: "guards retries races errors spellings headers limits cors monitoring",
    Profile.TOOLS: "board progress hints no-hints generator frames api-key walk",
    Profile.WEB: "ranked contests links forbid events websocket",
    Profile.FULL: "scorecards",
}
_CORE_CHECKS = ("campaign-by-actions", "walk-by-actions")


def short_route(method: str, template: str) -> str:
    """A route as the manual writes it, such as `POST S/actions`."""
    path = re.sub(r"^/v1/games/[^/]+", "G", template).replace("G/sessions/{session_id}", "S")
    return f"{method} {path.replace('G/contests/{contest_id}', 'C')}"


def profile_of_route(route: str) -> Profile:
    if "G/shared/" in route:
        return Profile.WEB
    found = (profile for profile, routes in _ROUTES.items() if route in routes.split(", "))
    return next(found, Profile.FULL)


def profile_of_check(name: str) -> Profile:
    """The first profile that makes a shipped check's promises. The rules are all in the core."""
    name = name.rpartition("/")[2]
    for profile, checks in _FIRST_CHECKS.items():
        is_listed = any(f"{name}-".startswith(f"{one}-") for one in checks.split())
        if is_listed and name not in _CORE_CHECKS:
            return profile
    return Profile.CORE
