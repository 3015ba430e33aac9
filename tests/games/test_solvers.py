"""An author's own solver."""

import random

import pytest
from sokoban import Sokoban

from flipgames.conformance.promises import check_game
from flipgames.engine.review import review
from flipgames.engine.search import DEFAULT_BUDGET
from flipgames.games.authored import authored
from tests.support.samples import after, open_run

SOKOBAN = authored(Sokoban)
ROUND = Sokoban.campaign[1].model_dump()


def with_solver(solve):
    return authored(type("Other", (Sokoban,), {"solve": solve}))


def test_the_example_is_as_short_as_breadth_first_search():
    rng, statuses = random.Random(3), set()
    for _ in range(60):
        signs = rng.sample("@$$..##" + " " * 18, 25)
        run = open_run(SOKOBAN, {"rows": ["".join(signs[at : at + 5]) for at in range(0, 25, 5)]})
        theirs, ours = SOKOBAN.solver.solve(run, 10**7), SOKOBAN.our_search(run, 10**7)
        assert (theirs.status, len(theirs.actions)) == (ours.status, len(ours.actions))
        statuses.add(theirs.status)
    assert statuses == {"found", "unsolvable"}
    assert SOKOBAN.solver.solve(open_run(SOKOBAN, ROUND), 40).status == "unknown"


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (["up"], "do not win"),
        (["up", "up"], "Move 2 of what solve gave"),
        (None, "solve must give"),
    ],
)
def test_a_wrong_answer_reaches_nobody(answer, cause):
    game = with_solver(lambda self, state, budget: answer)
    with pytest.raises((TypeError, ValueError), match=cause):
        game.solver.solve(open_run(game, ROUND), DEFAULT_BUDGET)


def test_a_review_follows_the_solver():
    runs = [open_run(SOKOBAN, ROUND)]
    for action in "left", "right", "up":
        runs.append(after(SOKOBAN, runs[-1], action))
    assert [one.distance for one in review(SOKOBAN, runs, DEFAULT_BUDGET)] == [6, 7, 6, 5]


class Roundabout(Sokoban):
    def solve(self, state, budget):
        way = super().solve(state, budget)
        can_dither = self.step(self.step(state, "down"), "up") == state and way != "impossible"
        return ["down", "up", *way] if can_dither and "down" in self.legal_actions(state) else way


@pytest.mark.parametrize(("kind", "is_right"), [(Sokoban, True), (Roundabout, False)])
def test_the_check_compares_it_with_our_search(kind, is_right):
    breaches = dict(check_game(authored(kind), DEFAULT_BUDGET))
    assert (breaches.pop("The solver agrees with our search") is None) == is_right
    assert [*filter(None, breaches.values())] == []
