"""Checking levels for their designer."""

from collections.abc import Sequence
from typing import NamedTuple

from flipgames.contract.dicts import AnalysisDict, LevelCheckDict
from flipgames.engine.game import AnyGame, Level
from flipgames.engine.levels import make_pack, solve_levels
from flipgames.engine.needs import solver_of
from flipgames.engine.pars import Finding, finding_of
from flipgames.engine.search import Analysis, Budget
from flipgames.engine.stated import stated_par


class Check(NamedTuple):
    finding: Finding
    shortest: tuple[str, ...]
    """Empty if the search found no way."""
    analysis: AnalysisDict | None


def check_levels(
    game: AnyGame, levels: Sequence[Level], budget: int, with_analysis: bool
) -> list[Check]:
    """The analyses share what solving has left of the budget."""
    solutions = solve_levels(game, levels, budget)
    budget -= sum(solution.spent for solution in solutions)
    checks = []
    for index, (level, solution) in enumerate(zip(levels, solutions, strict=True)):
        analysis = None
        if with_analysis:
            share = Budget(budget // (len(levels) - index))
            analysis = _shown(solver_of(game).analyse(game.start(make_pack(game, [level])), share))
            budget -= share.spent
        checks.append(Check(finding_of(game, level, solution), solution.actions, analysis))
    return checks


def show_check(game: AnyGame, level: Level, check: Check) -> LevelCheckDict:
    shown: LevelCheckDict = {
        "status": check.finding.status,
        "par": check.finding.par,
        "par_proven": check.finding.is_proven,
        "stated_par": stated_par(level),
    }
    if check.analysis:
        shown["analysis"] = check.analysis
    return shown


def _shown(found: Analysis) -> AnalysisDict:
    return {
        "positions": found.positions,
        "solutions": found.solutions,
        "farthest": found.farthest and {"distance": found.farthest[0], "goal": found.farthest[1]},
        "stuck": found.stuck,
        "nearest": found.nearest,
    }
