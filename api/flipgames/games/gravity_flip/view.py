"""A run and its steps in JSON and in words."""

from flipgames.engine.game import Json
from flipgames.games.gravity_flip.rules import ACTIONS, Run, side_entered

_GRAVITY = {"floor": "down", "ceiling": "up"}

_MESSAGES = {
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


def describe(run: Run) -> tuple[Json, list[str], str]:
    state = {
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
        "failures": [failure._asdict() for failure in run.failures],
    }
    return state, list(ACTIONS) if run.status == "playing" else [], status_text(run)


def status_text(run: Run) -> str:
    opening = "Level" if run.status == "playing" else f"{run.status.title()} on level"
    return (
        f"{opening} {run.level} of {len(run.pack.levels)}, "
        f"column {run.column} of {len(run.corridor.obstacles) + 1}, "
        f"on the {run.side}, gravity {_GRAVITY[run.side]}, score {run.score}."
    )


def narrate(before: Run, action: str | None, after: Run, outcome: str) -> tuple[str, Json | None]:
    if action is None or after is before:
        return _MESSAGES[outcome].format(status=before.status), None
    effect = {
        "action": action,
        "level": before.level,
        "column": before.column + 1,
        "side": side_entered(before, action),
    }
    return _MESSAGES[outcome].format_map(effect), effect
