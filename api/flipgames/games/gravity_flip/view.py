"""A run and its steps in JSON and in words."""

from itertools import pairwise

from flipgames.engine.game import View
from flipgames.games.gravity_flip.dicts import EffectDict, StateDict
from flipgames.games.gravity_flip.models import Gravity, Side
from flipgames.games.gravity_flip.rules import (
    ACTIONS,
    ADVANCE,
    FLIP_ADVANCE,
    Outcome,
    Run,
    legal_actions,
    side_entered,
)

_GRAVITY: dict[Side, Gravity] = {"floor": "down", "ceiling": "up"}

_MESSAGES: dict[Outcome, str] = {
    "advanced": "The runner entered column {column} on the {side}.",
    "level_cleared": "Level {level} cleared; the next level is open.",
    "completed": "The last level is cleared.",
    "collided": "The {side} of column {column} is blocked; a different collision in this level "
    "will deadlock the run.",
    "deadlocked": "The {side} of column {column} is blocked, and this second collision deadlocks "
    "the run.",
    "collided_again": "That collision is already recorded, so nothing changed.",
    "unknown_action": "Unknown action; the actions are advance and flip-advance.",
    "frozen": "The run is {status}, so only a restart or a load changes it.",
}


def describe(run: Run) -> View:
    state: StateDict = {
        "status": run.status,
        "level": run.level,
        "level_count": len(run.pack.levels),
        "name": run.corridor.name,
        "column": run.column,
        "column_count": len(run.corridor.obstacles) + 1,
        "side": run.side,
        "gravity": _GRAVITY[run.side],
        "score": run.score,
        "corridor": [None, *run.corridor.obstacles],
        "path": run.path,
        "failures": [
            {"level": one.level, "column": one.column, "action": one.action} for one in run.failures
        ],
    }
    return View(state, legal_actions(run), status_text(run))


def status_text(run: Run) -> str:
    opening = "Level" if run.status == "playing" else f"{run.status.title()} on level"
    return (
        f"{opening} {run.level} of {len(run.pack.levels)}, "
        f"column {run.column} of {len(run.corridor.obstacles) + 1}, "
        f"on the {run.side}, gravity {_GRAVITY[run.side]}, score {run.score}."
    )


def moves_by_level(run: Run) -> list[int]:
    """A cleared level took an action for each obstacle, and one more if it had a collision."""
    actions, moves, entered = list(run.history), [], 0
    for corridor in run.pack.levels[: run.level - 1]:
        path = corridor.path_to(len(corridor.obstacles) + 1)
        clean = [ADVANCE if here == there else FLIP_ADVANCE for here, there in pairwise(path)]
        had_collision = actions[entered : entered + len(clean)] != clean
        moves.append(len(clean) + had_collision)
        entered += moves[-1]
    return [*moves, len(actions) - entered]


def narrate(
    before: Run, action: str | None, after: Run, outcome: Outcome
) -> tuple[str, EffectDict | None]:
    if action not in ACTIONS or after is before:
        return _MESSAGES[outcome].format(status=before.status), None
    effect: EffectDict = {
        "action": action,
        "level": before.level,
        "column": before.column + 1,
        "side": side_entered(before, action),
    }
    return _MESSAGES[outcome].format_map(effect), effect
