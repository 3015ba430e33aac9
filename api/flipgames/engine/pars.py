"""Finding out a level's par, so that no score rests on its author's word.

A search proves the par. For a level that is beyond the search, a `solution` that wins when it is
replayed gives a par that is not proven. After `with_par`, a level has a solution only in that case.
"""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from flipgames.engine.game import CLEARED, AnyGame, Level
from flipgames.engine.levels import make_pack, solve_levels
from flipgames.engine.search import Solution
from flipgames.engine.stated import stated_par, stated_solution, without_solution
from flipgames.errors.refusal import Fault, Refusal

CheckStatus = Literal["solvable", "unsolvable", "unknown"]


class Finding(NamedTuple):
    """What is known of a level, whatever par it states."""

    status: CheckStatus
    par: int | None = None
    is_proven: bool = False
    flaw: str | None = None
    """What is wrong with the solution that the level states."""


def needs_par(game: AnyGame) -> bool:
    """Nothing needs proof if the game has its own score, or if a level's form gives its par."""
    return not game.scorer and "par" in game.models.level.model_fields


def is_proven(game: AnyGame, level: Level) -> bool:
    """For a level that came from `with_par`, a generator or a suite."""
    return not stated_solution(level)


def trusted(game: AnyGame, level: Level) -> Finding:
    """For a level from a generator or a suite, whose par was found as it was made."""
    par = game.par(game.build_level(level))
    return Finding("solvable", par, is_proven(game, level)) if par else Finding("unknown")


def find_pars(game: AnyGame, levels: Sequence[Level], budget: int) -> list[Finding]:
    """The levels share the budget."""
    searches = solve_levels(game, levels, budget)
    return [finding_of(game, *both) for both in zip(levels, searches, strict=True)]


def finding_of(game: AnyGame, level: Level, search: Solution) -> Finding:
    given = stated_solution(level)
    flaw = _flaw_in(game, level, given) if given else None
    if search.status == "found":
        return Finding("solvable", len(search.actions), True, flaw)
    if given and not flaw:
        return Finding("solvable", len(given))
    return Finding(search.status, flaw=flaw)


def _flaw_in(game: AnyGame, level: Level, solution: Sequence[str]) -> str | None:
    run = game.start(make_pack(game, [level]))
    for number, action in enumerate(solution, start=1):
        if run.status in CLEARED:
            return f"the level is already won after move {number - 1}"
        before, (run, outcome) = run, game.reduce(run, game.read_action(action))
        if run is before:
            return f"move {number} changes nothing ({outcome})"
    return None if run.status in CLEARED else "the level is not won after its last move"


def with_par(game: AnyGame, level: Level, finding: Finding, index: int) -> Level:
    """The level, ready to be scored, or else a refusal that names it by its `index`."""
    if not needs_par(game):
        return level
    refuse_flaw(level, finding, index)
    if finding.status == "unsolvable":
        raise _refusal(level, index, "cannot be solved, so it cannot be scored")
    if finding.status == "unknown" and not game.solver:
        advice = "Give the game a score" + ("" if game.has_chance else ", or the level a solution")
        raise _refusal(level, index, f"has no par, since {game.title} has no solver. {advice}")
    if finding.status == "unknown":
        raise _refusal(
            level,
            index,
            "is beyond the search, so its par is not known. Give it a solution: write one, or "
            "run flipgames levels check --write, with a larger --budget if that needs it",
        )
    if (stated := stated_par(level)) not in (None, finding.par):
        truth = "its true par is" if finding.is_proven else "its solution gives a par of"
        cause = f"states a par of {stated}, but {truth} {finding.par}. Correct it or leave it out"
        raise _refusal(level, index, cause, "par")
    level = without_solution(level) if finding.is_proven else level
    return level.model_copy(update={"par": finding.par})


def refuse_flaw(level: Level, finding: Finding, index: int) -> None:
    if finding.flaw:
        raise _refusal(level, index, f"has a wrong solution: {finding.flaw}", "solution")


def _refusal(level: Level, index: int, cause: str, *field: str) -> Refusal:
    name = f" ({level.name})" if level.name else ""
    detail = f"Level {index + 1}{name} {cause}."
    return Refusal("invalid_level", detail, [Fault(("levels", index, *field), detail)])
