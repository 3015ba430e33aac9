"""Checking levels for their designer."""

from collections.abc import Sequence

from flipgames.contract.dicts import AnalysisDict, LevelCheckDict
from flipgames.engine.game import AnyGame, Level
from flipgames.engine.levels import make_pack, solve_levels
from flipgames.engine.search import Analysis, Budget


def check_levels(
    game: AnyGame, levels: Sequence[Level], budget: int, with_analysis: bool
) -> list[LevelCheckDict]:
    """The analyses share what solving has left of the budget."""
    solutions = solve_levels(game, levels, budget)
    budget -= sum(solution.spent for solution in solutions)
    checks = []
    for index, (level, solution) in enumerate(zip(levels, solutions, strict=True)):
        check: LevelCheckDict = {
            "status": "solvable" if solution.status == "found" else solution.status,
            "par": len(solution.actions) if solution.status == "found" else None,
            "stated_par": game.stated_par(level),
        }
        if with_analysis:
            share = Budget(budget // (len(levels) - index))
            check["analysis"] = _shown(game.analyse(game.start(make_pack(game, [level])), share))
            budget -= share.spent
        checks.append(check)
    return checks


def _shown(found: Analysis) -> AnalysisDict:
    return {
        "positions": found.positions,
        "solutions": found.solutions,
        "farthest": found.farthest and {"distance": found.farthest[0], "goal": found.farthest[1]},
        "stuck": found.stuck,
        "nearest": found.nearest,
    }
