"""Answers as plain JSON values.

Building the contract's models for each answer would cost more than the move does, so these are
dicts, and the tests hold them to the models.
"""

from collections.abc import Sequence

from orjson import dumps

from flipgames.contract.problems import problem_of
from flipgames.engine.game import AnyGame, Json, Run
from flipgames.engine.search import Solution
from flipgames.errors.refusal import Refusal


def game_path(game: AnyGame) -> str:
    return f"/v1/games/{game.id}"


def summary(game: AnyGame, root: str) -> Json:
    return {"id": game.id, "title": game.title, "url": root + game_path(game)}


def session(game: AnyGame, session_id: str, run: Run, version: int) -> Json:
    state, legal_actions, status_text = game.describe(run)
    return {
        "id": session_id,
        "game": game.id,
        "version": version,
        "state": state,
        "legal_actions": legal_actions,
        "status_text": status_text,
    }


def outcomes(game: AnyGame, names: Sequence[str]) -> list[Json]:
    items = {name: {"outcome": name, "changed": changed} for name, changed in game.outcomes.items()}
    return [items[name] for name in names]


def hint(game: AnyGame, solution: Solution) -> Json:
    return {
        "status": solution.status,
        "distance": len(solution.actions) if solution.status == "found" else None,
        "actions": list(map(game.publish_action, solution.actions)),
    }


def level_check(level: object, solution: Solution) -> Json:
    found = solution.status == "found"
    return {
        "status": "solvable" if found else solution.status,
        "par": len(solution.actions) if found else None,
        "stated_par": getattr(level, "par", None),
    }


def tagged(kind: str, answer: bytes, request_id: str | int | None = None) -> bytes:
    """A serialized answer with `type` put in front, and `request_id` if there is one."""
    tag = b"" if request_id is None else b'"request_id":%b,' % dumps(request_id)
    return b'{"type":"%b",%b%b' % (kind.encode(), tag, answer[1:])


def tagged_problem(refusal: Refusal, request_id: str | int | None = None) -> bytes:
    problem = problem_of(refusal)
    del problem["type"]  # Here that field tells a problem from a result.
    return tagged("problem", dumps(problem), request_id)


HEARTBEAT = '{"type":"heartbeat"}'


def end(reason: str | None) -> str:
    return dumps({"type": "end", "reason": reason}).decode()
