"""Telling a move that a sentence chooses from one that it only speaks of.

Only known ways of choosing count, since the ways of weighing or rejecting a move are endless.
"""

import re
from typing import NamedTuple

from flipgames.engine.game import AnyGame

# At most this many characters are read on each side of a move, which bounds the work.
_CONTEXT = 200


def _words(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)


RETRACTION = _words(
    r"\b(wait|actually|oops|correction|second thought|scratch that|never ?mind|my mistake)\b"
    r"|\bno[,.!]"
)
REASON = re.compile(r"[.!;](?: |$)| \((?!or)| [-—] |,? (?:because|since|as|which|to|so)\b")
_SENTENCE_END = _words(r"[.!?](?: |$)|\n")
_CLAUSE_BREAK = _words(r"[,;:(—]| - |\b(?:but|so|thus|therefore|hence|just|simply)\b")
NEGATION = _words(
    r"n't\b|\b(not|no|never|cannot|neither|nor|avoid\w*|without|except|instead of|rather than"
    r"|illegal|invalid|bad|wrong|worst|skip|rule[sd]? out|ruling out|previous|last)\b"
)
HARM = _words(
    r"n't\b|\b(not|no|nothing|cannot|illegal|invalid|bad|wrong|worse|useless|pointless|mistake|trap"
    r"|blocked|fails?|wastes?|collides?|collision|crash\w*|hits?|deadlocks?|ruled out)\b"
)
_CONDITION = _words(r"\b(if|unless|suppose|either|maybe|perhaps|whether|options?|example)\b")
_FILLER = r"(?:(?:ok|okay|well|now|then|first|next|here|instead|please|definitely|going to|to) )*"
_VERB = r"(?:(?:play|choose|pick|select|use|do|make|perform|take|go with|go for|try) )?"
_ORDER = _words(rf"[-#> ]*{_FILLER}{_VERB}")
_INTENT = _words(
    r"(?:\b(?:i|we|you)(?:'ll|'m|'d| will| shall| should| must| am| need to| have to| want to)?"
    rf"|\blet's|\blet me|\b(?:best|safest|optimal)(?: \w+)? is|\bis best) {_FILLER}{_VERB}$"
)
_PRAISE = _words(
    r" (?:is|seems|looks) (?:the |my |our )?(?:only )?(?:best|optimal|correct|right|safe)\b"
    r"| (?:solves|wins|works)\b"
)
_ENDING = _words(
    r"(?: (?:now|next|first|here|again|instead|please|safely|it is))*"
    r"(?:[.!)]*$|,? (?:to|because|since|as|so|which|without|onto|into|on|along)\b"
    r"|, \w+ing\b| \(|, not\b)"
)


class Mention(NamedTuple):
    start: int
    end: int
    action: str | None


def mentions_in(game: AnyGame, text: str) -> list[Mention]:
    mentions, taken = [], bytearray(len(text))
    for phrase in game.wording.phrases:
        for found in phrase.pattern.finditer(text):
            start, end = found.span()
            if not any(taken[start:end]):
                taken[start:end] = b"\1" * (end - start)
                mentions.append(Mention(start, end, phrase.action(found)))
    return sorted(mentions, key=lambda mention: mention.start)


def _sentence_around(text: str, mention: Mention) -> tuple[str, str]:
    before = _SENTENCE_END.split(text[max(0, mention.start - _CONTEXT) : mention.start])[-1]
    after = text[mention.end : mention.end + _CONTEXT]
    end = _SENTENCE_END.search(after)
    return before, after[: end.end()].strip("\n").rstrip() if end else after


def is_ruled_out(text: str, mention: Mention) -> bool:
    before, after = _sentence_around(text, mention)
    verdict = re.split(r"[,;(]| (?:to|because|since|as|so|without|but|and)\b", after)[0]
    return bool(NEGATION.search(_CLAUSE_BREAK.split(before)[-1]) or HARM.search(verdict))


def _is_chosen(text: str, mention: Mention) -> bool:
    before, after = _sentence_around(text, mention)
    if is_ruled_out(text, mention) or _CONDITION.search(before) or after.endswith("?"):
        return False
    if _PRAISE.match(after):
        return not _CLAUSE_BREAK.split(before)[-1].strip() and " but " not in after
    if not _ENDING.match(after) or (re.match(",? which", after) and HARM.search(after)):
        return False
    if _INTENT.search(before):
        return True
    clause = _CLAUSE_BREAK.split(before)[-1]
    # A negation reaches past commas, as in "Do not, on any account, advance". Only a joining word,
    # such as "so" or "but", ends it.
    lead = before[: len(before) - len(clause)]
    return bool(_ORDER.fullmatch(clause)) and (lead[-1:].isalpha() or not NEGATION.search(lead))


def chosen_in(game: AnyGame, text: str) -> str | None:
    mentions = mentions_in(game, text)
    chosen = [one for one in mentions if one.action and _is_chosen(text, one)]
    if len({one.action for one in chosen}) != 1:
        return None
    choice = chosen[-1]
    if RETRACTION.search(text, choice.end) or _follows_a_warning(text, choice):
        return None
    # A firm choice, such as "so I will advance", overrides the moves that were mentioned before
    # it. Any other move that the reply mentions must be ruled out, or the choice is still open.
    before, after = _sentence_around(text, choice)
    is_firm = _INTENT.search(before) or _PRAISE.match(after) or re.search(r"\b[Ss]o\b", before)
    for other in mentions:
        is_out = is_ruled_out(text, other)
        if other.action == choice.action:
            if is_out and other.start > choice.start:
                return None
        elif not is_out and not (is_firm and other.start < choice.start):
            return None
    return choice.action


def _follows_a_warning(text: str, mention: Mention) -> bool:
    """Whether the line above is a negative heading, such as "Moves to avoid:"."""
    lines = text[: mention.start].split("\n")
    return len(lines) > 1 and lines[-2][-1] not in ".!" and bool(NEGATION.search(lines[-2]))
