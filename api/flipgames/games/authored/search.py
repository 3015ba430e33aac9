"""Searching a game whose moves may have no inverse, and whose goal may be many positions."""

from itertools import count

from flipgames.engine.puzzle import State
from flipgames.engine.search import Solution, way_back
from flipgames.games.authored.rules import Rules

# A step in plain Python takes about as long as this many states of the built-in search, so a
# budget buys about the same time in every game.
COST_OF_A_STEP = 20


def solve(rules: Rules, start: State, budget: int) -> Solution:
    """Breadth first from the start alone, so the first win that it meets is a nearest one."""
    puzzle, costs, spent = rules.puzzle, count(COST_OF_A_STEP, COST_OF_A_STEP), 0
    if (status := puzzle.status(start)) != "playing":
        return Solution("found" if status == "won" else "unsolvable")
    routes: dict[State, tuple[str, State] | None] = {start: None}
    queue = [start]
    for state in queue:
        for action in rules.moves_in(state):
            if (spent := next(costs)) > budget:
                return Solution("unknown", spent=budget)
            reached, route = puzzle.step(state, action), (action, state)
            if routes.setdefault(reached, route) is not route:
                continue
            if (status := puzzle.status(reached)) == "won":
                return Solution("found", way_back(routes, reached)[::-1], spent)
            if status == "playing":
                queue.append(reached)
    return Solution("unsolvable", spent=spent)
