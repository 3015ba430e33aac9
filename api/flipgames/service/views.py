"""The parts of answers, as plain JSON values."""

from collections.abc import Sequence

from flipgames.contract.dicts import (
    GameSummaryDict,
    HintDict,
    LevelCheckDict,
    OutcomeDict,
    SessionDict,
)
from flipgames.engine.game import AnyGame, GameOutcome, Level, Run
from flipgames.engine.search import Solution


def game_path(game: AnyGame) -> str:
    return f"/v1/games/{game.id}"


def summary(game: AnyGame, root: str) -> GameSummaryDict:
    return {"id": game.id, "title": game.title, "url": root + game_path(game)}


def session(game: AnyGame, session_id: str, run: Run, version: int) -> SessionDict:
    state, legal_actions, status_text = game.describe(run)
    return {
        "id": session_id,
        "game": game.id,
        "version": version,
        "state": state,
        "legal_actions": legal_actions,
        "status_text": status_text,
    }


def outcomes(game: AnyGame, names: Sequence[GameOutcome]) -> list[OutcomeDict]:
    items = {
        name: OutcomeDict(outcome=name, changed=changed) for name, changed in game.outcomes.items()
    }
    return [items[name] for name in names]


def hint(game: AnyGame, solution: Solution) -> HintDict:
    return {
        "status": solution.status,
        "distance": len(solution.actions) if solution.status == "found" else None,
        "actions": list(map(game.publish_action, solution.actions)),
    }


def level_check(game: AnyGame, level: Level, solution: Solution) -> LevelCheckDict:
    return {
        "status": "solvable" if solution.status == "found" else solution.status,
        "par": len(solution.actions) if solution.status == "found" else None,
        "stated_par": game.stated_par(level),
    }
