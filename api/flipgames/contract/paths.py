"""Where a game's routes are."""

from flipgames.engine.game import AnyGame

SESSION = "/sessions/{session_id}"


def game_path(game: AnyGame) -> str:
    return f"/v1/games/{game.id}"
