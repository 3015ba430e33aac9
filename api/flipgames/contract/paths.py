"""Where a game's routes are."""

import re

from flipgames.engine.game import AnyGame

SESSION = "/sessions/{session_id}"
SHARED = "/shared/{share_id}"
SCORECARD = "/scorecards/{scorecard_id}"
CONTEST = "/contests/{contest_id}"
PLAYER = "/players/{player:path}"
ENTRY = f"{CONTEST}/entries/{{entry_id}}"


def game_path(game: AnyGame) -> str:
    return f"/v1/games/{game.id}"


def with_id(path: str, id: str) -> str:
    """A path that ends with a parameter, with that filled in."""
    return path.rpartition("{")[0] + id


def is_share_id(text: str) -> bool:
    """A session's id is shorter, so one is never taken for the other."""
    return bool(re.fullmatch(r"[\w-]{40}", text, re.ASCII))
