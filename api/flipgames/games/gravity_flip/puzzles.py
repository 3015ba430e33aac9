"""Solving corridors, and making new ones."""

from collections.abc import Mapping

from flipgames.engine.game import Difficulty
from flipgames.engine.search import Budget, Solution
from flipgames.engine.seeded_random import SeededRandom
from flipgames.games.gravity_flip.models import GravityFlipLevel, Side
from flipgames.games.gravity_flip.rules import ACTIONS, Run, reduce

_SIDES: tuple[Side, ...] = ("floor", "ceiling")
_OBSTACLES: dict[Difficulty, int] = {"easy": 6, "medium": 12, "hard": 24, "expert": 48}


def solve(run: Run, budget: int) -> Solution:
    """Exactly one action is safe in each column, so there is no search and no use for a budget."""
    if run.status == "deadlocked":
        return Solution("unsolvable")
    actions = []
    for _ in run.corridor.obstacles[run.column - 1 :]:
        for action in ACTIONS:
            after, _outcome = reduce(run, action)
            if (after.level, after.column) != (run.level, run.column):
                actions.append(action)
                run = after
                break
    return Solution("found", tuple(actions))


def generate(rng: SeededRandom, difficulty: Difficulty) -> GravityFlipLevel:
    """Seeds are a promise: any change to the random draws needs a new generator version."""
    return GravityFlipLevel(obstacles=[rng.pick(_SIDES) for _ in range(_OBSTACLES[difficulty])])


def generate_to(
    rng: SeededRandom, difficulty: Difficulty, figures: Mapping[str, int], budget: Budget
) -> GravityFlipLevel:
    count = figures.get("obstacles", _OBSTACLES[difficulty])
    return GravityFlipLevel(obstacles=[rng.pick(_SIDES) for _ in range(count)])
