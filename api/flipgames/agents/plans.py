"""Finding a whole plan in a model's reply. A wrong guess is worse than none.

A plan is a row of actions with only joining words between them, or a list with one on each line.
One that is labelled, as in "Plan: A h, B v", overrides whatever came before its label.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from flipgames.agents.prose import HARM, NEGATION, REASON, RETRACTION, mentions_in
from flipgames.agents.text import plain, without_reasoning
from flipgames.engine.game import AnyGame

_LABEL = re.compile(
    r"(?:^[-#> ]*|(?<=[.!,;] ))(?:\w+,? ){0,4}?(?:plan|solution|answer|actions|moves)"
    r"(?: ?#?\w{1,2})?(?: ?[:=]| is\b:?|$) ?",
    re.IGNORECASE,
)
_ITEM = re.compile(r"(?:(?:step |move )?(?P<number>\d+)[.):]|[-+•]) ", re.IGNORECASE)
_JOINT = re.compile(
    r"(?:[-,;.>→ ]|\b(?:and|then|first|next|finally|after that|followed by|play|I will|I'll)\b"
    r"|\b\d+[.)] )*",
    re.IGNORECASE,
)
_OPEN_CHOICE = re.compile(
    r"\b(or|either|maybe|perhaps|alternative\w*|another|also|other)\b|\?", re.IGNORECASE
)


class _Plan(NamedTuple):
    actions: tuple[str, ...] | None
    """None if it names moves but cannot be read."""
    label: str | None
    start: int
    end: int
    """Its lines run from `start` up to this one."""


def plan_in(game: AnyGame, reply: str) -> tuple[str, ...] | None:
    lines = plain(without_reasoning(reply)).splitlines()
    plans = list(_plans(game, lines))
    labelled = [plan for plan in plans if plan.label is not None]
    if not plans:
        return None
    choice = (labelled or plans)[-1]
    heading = re.split(r"[.!] |[.!]$", "".join(lines[: choice.start][-1:]))[-1]
    rest = "\n".join(lines[choice.end :])
    if NEGATION.search(choice.label or heading) or RETRACTION.search(rest) or _is_open(game, rest):
        return None
    for other in labelled or plans:
        is_rival = other.actions != choice.actions and (other.actions or not labelled)
        if is_rival and not (labelled and _replaces(choice, other, lines)):
            return None
    later = (plan for plan in plans if plan.start > choice.start and plan.actions)
    return None if any(plan.actions != choice.actions for plan in later) else choice.actions


def _is_open(game: AnyGame, text: str) -> bool:
    return bool(_OPEN_CHOICE.search(text) and mentions_in(game, text))


def _replaces(choice: _Plan, earlier: _Plan, lines: list[str]) -> bool:
    between = "\n".join([*lines[earlier.end : choice.start], choice.label or ""])
    is_final = ["final" in (plan.label or "").lower() for plan in (earlier, choice)]
    return is_final == [False, True] or bool(RETRACTION.search(between) or HARM.search(between))


def _plans(game: AnyGame, lines: list[str]) -> Iterator[_Plan]:
    at = 0
    while at < len(lines):
        start, text, label = at, lines[at], None
        if found := [*_LABEL.finditer(text)]:
            label, text = text[: found[-1].end()], text[found[-1].end() :]
            if mentions_in(game, label) and (len(found) > 1 or _OPEN_CHOICE.search(label)):
                text = lines[at]  # Two plans share the line, so it reads as none.
        rows = [_row(game, text)] if text else []
        at += 1
        is_whole = label is not None and text and not (text.endswith(",") or _ITEM.match(text))
        while not is_whole and at < len(lines) and all(rows) and _goes_on(game, lines[at], rows):
            rows.append(_row(game, lines[at]))
            at += 1
        if any(row != () for row in rows):
            actions = tuple(action for row in rows for action in row or ())
            # Lines with several actions each may be rival plans, unless commas join them.
            is_joined = all(line.endswith((",", ":")) for line in lines[start : at - 1])
            is_one = all(rows) and (is_joined or len(actions) == len(rows))
            yield _Plan(actions if is_one else None, label, start, at)


def _goes_on(game: AnyGame, line: str, rows: list[tuple[str, ...] | None]) -> bool:
    """Whether a line belongs to the list that has these rows so far."""
    if item := _ITEM.match(line):
        return not rows or item["number"] != "1"
    return not _LABEL.search(line) and bool(_row(game, line))


def _row(game: AnyGame, line: str) -> tuple[str, ...] | None:
    """The actions on a line, which may end with a remark. None if they do not form a row."""
    line = line[item.end() :] if (item := _ITEM.match(line)) else line
    mentions = mentions_in(game, line)
    actions, end = [], 0
    for mention in mentions:
        if not (mention.action and _JOINT.fullmatch(line, end, mention.start)):
            break
        actions.append(mention.action)
        end = mention.end
    if not actions:
        return None if mentions else ()
    remark = line[end:]
    if _JOINT.fullmatch(remark):
        return tuple(actions)
    # In "A h - this flips A horizontally", the remark may say the last action again.
    others = {mention.action for mention in mentions[len(actions) :]} - {None, actions[-1]}
    is_doubtful = others or any(one.search(remark) for one in (_OPEN_CHOICE, RETRACTION, HARM))
    is_remark = REASON.match(remark) or remark.startswith(": ")
    return tuple(actions) if is_remark and not is_doubtful else None
