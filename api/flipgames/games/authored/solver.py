"""An author's own solver. Nobody sees its answer before that has been replayed."""

from flipgames.engine.actions import Illegal
from flipgames.engine.authors_code import Endless
from flipgames.engine.game import CLEARED
from flipgames.engine.puzzle import State
from flipgames.engine.search import UNKNOWN, Budget, Guidance, Solution
from flipgames.games.authored.actions import COMMANDS, NEXT_LEVEL
from flipgames.games.authored.rules import Rules, Run
from flipgames.games.authored.search import COST_OF_A_STEP


def solve(rules: Rules, start: State, budget: int) -> Solution:
    if (status := rules.puzzle.status(start)) != "playing":
        return Solution("found" if status == "won" else "unsolvable")
    steps = Budget(budget // COST_OF_A_STEP)
    try:
        answer = rules.puzzle.solve(start, steps)
    except Endless:
        return Solution("unknown", spent=budget)
    spent = steps.spent * COST_OF_A_STEP
    if answer == "gave up":
        return Solution("unknown", spent=spent)
    if answer == "impossible":
        return Solution("unsolvable", spent=spent)
    if answer is None or isinstance(answer, str):
        raise TypeError('solve must give a list of actions, "impossible" or "gave up"')
    actions = tuple(rules.actions.read(one) or "" for one in answer)
    _positions_along(rules, start, actions)
    return Solution("found", actions, spent)


def _positions_along(rules: Rules, state: State, actions: tuple[str, ...]) -> list[State]:
    """The position before each action. It raises unless the actions can be played, and win."""
    positions = []
    for number, action in enumerate(actions, start=1):
        positions.append(state)
        try:
            is_move = action and action not in COMMANDS and rules.puzzle.status(state) == "playing"
            if not (is_move and rules.allows(state, action)):
                raise Illegal
            state = rules.step(state, action)
        except Illegal:
            raise ValueError(f"Move {number} of what solve gave cannot be played") from None
    if rules.puzzle.status(state) != "won":
        raise ValueError("The moves that solve gave do not win")
    return positions


class Guide:
    """One solution serves every position along it, so only a move that leaves it costs another."""

    def __init__(self, rules: Rules, budget: Budget) -> None:
        self._rules, self._budget = rules, budget
        self._known: dict[State, Guidance] = {}

    def __call__(self, run: Run) -> Guidance:
        if run.status in CLEARED:
            return Guidance(0, (NEXT_LEVEL,) * (run.status == "solved"))
        if run.state not in self._known and self._budget.left:
            found = solve(self._rules, run.state, self._budget.left)
            self._budget.spend(max(found.spent, COST_OF_A_STEP))
            self._known[run.state] = UNKNOWN
            way = found.actions
            positions = _positions_along(self._rules, run.state, way) if way else ()
            for at, state in enumerate(positions):
                self._known[state] = Guidance(len(way) - at, (way[at],))
        return self._known.get(run.state, UNKNOWN)
