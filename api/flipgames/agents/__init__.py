"""Help for bots that are language models."""

from flipgames.agents.replies import action_in
from flipgames.files.installed import game_named

__all__ = ["Unavailable", "read_reply"]


class Unavailable(Exception):
    """A bot raises this when what it needs is down. `eval` then stops, and does not score it."""


def read_reply(game_id: str, text: str) -> str | None:
    """The one action that a model's reply chooses, spelt as in a save.

    None if it names no move, only rules moves out, or leaves the choice open.
    """
    return action_in(game_named(game_id), text)
