"""Playing many actions in a row."""

from collections.abc import Iterable

from flipgames.engine.game import CLEARED, AnyGame, GameOutcome, Run

RESTART = "!restart"
"""Stands for a restart in a list of changes. No game may read it as an action."""


def play(
    game: AnyGame, run: Run, values: Iterable[object]
) -> tuple[Run, list[GameOutcome], list[str]]:
    """The run after clients' `values`, the outcome of each, and the changes that they made."""
    outcomes, changes, reduce = [], [], game.reduce
    for action in map(game.read_action, values):
        after, outcome = reduce(run, action)
        outcomes.append(outcome)
        if action is not None and after is not run:
            changes.append(action)
            run = after
    return run, outcomes, changes


def repeat_changes(game: AnyGame, run: Run, changes: Iterable[str]) -> Run:
    """The run after changes that were made once before."""
    for change in changes:
        if change == RESTART:
            run = game.restart(run)
        else:
            run, _ = game.reduce(run, game.read_action(change))
    return run


def levels_cleared(run: Run) -> int:
    return run.level if run.status in CLEARED else run.level - 1
