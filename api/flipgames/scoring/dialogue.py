"""The questions and answers of one episode, for `eval` and Inspect alike.

All of an episode's state follows from its answers so far. So one that was interrupted goes on from
its last answer. To start it again would raise the score: failing episodes are the long ones, and so
they would get most of the second chances.
"""

from collections.abc import Callable, Iterable

from msgspec.json import encode
from pydantic import BaseModel

from flipgames.agents.replies import action_in, has_label
from flipgames.engine.fields import Json
from flipgames.engine.game import AnyGame
from flipgames.engine.prompts import retry_note
from flipgames.scoring.judge import LOSSES, Judge
from flipgames.scoring.processes import Reply

_MAX_RECORDED_BYTES = 16 * 1024 * 1024
_ENDING = 1_000


class Answer(BaseModel):
    """A reply, and what was made of it."""

    text: str
    notes: Json | None
    seconds: float
    action: str | None
    feedback: str | None
    """What the bot is told if there is no action."""


class Dialogue:
    def __init__(
        self, judge: Judge, retries: int, earlier: Iterable[Answer], keep: Callable[[Answer], None]
    ) -> None:
        self.judge, self._retries, self._keep = judge, retries, keep
        self.moves: list[list[Answer]] = []
        """The answers for each move."""
        self.feedback: str | None = None
        """Why the last answer is being asked for again."""
        self.count = self._bytes = 0
        for answer in earlier:
            self._play(answer)

    def add(self, reply: Reply, seconds: float) -> Answer:
        """Past a limit for the episode, only the end of each reply is kept."""
        action = _action_of(self.judge.game, reply)
        is_empty = not (_is_lost(reply) or reply.text.strip())
        if self._bytes + len(encode(reply)) > _MAX_RECORDED_BYTES:
            marks = {mark: True for mark in LOSSES if (reply.notes or {}).get(mark)}
            reply = Reply(reply.text[-_ENDING:], {**marks, "shortened": True})
        answer = Answer(
            text=reply.text,
            notes=reply.notes,
            seconds=round(seconds, 3),
            action=action,
            feedback=None if action else retry_note(is_empty),
        )
        self._keep(answer)
        self._play(answer)
        return answer

    def _play(self, answer: Answer) -> None:
        if not self.feedback:
            self.moves.append([])
        self.moves[-1].append(answer)
        self.count += 1
        self._bytes += len(encode((answer.text, answer.notes)))
        self.feedback = answer.feedback if len(self.moves[-1]) <= self._retries else None
        if not self.feedback:
            self.judge.play(answer.action)


def _is_lost(reply: Reply) -> bool:
    return any((reply.notes or {}).get(mark) for mark in LOSSES)


def _action_of(game: AnyGame, reply: Reply) -> str | None:
    if _is_lost(reply):
        return None
    whole = game.read_action(reply.text)
    # A field of free text would take a model's whole reply, with its reasoning and its label.
    is_bare = whole and (whole == reply.text or not has_label(reply.text))
    return whole if is_bare else action_in(game, reply.text)
