"""Searching a game whose moves may have no inverse, and whose goal may be many positions."""

from itertools import count

from flipgames.engine.game import CLEARED
from flipgames.engine.puzzle import State
from flipgames.engine.search import (
    MAX_COUNT,
    UNKNOWN,
    Analysis,
    Budget,
    Guidance,
    Solution,
    way_back,
)
from flipgames.games.authored.rules import NEXT_LEVEL, Rules, Run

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


class Graph:
    """All that can be reached from a level's start. If the budget runs out, nothing is known."""

    def __init__(self, rules: Rules, start: State, budget: Budget) -> None:
        puzzle, queue = rules.puzzle, [start]
        self.moves: dict[State, list[tuple[str, State]]] = {start: []}
        self.distances: dict[State, int] = {}
        """Of the positions from which the level can be won, nearest to a win first."""
        # Each position is kept once, however many moves lead to it.
        sources: dict[State, tuple[State, list[State]]] = {start: (start, [])}
        for state in queue:
            for action in rules.moves_in(state) if puzzle.status(state) == "playing" else ():
                budget.spend(COST_OF_A_STEP)
                if not budget:
                    self.moves = {}
                    return
                reached = puzzle.step(state, action)
                reached, earlier = sources.setdefault(reached, (reached, []))
                if reached not in self.moves:
                    self.moves[reached] = []
                    queue.append(reached)
                self.moves[state].append((action, reached))
                earlier.append(state)
        self.distances = {state: 0 for state in queue if puzzle.status(state) == "won"}
        for state in (nearest := [*self.distances]):
            for source in sources[state][1]:
                if source not in self.distances:
                    self.distances[source] = self.distances[state] + 1
                    nearest.append(source)

    def shortest_moves(self, state: State) -> list[tuple[str, State]]:
        nearer = self.distances[state] - 1
        return [move for move in self.moves[state] if self.distances.get(move[1]) == nearer]

    def analysis(self, start: State) -> Analysis:
        ways: dict[State, int] = {}
        for state, distance in self.distances.items():
            ways[state] = sum(ways[to] for _, to in self.shortest_moves(state)) if distance else 1
        solutions = ways.get(start, 0) if ways.get(start, 0) <= MAX_COUNT else None
        return Analysis(len(self.moves), solutions) if self.moves else Analysis()

    def guidance(self, run: Run) -> Guidance:
        if run.status in CLEARED:
            return Guidance(0, (NEXT_LEVEL,) * (run.status == "solved"))
        if run.state not in self.distances:
            return UNKNOWN
        best = tuple(action for action, _ in self.shortest_moves(run.state))
        return Guidance(self.distances[run.state], best)
