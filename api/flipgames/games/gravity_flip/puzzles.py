"""Solving corridors, and making new ones."""

from collections.abc import Callable, Mapping

from flipgames.engine.game import Difficulty
from flipgames.engine.search import UNKNOWN, Analysis, Budget, Guidance, Solution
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
        actions.append(_guidance(run).best[0])
        run = reduce(run, actions[-1])[0]
    return Solution("found", tuple(actions))


def guide(run: Run, budget: Budget) -> Callable[[Run], Guidance]:
    return _guidance


def _guidance(run: Run) -> Guidance:
    if run.status == "deadlocked":
        return UNKNOWN
    place = run.level, run.column
    ahead = ((action, reduce(run, action)[0]) for action in ACTIONS)
    safe = tuple(action for action, after in ahead if (after.level, after.column) != place)
    return Guidance(len(run.corridor.obstacles) + 1 - run.column, safe)


def analyse(start: Run, budget: Budget) -> Analysis:
    """A runner can stand on one side of each column, and gets there in one way."""
    return Analysis(positions=len(start.corridor.obstacles) + 1, solutions=1)


def generate(rng: SeededRandom, difficulty: Difficulty) -> GravityFlipLevel:
    """Seeds are a promise: any change to the random draws needs a new generator version."""
    return GravityFlipLevel(obstacles=[rng.pick(_SIDES) for _ in range(_OBSTACLES[difficulty])])


def generate_to(
    rng: SeededRandom, difficulty: Difficulty, figures: Mapping[str, int], budget: Budget
) -> GravityFlipLevel:
    count = figures.get("obstacles", _OBSTACLES[difficulty])
    return GravityFlipLevel(obstacles=[rng.pick(_SIDES) for _ in range(count)])
