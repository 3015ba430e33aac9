"""A model's reply without its reasoning and its ornaments."""

import re
import unicodedata
from collections.abc import Callable

_TAGS = ("think", "thinking", "reasoning", "thought", "seed:think")
# Markers are sought in an ASCII copy, in which the triangles around Kimi's are question marks.
_OPENERS = (
    *(f"<{tag}>" for tag in _TAGS),
    *("[think]", "?think?", "<|begin_of_thought|>", "<|channel|>analysis", "<|channel>thought"),
)
_CLOSERS = (
    *(f"</{tag}>" for tag in _TAGS),
    *("[/think]", "?/think?", "<|end_of_thought|>", "<|channel|>final", "<channel|>"),
    "assistantfinal",
)
_PUNCTUATION = {0x2019: "'", 0x3002: ". ", 0x3001: ", "} | dict.fromkeys(range(0x2010, 0x2014), "-")


def without_reasoning(reply: str) -> str:
    """What a reply says outside its reasoning. That is nothing if its reasoning was cut off."""
    lower = reply.encode("ascii", "replace").lower().decode()
    end = max((at + len(one) for one in _CLOSERS if (at := lower.rfind(one)) >= 0), default=0)
    # Without its special tokens, gpt-oss runs the name of its channel into its reasoning.
    is_run_together = not end and re.match(r"\s*analysis[A-Z]", reply)
    if is_run_together or any(lower.find(one, end) >= 0 for one in _OPENERS):
        return ""
    answer = reply[end:]
    if end and not answer.strip():
        answer = reply[: min((at for one in _OPENERS if (at := lower.find(one)) >= 0), default=0)]
    return answer


def plain(text: str, is_action: Callable[[str], bool]) -> str:
    """The text without Markdown, LaTeX, tags and special tokens. A boxed answer gets a label."""

    def unless_it_is_an_action(tag: re.Match[str]) -> str:
        return tag[0] if is_action(tag[0]) else "\n" if "|" in tag[0] else " "

    # NFKC makes full-width letters and signs ordinary ones.
    text = unicodedata.normalize("NFKC", text).translate(_PUNCTUATION)
    text = re.sub(r"\\(?:boxed|fbox) ?\{((?:[^{}]|\{[^{}]*\})*+)\}?", r"\nAnswer: \1\n", text)
    text = re.sub(r"(?i)<(answer|plan|action)>", r"\n\1: ", text)
    text = re.sub(r"<[^<>\s]{1,40}>|\[[/|A-Z][^\[\]\s,]{1,40}\]", unless_it_is_an_action, text)
    text = re.sub(r"(?m)```\w*$|\\[a-zA-Z]+|\\.|[*`$\"“”{}_~]|(?<!\w)'|'(?!\w)", " ", text)
    return "\n".join(" ".join(line.split()) for line in text.splitlines())
