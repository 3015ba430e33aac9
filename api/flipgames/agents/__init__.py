"""Help for bots that are language models."""

from collections.abc import Mapping, Sequence
from typing import Any

from flipgames.agents.plans import plan_in
from flipgames.agents.replies import action_in
from flipgames.engine.game import CLEARED
from flipgames.engine.levels import make_pack
from flipgames.files.installed import game_named

__all__ = ["Unavailable", "read_reply", "reward"]


class Unavailable(Exception):
    """A bot raises this when what it needs is down. `eval` then stops, and does not score it."""


def read_reply(game_id: str, text: str) -> str | None:
    """The one action that a model's reply chooses, spelt as in a save.

    None if it names no move, only rules moves out, or leaves the choice open.
    """
    return action_in(game_named(game_id), text)


def reward(task: Mapping[str, Any], reply: str | Sequence[Mapping[str, Any]] | None) -> float:
    """Par over moves if the reply's plan clears the task's level, and otherwise 0.

    A task is a row from `flipgames tasks`. A reply is text, or chat messages, of which the last
    counts.
    """
    game = game_named(task["game"])
    # A table of tasks gives a null for each field that only some of its levels have.
    fields = {name: value for name, value in task["level"].items() if value is not None}
    run = game.start(make_pack(game, [game.models.level.model_validate(fields)]))
    moves = 0
    for action in plan_in(game, _text_of(reply)) or ():
        before, (run, _) = run, game.reduce(run, action)
        moves += (before.status, run.status) != ("solved", "completed")  # Leaving is no move.
    return min(1.0, int(task["par"]) / moves) if moves and run.status in CLEARED else 0.0


def _text_of(reply: object) -> str:
    match reply:
        case str(text) | [*_, {"content": str(text)}]:
            return text
    return ""
