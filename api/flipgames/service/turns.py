"""What each kind of request does to a run. All of it is pure."""

from collections.abc import Sequence
from typing import NamedTuple

from flipgames.engine.game import AnyGame, Json, Run
from flipgames.engine.runs import RESTART, play
from flipgames.service import views


class Turn(NamedTuple):
    run: Run
    lines: Sequence[str] | None
    """The changes that were made; None if the run was replaced."""
    outcomes: Sequence[str]
    answer: Json
    """All of the answer but its `session`."""


def act(value: object, game: AnyGame, run: Run) -> Turn:
    action = game.read_action(value)
    after, outcome = game.reduce(run, action)
    message, effect = game.narrate(run, action, after, outcome)
    changed = after is not run
    answer = {"outcome": outcome, "changed": changed, "message": message, "effect": effect}
    return Turn(after, (action,) if action and changed else (), (outcome,), answer)


def batch(values: Sequence[object], game: AnyGame, run: Run) -> Turn:
    after, outcomes, changes = play(game, run, values)
    return Turn(after, changes, outcomes, {"outcomes": views.outcomes(game, outcomes)})


def restart(game: AnyGame, run: Run) -> Turn:
    return _reset(game.restart(run), (RESTART,), "restarted", "Restarted.")


def load(saved: Run, game: AnyGame, run: Run) -> Turn:
    return _reset(saved, None, "loaded", "The save is loaded.")


def _reset(run: Run, lines: Sequence[str] | None, outcome: str, message: str) -> Turn:
    answer = {"outcome": outcome, "changed": True, "message": message, "effect": None}
    return Turn(run, lines, (outcome,), answer)
