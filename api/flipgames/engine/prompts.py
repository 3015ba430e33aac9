"""What a language model is told, and how its words can name an action.

Scores depend on a prompt's wording, so any change to it, here or in a game, needs a new version.
"""

from collections.abc import Callable, Mapping, Sequence
from re import Match, Pattern
from typing import Any, NamedTuple

PROMPT_VERSION = 1
PLAN_PROMPT_VERSION = 1


class Phrase(NamedTuple):
    """One way to name an action in prose."""

    pattern: Pattern[str]
    action: Callable[[Match[str]], str | None]


class Wording(NamedTuple):
    """A game in words."""

    rules: str
    """With the goal, the coordinates and the notation."""
    position: Callable[[Any], str]
    """It is given only the published state. It leaves out the par, and the level's name, which
    may hold a seed or an author's instructions."""
    phrases: Sequence[Phrase]
    """Where two name an action at one place, the earlier in this list counts."""
    forms: str = ""
    """How actions are written, for a game that does not list the legal ones."""


def _lists_none(wording: Wording, state: Mapping[str, object]) -> bool:
    return bool(wording.forms) and state["status"] == "playing"


def describe_position(
    wording: Wording, state: Mapping[str, object], legal_actions: Sequence[str]
) -> str:
    if _lists_none(wording, state):
        return f"{wording.position(state)}\n\nLegal actions have the form: {wording.forms}"
    return f"{wording.position(state)}\n\nLegal actions: {', '.join(legal_actions) or 'none'}"


def write_prompt(
    wording: Wording, state: Mapping[str, object], legal_actions: Sequence[str]
) -> str:
    request = (
        "Choose one action. You may reason first. End your reply with a line of this form:\n"
        "Action: <one of the legal actions>"
        if legal_actions or _lists_none(wording, state)
        else "The game is over, so there is nothing to answer."
    )
    position = describe_position(wording, state, legal_actions)
    return f"flipgames prompt {PROMPT_VERSION}\n\n{wording.rules}\n{position}\n\n{request}\n"


def write_plan_prompt(
    wording: Wording, state: Mapping[str, object], legal_actions: Sequence[str]
) -> str:
    first = f"Legal first actions: {', '.join(legal_actions)}"
    actions = f"Legal actions have the form: {wording.forms}" if wording.forms else first
    return (
        f"flipgames plan prompt {PLAN_PROMPT_VERSION}\n\n{wording.rules}\n"
        f"{wording.position(state)}\n\n{actions}\n\n"
        "Give a whole plan that clears this level. You will not see the position again. "
        "You may reason first. End your reply with one line of this form:\n"
        "Plan: <first action>, <second action>, ...\n"
    )


def retry_note(reply_was_empty: bool) -> str:
    cause = "was empty" if reply_was_empty else "did not choose exactly one action"
    return f"Your last reply {cause}. End with the line: Action: <one of the legal actions>"
