"""The built-in games. They are pure, and know nothing of each other."""

from flipgames.engine.game import AnyGame, as_any_game
from flipgames.games.gap_flip import GapFlip
from flipgames.games.gravity_flip import GravityFlip

GAMES: tuple[AnyGame, ...] = (
    as_any_game(GravityFlip()),
    as_any_game(GapFlip()),
)
