"""An authored game in words."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from flipgames.engine.prompts import Phrase, Wording
from flipgames.games.authored.actions import COMMANDS, Typed
from flipgames.games.authored.board import printable
from flipgames.games.authored.rules import Outcome, Rules, Run

_ENDINGS = {"playing": "", "solved": ", won", "completed": ", won", "deadlocked": ", lost"}
_MAX_OBJECTION = 300
_VALUE, _GAP = r"([\w+>-]++(?:\.\d+)?)", "[ ,()]+"
_MESSAGES: dict[Outcome, str] = {
    "moved": "Played {action}.",
    "solved": "Played {action}, and the level is won.",
    "completed": "Played {action}, and the last level is won.",
    "lost": "Played {action}, and the level is lost.",
    "undone": "The last move is taken back.",
    "next_level": "The next level is open.",
    "illegal_action": "{action} cannot be played in this position.",
    "nothing_to_undo": "No move stands in this level, so there is nothing to undo.",
    "not_solved": "The level is not won yet.",
    "unknown_action": "Unknown action; send one of the legal actions.",
    "frozen": "The run is completed, so only a restart or a load changes it.",
    "limit_reached": "Too many moves stand in this run; undo some or restart the level.",
}


def shown_score(rules: Rules, run: Run) -> float | None:
    """While the level goes on, the score of a hidden state could tell its secret."""
    is_shown = rules.has_score and not (rules.view_model and run.status == "playing")
    return rules.score(run) if is_shown else None


def status_text(run: Run, score: float | None) -> str:
    moves = "1 move" if run.moves == 1 else f"{run.moves} moves"
    place = f"Level {run.level} of {len(run.pack.levels)}{_ENDINGS[run.status]} after {moves}"
    return f"{place}." if score is None else f"{place}, with a score of {score:,.15g}."


def message_of(rules: Rules, run: Run, action: str | None, outcome: Outcome) -> str:
    if outcome == "illegal_action" and action and (words := rules.objection(run, action)):
        return printable(words[:_MAX_OBJECTION])
    if outcome == "unknown_action" and isinstance(rules.actions, Typed):
        return f"Unknown action, or a value that is not allowed; send {_forms(rules.actions)}."
    return _MESSAGES[outcome].format(action=action)


def wording_of(rules: Rules, text: str) -> Wording:
    actions = rules.actions
    goal = (
        "Get the highest score that you can"
        if rules.has_score
        else "Win in as few actions as you can"
    )
    undo = "No move can be taken back" if rules.has_secrets else '"undo" takes back a move'
    return Wording(
        f"You are playing {rules.puzzle.title}. {goal}.\n\n{text}\n\n"
        f'{undo}, and "next-level" leaves a level that is won.\n',
        _position,
        [*_typed_phrases(actions)] if isinstance(actions, Typed) else [_any_of(actions.spellings)],
        _forms(actions) if isinstance(actions, Typed) and not rules.lists_actions else "",
    )


def _forms(actions: Typed) -> str:
    return " or ".join(one.form for one in actions.notations.values())


def _any_of(spellings: Mapping[str, str]) -> Phrase:
    longest_first = "|".join(map(re.escape, sorted(spellings, key=len, reverse=True)))
    pattern = re.compile(rf"(?:{longest_first})(?!(?<=\w)\w)", re.IGNORECASE)
    return Phrase(pattern, lambda found: spellings.get(found[0].lower()))


def _typed_phrases(actions: Typed) -> Iterator[Phrase]:
    """A type and its values, the most values first, with any brackets and commas between them."""

    def phrase(pattern: str) -> Phrase:
        return Phrase(
            re.compile(pattern, re.IGNORECASE), lambda found: actions.read(" ".join(found.groups()))
        )

    yield _any_of({one: one for one in COMMANDS})
    for name, notation in actions.notations.items():
        values = [_VALUE] * len(notation.fields)
        if notation.ends_in_free_text:
            yield phrase(_GAP.join([f"({name})", *values[1:], "(.+)"]))
        for count in reversed(range(len(values) + 1)):
            yield phrase(_GAP.join([rf"({name})\b", *values[:count]]))
        if len(actions.notations) == 1 and values:
            # With no type before it, any word might be a value, so it must start the answer.
            yield phrase("(?:^|(?<=^ ))" + _GAP.join(values))


def _position(state: Mapping[str, Any]) -> str:
    place = f"level {state['level']} of {state['level_count']}{_ENDINGS[state['status']]}"
    score = "" if state.get("score") is None else f" Score: {state['score']:,.15g}."
    return f"Position: {place}.{score}\n{state['board']}"
