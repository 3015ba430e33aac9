"""All that the author of a one-player game needs."""

from flipgames.engine.actions import Action, Illegal
from flipgames.engine.puzzle import Cell, Level, Puzzle, State, Status
from flipgames.engine.search import Budget
from flipgames.engine.seeded_random import SeededRandom

__all__ = [
    "Action",
    "Budget",
    "Cell",
    "Illegal",
    "Level",
    "Puzzle",
    "SeededRandom",
    "State",
    "Status",
]
