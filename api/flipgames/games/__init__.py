"""The games that the server offers. They are pure, and know nothing of each other."""

from flipgames.engine.fields import tidy_word
from flipgames.engine.game import AnyGame, as_any_game
from flipgames.games.gap_flip import GapFlip
from flipgames.games.gravity_flip import GravityFlip

GAMES: tuple[AnyGame, ...] = (
    as_any_game(GravityFlip()),
    as_any_game(GapFlip()),
)


def game_named(game_id: str) -> AnyGame:
    for game in GAMES:
        if game.id == tidy_word(game_id):
            return game
    raise ValueError(f"There is no such game; use {' or '.join(game.id for game in GAMES)}.")
