"""All that the author of a deterministic one-player puzzle needs."""

from flipgames.engine.puzzle import Cell, Level, Puzzle, State, Status
from flipgames.engine.search import Budget
from flipgames.engine.seeded_random import SeededRandom

__all__ = ["Budget", "Cell", "Level", "Puzzle", "SeededRandom", "State", "Status"]
