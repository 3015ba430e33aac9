"""A model's reply without its reasoning and its markup."""

import re
import unicodedata

# Only the end of a very long answer is read, because that is where a model states its choice.
_MAX_CHARACTERS = 20_000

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
NOUN = r"(?:answer|action|move|choice|decision)"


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
    # This makes full-width letters and signs ordinary ones, and may make the text longer.
    return unicodedata.normalize("NFKC", answer[-_MAX_CHARACTERS:])[-_MAX_CHARACTERS:]


def plain(text: str) -> str:
    """The text without its Markdown, LaTeX, tags and quotation marks."""
    text = text.replace("\N{RIGHT SINGLE QUOTATION MARK}", "'").replace("\u3002", ". ")
    text = re.sub("[\u2010-\u2013]", "-", text)
    text = re.sub(rf"\\boxed|<{NOUN}>", "\nFinal answer: ", text, flags=re.IGNORECASE)
    markup = r"```\w*$|\\text\w*|</?\w+>|<\|\w+\|>|[*`$\"“”{}\[\]\\]|(?<!\w)'|'(?!\w)"
    text = re.sub(markup, "", text, flags=re.MULTILINE).replace("_", " ")
    text = "\n".join(filter(None, (" ".join(line.split()) for line in text.splitlines())))
    return re.sub(rf"(?i)({NOUN}(?::| is:?))\nFinal answer:", r"\1", text)
