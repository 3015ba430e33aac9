"""Finding the action in a model's reply. A wrong guess is worse than none.

These signs are looked for in order, from the surest. The first that the reply has decides:

1. a label, as in "Action: B v";
2. an action as JSON;
3. a last line that is only an action;
4. a sentence that commits to an action, which `prose` judges.
"""

import json
import re
from collections.abc import Iterator
from contextlib import suppress

from flipgames.agents.prose import REASON, RETRACTION, chosen_in, is_ruled_out, mentions_in
from flipgames.agents.text import NOUN, plain, without_reasoning
from flipgames.contract.api_models import api_models
from flipgames.engine.game import AnyGame

# These bound the work on a reply that runs on and on. No real answer comes near them.
_MAX_LINE = 400
_MAX_PROSE = 2_000
_MAX_MENTIONS = 40
_MAX_JSON_OBJECTS = 30

_LABEL = re.compile(
    r"(?:^|(?<=[.!,;] ))[-#> ]*"
    r"(?:(?:so|thus|therefore|my|the|our|final|next|best|chosen|correct|optimal|right),? ){0,4}"
    rf"{NOUN}(?: ?(?::|=|->|→)| is\b:?| will be\b)\s*(?P<answer>.*)",
    re.IGNORECASE | re.MULTILINE,
)
_ACTION_FIELDS = ("action", "move", "answer", "final_answer")


def action_in(game: AnyGame, reply: str) -> str | None:
    text, in_json = _without_json(game, without_reasoning(reply))
    text = plain(text)
    if labels := list(_LABEL.finditer(text)):
        return _labelled(game, text, labels)
    if in_json:
        return _only_json(game, text, in_json)
    text = _ending(game, text)
    return _last_line(game, text) or chosen_in(game, text)


def _ending(game: AnyGame, text: str) -> str:
    """The last whole sentences of a long text, which mention few enough moves to weigh each."""
    start = max(0, len(text) - _MAX_PROSE)
    if earlier := mentions_in(game, text[start:])[:-_MAX_MENTIONS]:
        start += earlier[-1].end
    return "".join(re.split(r"[.!?] |\n", text[start:], maxsplit=1)[1:]) if start else text


def _labelled(game: AnyGame, text: str, labels: list[re.Match[str]]) -> str | None:
    *earlier, last = labels
    action = _answer(game, last["answer"])
    rest = text[last.start("answer") :]
    if RETRACTION.search(rest) or re.match(r".*\n(or|and|then)\b", rest, re.IGNORECASE):
        return None
    # Different moves on consecutive lines are a list of options and not a choice, unless the last
    # one is labelled as final.
    next_line = _bare(game, "".join(rest.splitlines()[1:2]))
    is_in_a_list = next_line not in (None, action) or (
        earlier
        and not text[earlier[-1].end() : last.start()].strip()
        and _answer(game, earlier[-1]["answer"]) != action
        and "final" not in last[0].lower()
    )
    return None if is_in_a_list else action


def _answer(game: AnyGame, line: str) -> str | None:
    """The one action that follows a label, whatever reason is given for it."""
    is_question, line = line.endswith("?"), line[:_MAX_LINE]
    mentions = mentions_in(game, line)
    if not mentions or is_question:
        return None
    reason = REASON.search(line, mentions[0].end)
    line = line[: reason.start()] if reason else line
    named = {one.action for one in mentions if one.end <= len(line) and not is_ruled_out(line, one)}
    is_open = re.search(r"\b(or|maybe|perhaps)\b|/", line, re.IGNORECASE)
    return named.pop() if len(named) == 1 and not is_open else None


def _bare(game: AnyGame, line: str) -> str | None:
    line = re.sub(r"^([-#>+•]+|\d+[.)]) ?", "", line).rstrip(".!")
    mentions = mentions_in(game, line[:_MAX_LINE])
    return mentions[0].action if mentions and mentions[0][:2] == (0, len(line)) else None


def _last_line(game: AnyGame, text: str) -> str | None:
    *earlier, last = text.splitlines() or [""]
    action = _bare(game, last)
    if action is None or {_bare(game, line) for line in {*earlier}} - {None, action}:
        return None
    is_list_item = earlier and not last[0].isalpha()
    return None if is_list_item or _is_introduced_as_bad(game, text) else action


def _only_json(game: AnyGame, text: str, actions: list[str | None]) -> str | None:
    if len(set(actions)) > 1 or (action := actions[0]) is None:
        return None
    text = text[-_MAX_PROSE:]
    mentions = [one for one in mentions_in(game, text) if one.action == action]
    if not mentions:
        return None  # Read together with the words beside it, the action names another move.
    last = mentions[-1]
    is_taken_back = RETRACTION.search(text, last.end) or is_ruled_out(text, last)
    return None if is_taken_back or _is_introduced_as_bad(game, text[: last.end]) else action


def _is_introduced_as_bad(game: AnyGame, text: str) -> bool:
    """Whether the line above the action that ends `text` rules it out, as "Avoid:" does."""
    above, _, last = text.rpartition("\n")
    heading = re.split(r"[.!?](?: |$)|\n", above)[-1].rstrip(":")
    joined = f"{heading} {last}"
    return all(is_ruled_out(joined, one) for one in mentions_in(game, joined)[-1:])


def _without_json(game: AnyGame, text: str) -> tuple[str, list[str | None]]:
    """The text with each JSON action spelt as in a save, and those actions."""
    parts, actions, done = [], [], 0
    for start, end, value in _json_objects(text):
        fields = {name.lower(): field for name, field in value.items()}
        if fields.keys() & {"type", "token", *_ACTION_FIELDS}:
            actions.append(_json_action(game, fields))
            parts += [text[done:start], f" {actions[-1] or ''} "]
            done = end
    return "".join([*parts, text[done:]]), actions


def _json_objects(text: str) -> Iterator[tuple[int, int, dict[str, object]]]:
    end = 0
    for brace in list(re.finditer(r'\{\s*"', text))[-_MAX_JSON_OBJECTS:]:
        if brace.start() >= end:
            with suppress(ValueError, RecursionError):
                value, end = json.JSONDecoder().raw_decode(text, brace.start())
                yield brace.start(), end, value


def _json_action(game: AnyGame, fields: dict[str, object]) -> str | None:
    value = next((fields[name] for name in _ACTION_FIELDS if name in fields), fields)
    with suppress(ValueError):
        if action := game.read_action(api_models(game).action_request(action=value).action):
            return action if _bare(game, action) else None
    # A model may make up its own fields, as in {"token": "A", "axis": "h"}.
    words = value.values() if isinstance(value, dict) else fields.values()
    spelt = " ".join(word for word in words if isinstance(word, str) and len(word) <= 30)
    return _bare(game, plain(value if isinstance(value, str) else "")) or _bare(game, plain(spelt))
