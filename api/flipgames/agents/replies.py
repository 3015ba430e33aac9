"""Reading a model's reply: outside the reasoning, the last labelled answer is the answer.

Only a reply with no label falls back on the bare list, or the JSON, that it ends with. A remark
counts for nothing, whether it follows an action, stands under a step, or is a sentence of its own.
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
_STEP_NUMBER = _words(r" ?(?:step |move )?\d+ ?[.):] ")
# Between two actions there may be any signs, a number, or words that only lead on.
_JOINT = _words(
    r"[^\w?/]|(?:step |move )?\d+ ?[.):\ufe0f]|(?:and|then|first|next|finally|after that"
    r"|followed by|so|I'll|I will|I|let me|play|choose|go with|do)\b"
)
_ASIDE = re.compile(r" ?(?:(?:->|=>|→) ?(?=\(\d))?\((?:[^()]|\((?:[^()]|\([^()]*\))*+\))*+\)")
_END = re.compile(r"[^\w?]*$")
_REMARK = _words(r"[])> ]*(?:[.!:] | [-—] |,? ?(?:because|since|as|which|to|so)\b|, \w+ ?:)")
# This finds an item before the Markdown is taken out, while its indent still shows.
_WRITTEN_ITEM = _words(r"\s*(?:[*_# ]*(?:step |move )?(?P<number>\d{1,6}) ?[.):]|[-+•*] )")
_LEADS_ON = _words(r"\W*(?:and|or|then|next|finally|after that|followed by)\b")
_SENTENCE_END = re.compile(r"[.!?:\n]")
_REVISES = _words(r"\b(?:final|correct|revis|updat|new|better|actual|instead|wait|other|my\b)")
_PROSE = _words(r"(?!\W*(?:no|none|nothing)\b).*?\b(?:[a-z']{3,} [a-z]|[a-z] [a-z]{3})")
_LOOKED_AT = 300


def plan_in(game: AnyGame, reply: str) -> list[str] | None:
    return _answer(game, reply, _PLAN_LABEL) or None


def action_in(game: AnyGame, reply: str) -> str | None:
    actions = _answer(game, reply, _ACTION_LABEL)
    return actions[0] if len(actions) == 1 else None


def has_label(reply: str) -> bool:
    return bool(_ACTION_LABEL.search(reply))


def _answer(game: AnyGame, reply: str, label: re.Pattern[str]) -> list[str]:
    text = re.sub(r'\{\s*"[^{}]*\}', partial(_spelt_out, game), without_reasoning(reply))
    text = _plain(game, _without_remarks_on_steps(game, text, label))
    remarked: set[str] = set()
    end = len(text)
    for found in reversed([one for one in label.finditer(text) if not one["about"]]):
        said = text[found.end() : end].lstrip().partition("\n")[0][:_LOOKED_AT]
        if not _begins_a_remark(game, found, said):
            answer = _labelled(game, text[found.end() :].splitlines())
            # A remark that names any other action may have been meant to change the answer.
            return answer if not remarked or answer == [*remarked] else []
        remarked |= _named_in(game, said)
        end = found.start()
    return _bare(game, [*filter(None, text.splitlines())])


def _plain(game: AnyGame, text: str) -> str:
    return plain(text, lambda words: bool(_row(game, words)))


def _begins_a_remark(game: AnyGame, label: re.Match[str], said: str) -> bool:
    """In the middle of a sentence and before prose, as in "It is a good move: it gains time"."""
    before = label.string[max(0, label.start() - _LOOKED_AT) : label.start()]
    lead = _SENTENCE_END.split(before)[-1]
    if not any(map(str.isalpha, lead)) or _REVISES.search(lead + label[0]):
        return False
    return bool(_PROSE.match(said)) and not _row(game, said, may_remark=True)


def _without_remarks_on_steps(game: AnyGame, text: str, label: re.Pattern[str]) -> str:
    """The text without the prose that stands under a list's step, or between two numbered ones."""
    kept: list[str] = []
    between: list[str] = []
    step: re.Match[str] | None = None
    for line in filter(str.strip, text.splitlines()):
        item = _WRITTEN_ITEM.match(line)
        words = _plain(game, line) if item or step else ""
        is_step = bool(item and _row(game, words, may_remark=True))
        if step and not (is_step or label.search(words) or _may_be_a_step(game, words)):
            is_indented = _indent(line) > _indent(step.string) + 1
            if not between and (is_indented or (item and step["number"] and not item["number"])):
                continue
            if not ((item and item["number"]) or words.endswith(":")):
                between.append(line)
                continue
        if not (step and item and int(item["number"] or 0) - 1 == int(step["number"] or -2)):
            kept += between
        kept.append(line)
        between, step = [], item if is_step else None
    return "\n".join(kept + between)


def _indent(line: str) -> int:
    return len(line[: len(line) - len(line.lstrip())].expandtabs(4))


def _may_be_a_step(game: AnyGame, line: str) -> bool:
    return bool(_row(game, line) or (_LEADS_ON.match(line) and _named_in(game, line)))


def _named_in(game: AnyGame, prose: str) -> set[str]:
    # A bare value is an action only where it starts an answer, so the prose must not start here.
    starts = re.finditer(r"\b\w", text := f"- {prose[:_LOOKED_AT]}")
    return {named[0] for one in starts if (named := _named_at(game, text, one.start()))}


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
    # In a game whose actions are numbers, a step's own number must not be taken for one.
    after_number = (number := _STEP_NUMBER.match(line)) and line[number.end() :]
    return _actions_in(game, after_number or "", may_remark) or _actions_in(game, line, may_remark)


def _actions_in(game: AnyGame, line: str, may_remark: bool) -> list[str]:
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
