"""The parts of answers, as plain JSON values."""

from collections.abc import Sequence
from datetime import UTC, datetime

from msgspec.json import decode

from flipgames.contract.answers import LevelStatus
from flipgames.contract.dicts import (
    GameSummaryDict,
    HintDict,
    LevelProgressDict,
    OutcomeDict,
    ProgressDict,
    RankedRecordDict,
    SessionDict,
)
from flipgames.contract.paths import game_path
from flipgames.engine.game import AnyGame, GameOutcome, Run
from flipgames.engine.levels import name_without_seed
from flipgames.engine.prompts import write_prompt
from flipgames.engine.runs import levels_cleared
from flipgames.engine.search import Solution
from flipgames.engine.tally import Tally


def summary(game: AnyGame, root: str) -> GameSummaryDict:
    return {"id": game.id, "title": game.title, "url": root + game_path(game)}


def session(game: AnyGame, session_id: str, run: Run, version: int) -> SessionDict:
    view = game.describe(run)
    return {
        "id": session_id,
        "game": game.id,
        "version": version,
        "state": view.state,
        "legal_actions": view.legal_actions,
        "status_text": view.status_text,
    }


def prompt(game: AnyGame, run: Run) -> str:
    return write_prompt(game.wording, game.describe(run).state, game.legal_actions(run))


def outcomes(game: AnyGame, names: Sequence[GameOutcome]) -> list[OutcomeDict]:
    items = {
        name: OutcomeDict(outcome=name, changed=changed) for name, changed in game.outcomes.items()
    }
    return [items[name] for name in names]


def progress(game: AnyGame, run: Run) -> ProgressDict:
    moves, cleared = game.moves_by_level(run), levels_cleared(run)
    levels: list[LevelProgressDict] = []
    for index, level in enumerate(decode(run.pack.source)):
        name = level.get("name")
        is_reached = index < run.level
        status: LevelStatus = "cleared" if index < cleared else "playing" if is_reached else "ahead"
        levels.append(
            {
                "name": name and name_without_seed(name) if game.has_secrets else name,
                "status": status,
                "moves": moves[index] if is_reached else 0,
                "par": game.par(run.pack.levels[index]),
            }
        )
    return {"levels": levels}


def record(tally: Tally) -> RankedRecordDict:
    return {
        "actions": tally.actions,
        "max_actions": tally.max_actions,
        "completed": tally.completed,
        "score": tally.score,
        "par_proven": all(tally.proven) if tally.proven else None,
        "levels": [
            {
                "cleared": cleared,
                "actions": actions,
                "par": par,
                "par_proven": is_proven,
                "cleared_at": timestamp(moment) if moment else None,
                "score": score,
            }
            for cleared, actions, par, is_proven, moment, score in tally.levels
        ],
        "levels_digest": tally.levels_digest,
        "started_at": timestamp(tally.started_at),
        "last_action_at": timestamp(tally.last_action_at) if tally.last_action_at else None,
    }


def timestamp(seconds: float) -> str:
    moment = datetime.fromtimestamp(seconds, UTC)
    return moment.isoformat(timespec="milliseconds").replace("+00:00", "Z")


def hint(game: AnyGame, solution: Solution) -> HintDict:
    return {
        "status": solution.status,
        "distance": len(solution.actions) if solution.status == "found" else None,
        "actions": list(map(game.publish_action, solution.actions)),
    }
