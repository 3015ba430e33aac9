"""Help for bots that are language models."""

from collections.abc import Mapping, Sequence
from typing import Any

from flipgames.agents.replies import action_in, plan_in
from flipgames.engine.game import CLEARED
from flipgames.engine.levels import make_pack
from flipgames.engine.tally import par_score
from flipgames.files.installed import game_named

__all__ = ["Unavailable", "read_plan", "read_reply", "reward"]

_Reply = str | Sequence[Mapping[str, Any]] | None


class Unavailable(Exception):
    """A bot raises this when what it needs is down. `eval` then stops, and does not score it."""


def read_reply(game_id: str, text: str) -> str | None:
    """The one action that a model's reply chooses, spelt as in a save.

    Outside the reasoning, its last labelled answer counts. None if that is not one action.
    """
    return action_in(game_named(game_id), text)


def read_plan(game: str, reply: _Reply) -> list[str] | None:
    """The actions of a reply's last labelled plan, or None if that cannot be read.

    A reply is text, or chat messages, of which the assistant's last counts.
    """
    return plan_in(game_named(game), _text_of(reply))


def reward(task: Mapping[str, Any], reply: _Reply) -> float:
    """Par over moves if the reply's plan clears the task's level, and otherwise 0.

    A task is a row from `flipgames tasks`.
    """
    game = game_named(task["game"])
    # A table of tasks gives a null for each field that only some of its levels have.
    fields = {name: value for name, value in task["level"].items() if value is not None}
    fields.pop("name", None)  # It has no part in the rules, and a table may have made it a date.
    run = game.start(make_pack(game, [game.models.level.model_validate(fields)]))
    moves = 0
    for action in plan_in(game, _text_of(reply)) or ():
        before, (run, _) = run, game.reduce(run, action)
        moves += (before.status, run.status) != ("solved", "completed")  # Leaving is no move.
    return par_score(int(task["par"]), moves) if moves and run.status in CLEARED else 0.0


def _text_of(reply: object) -> str:
    if isinstance(reply, str):
        return reply
    messages = reply if isinstance(reply, Sequence) else ()
    own = [
        one
        for one in messages
        if isinstance(one, Mapping) and one.get("role", "assistant") == "assistant"
    ]
    match own and own[-1].get("content"):
        case str(text):
            return text
        case [*parts]:
            return "".join(map(_text_of_part, parts))
    return ""


def _text_of_part(part: object) -> str:
    match part:
        case {"type": "text" | "output_text", "text": str(text)}:
            return text
    return ""
