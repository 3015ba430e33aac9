"""The games that the server offers. They are pure, and know nothing of each other."""

from flipgames.engine.game import AnyGame
from flipgames.games.gap_flip import GapFlip
from flipgames.games.gravity_flip import GravityFlip

GAMES: tuple[AnyGame, ...] = (
    GravityFlip(),
    GapFlip(),
)
