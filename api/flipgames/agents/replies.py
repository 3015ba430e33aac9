"""Reading a model's reply: outside the reasoning, the last labelled answer is the answer.

Only a reply with no label falls back on the bare list, or the JSON, that it ends with.
"""

import json
import re
from contextlib import suppress
from functools import partial

from flipgames.agents.text import plain, without_reasoning
from flipgames.contract.api_models import api_models
from flipgames.engine.game import AnyGame


def _words(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE | re.MULTILINE)


def _label(nouns: str) -> re.Pattern[str]:
    """A noun and a colon, or a noun as a heading. It is not one in "Reason for this plan:"."""
    about = r"\b(?:of|for|behind|about|this|why|check|verify|legal|previous|last|wrong|bad) "
    return _words(
        rf"(?P<about>{about}(?:\w+ ){{0,2}})?\b(?:{nouns})(?: ?#?\w{{1,2}})?? ?\]?[:=]"
        rf"|^[# ]*(?:final )?(?:{nouns})$|\bfinal answer is\b"
    )


_PLAN_LABEL, _ACTION_LABEL = _label("plan|answer|solution"), _label("action|answer|move")
_ITEM = _words(r"\W*(?:step |move )?(?P<number>\d+) ?[.):\ufe0f]|[-+•] ")
# Between two actions there may be any signs, a number, or words that only lead on.
_JOINT = _words(
    r"[^\w?/]|(?:step |move )?\d+ ?[.):\ufe0f]|(?:and|then|first|next|finally|after that"
    r"|followed by|so|I'll|I will|I|let me|play|choose|go with|do)\b"
)
_ASIDE = re.compile(r" ?\([^()]*\)")
_END = re.compile(r"[^\w?]*$")
_REMARK = _words(r"[])> ]*(?:[.!:] | [-—] |,? ?(?:because|since|as|which|to|so)\b|, \w+ ?:)")


def plan_in(game: AnyGame, reply: str) -> list[str] | None:
    return _answer(game, reply, _PLAN_LABEL) or None


def action_in(game: AnyGame, reply: str) -> str | None:
    actions = _answer(game, reply, _ACTION_LABEL)
    return actions[0] if len(actions) == 1 else None


def _answer(game: AnyGame, reply: str, label: re.Pattern[str]) -> list[str]:
    text = re.sub(r'\{\s*"[^{}]*\}', partial(_spelt_out, game), without_reasoning(reply))
    text = plain(text, lambda words: bool(_row(game, words)))
    if end := max((one.end() for one in label.finditer(text) if not one["about"]), default=0):
        return _labelled(game, text[end:].splitlines())
    return _bare(game, [*filter(None, text.splitlines())])


def _labelled(game: AnyGame, lines: list[str]) -> list[str]:
    """One line, or a list that goes on until a line is no part of it."""
    actions: list[str] = []
    is_open = is_below_its_label = not (lines and (_has_words(lines[0]) or _row(game, lines[0])))
    for line in filter(lambda line: _has_words(line) or _row(game, line), lines):
        item, row = _ITEM.match(line), _row(game, line, may_remark=True)
        if actions and not (item["number"] != "1" if item else is_open and _row(game, line)):
            break
        if not row:
            return []
        actions += row
        is_open = line.endswith(",") or (is_below_its_label and len(row) == 1 and not item)
        if len(actions) == len(row) and not (item or is_open):
            break
    return actions


def _bare(game: AnyGame, lines: list[str]) -> list[str]:
    """The lines that end the reply, if they are one list and nothing but a list."""
    rows: list[list[str]] = []
    for line in reversed(lines):
        row = _row(game, line, may_remark=bool(_ITEM.match(line)))
        if row:
            rows.append(row)
        elif _has_words(line):
            if _ITEM.match(line) or re.search(r"(?i)(n't|\b(not|avoid|wrong))\b.*:$", line):
                return []
            break
    # Lines of several actions each are rival plans.
    is_one = len(rows) == 1 or all(len(row) == 1 for row in rows)
    return [action for row in reversed(rows) for action in row] if is_one else []


def _has_words(line: str) -> bool:
    return any(map(str.isalnum, line))


def _row(game: AnyGame, line: str, may_remark: bool = False) -> list[str]:
    """A line's actions, if it has nothing else or, with `may_remark`, only a remark after them."""
    actions: list[str] = []
    at = before_remark = 0
    while at < len(line):
        if named := _named_at(game, line, at):
            action, found = named
            actions.append(action)
            at = (_ASIDE.match(line, found.end()) or found).end()
            if _END.match(line, at):
                return actions
            if may_remark and _REMARK.match(line, at):
                before_remark = len(actions)
        elif joint := _JOINT.match(line, at):
            at = joint.end()
        else:
            break
    return actions[:before_remark]


def _named_at(game: AnyGame, line: str, at: int) -> tuple[str, re.Match[str]] | None:
    for phrase in game.wording.phrases:
        if (found := phrase.pattern.match(line, at)) and (action := phrase.action(found)):
            return action, found
    return None


def _spelt_out(game: AnyGame, flat_object: re.Match[str]) -> str:
    """An action in JSON becomes its text. Other JSON stays, and its keys serve as labels."""
    with suppress(ValueError, RecursionError):
        fields = json.loads(flat_object[0])
        # A model may leave out a flip's type, or call it something else.
        if "token" in fields and game.id == "gap-flip":
            return f" {fields['token']} {fields.get('axis')} "
        if action := game.read_action(api_models(game).action_request(action=fields).action):
            return f" {action} "
    return flat_object[0]
