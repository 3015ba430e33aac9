import random

import pytest

from flipgames.engine.levels import solve_levels
from tests.support.samples import GAP, MIRROR, UNSOLVABLE, WORST, after, open_run, random_room
from tools.transcripts import gap_oracle as oracle


def test_the_solver_agrees_with_plain_breadth_first_search():
    rng, found = random.Random(7), 0
    for _ in range(150):
        level = random_room(rng, rng.randint(3, 5), rng.randint(2, 4), rng.randint(1, 3))
        run = open_run(GAP, level)
        solution, expected = (
            GAP.solver.solve(run, 10**6),
            oracle.shortest(level["start"], level["goal"]),
        )
        if expected is None:
            assert (solution.status, solution.actions) == ("unsolvable", ())
        else:
            found += 1
            assert (solution.status, len(solution.actions)) == ("found", len(expected))
            assert after(GAP, run, *solution.actions).status == "solved"
    assert 30 < found < 120


@pytest.mark.parametrize("budget", [100, 5000])
def test_levels_share_one_budget_and_a_huge_one_starves_no_other(budget):
    levels = [GAP.models.level(**level) for level in (WORST, MIRROR, UNSOLVABLE, WORST)]
    solutions = solve_levels(GAP, levels, budget)
    assert [one.status for one in solutions] == ["unknown", "found", "unsolvable", "unknown"]
    # Each first had a sixteenth; the first then took all that was left.
    share, easy = budget // 16, solutions[1].spent + solutions[2].spent
    assert (solutions[0].spent, solutions[3].spent) == (budget - 2 * share - easy, 0)


def test_one_level_gets_the_whole_budget():
    assert solve_levels(GAP, [GAP.models.level(**WORST)], 999)[0].spent == 999


def test_even_one_of_two_levels_is_not_starved():
    levels = [GAP.models.level(**level) for level in (WORST, MIRROR)]
    assert [one.status for one in solve_levels(GAP, levels, 100)] == ["unknown", "found"]
