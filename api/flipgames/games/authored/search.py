"""Searching a game whose moves may have no inverse, and whose goal may be many positions."""

from flipgames.engine.actions import Illegal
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
from flipgames.engine.sizes import size_of
from flipgames.games.authored.actions import NEXT_LEVEL
from flipgames.games.authored.rules import Rules, Run

# A step in plain Python takes about as long as this many states of the built-in search, so a
# budget buys about the same time in every game.
COST_OF_A_STEP = 20
MAX_SEARCH_BYTES = 256 * 1024 * 1024
# A position that adds this much takes about as long to make as a whole ordinary step does.
_BYTES_OF_A_STEP = 4096
_MEASURED_EVERY = 64
_BOOKKEEPING_BYTES = 200


class _Steps:
    """Takes a search's steps, and counts their work and the memory of what they find."""

    def __init__(self, rules: Rules, budget: Budget) -> None:
        self._step, self._budget = rules.step, budget
        self._found = self._size = self._bytes = 0

    def take(self, state: State, action: str) -> State | None:
        """None once the budget or the memory has run out."""
        self._budget.spend(COST_OF_A_STEP * max(1, self._size // _BYTES_OF_A_STEP))
        if not self._budget or self._bytes > MAX_SEARCH_BYTES:
            return None
        try:
            return self._step(state, action)
        except Illegal:
            return state  # A way through a move that changes nothing is never a shortest one.

    def keep(self, reached: State, before: State) -> None:
        if self._found % _MEASURED_EVERY == 0:
            self._size = size_of(reached, before)
        self._found += 1
        self._bytes += self._size + _BOOKKEEPING_BYTES


def solve(rules: Rules, start: State, budget: int) -> Solution:
    """Breadth first from the start alone, so the first win that it meets is a nearest one."""
    puzzle, steps = rules.puzzle, _Steps(rules, work := Budget(budget))
    if (status := puzzle.status(start)) != "playing":
        return Solution("found" if status == "won" else "unsolvable")
    routes: dict[State, tuple[str, State] | None] = {start: None}
    queue = [start]
    for state in queue:
        for action in rules.moves_in(state):
            try:
                reached, route = steps.take(state, action), (action, state)
            except Exception as error:
                rules.note_on(error, "a search", [*way_back(routes, state)[::-1], action])
                raise
            if reached is None:
                return Solution("unknown", spent=work.spent)
            if routes.setdefault(reached, route) is not route:
                continue
            steps.keep(reached, state)
            if (status := puzzle.status(reached)) == "won":
                return Solution("found", way_back(routes, reached)[::-1], work.spent)
            if status == "playing":
                queue.append(reached)
    return Solution("unsolvable", spent=work.spent)


class Graph:
    """All that can be reached from a level's start. If the budget runs out, nothing is known."""

    def __init__(self, rules: Rules, start: State, budget: Budget) -> None:
        puzzle, steps, queue = rules.puzzle, _Steps(rules, budget), [start]
        self.moves: dict[State, list[tuple[str, State]]] = {start: []}
        self.distances: dict[State, int] = {}
        """Of the positions from which the level can be won, nearest to a win first."""
        # Each position is kept once, however many moves lead to it.
        sources: dict[State, tuple[State, list[State]]] = {start: (start, [])}
        for state in queue:
            for action in rules.moves_in(state) if puzzle.status(state) == "playing" else ():
                if (reached := steps.take(state, action)) is None:
                    self.moves = {}
                    return
                reached, earlier = sources.setdefault(reached, (reached, []))
                if reached not in self.moves:
                    steps.keep(reached, state)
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
