"""Gravity Flip for language models. A change to the prompt needs a new `PROMPT_VERSION`."""

import re

from flipgames.engine.prompts import Phrase, Wording
from flipgames.games.gravity_flip.dicts import StateDict
from flipgames.games.gravity_flip.rules import ADVANCE, FLIP_ADVANCE

_RULES = """\
You are playing Gravity Flip. A runner crosses a corridor, on its floor or on its ceiling. The \
goal is to reach the last column, in as few actions as you can.

Rules:
- Every column after the first has one obstacle, on the floor or on the ceiling.
- Entering a column on the side of its obstacle is a collision, and the runner stays where it is.
- A second collision in one level, at another column, ends the game.

Actions: "advance" enters the next column on the side that the runner is on. "flip-advance" enters \
the next column on the other side.

Columns are counted from 1 at the left.
"""


def _position(state: StateDict) -> str:
    obstacles = enumerate(state["corridor"][1:], start=2)
    return "\n".join(
        [
            f"Position: level {state['level']} of {state['level_count']}, {state['status']}.",
            f"The runner is in column {state['column']} of {state['column_count']}, "
            f"on the {state['side']}.",
            f"Collisions in this level: {len(state['failures'])}.",
            f"Obstacles, by column: {', '.join(f'{column} {side}' for column, side in obstacles)}.",
        ]
    )


_FLIP = r"flip(?:ping)?|switch(?:ing)?|swap|invert|reverse|jump"
_WHITHER = r"(?: (?:the )?(?:gravity|sides?))?(?: (?:up|down|over))?(?: to the (?:ceiling|floor))?"


def _words(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{pattern})\b", re.IGNORECASE)


WORDING = Wording(
    _RULES,
    _position,
    [
        Phrase(
            _words(rf"(?:{_FLIP}){_WHITHER}[-+&/, ]*(?:and[- ])?(?:then[- ])?advanc(?:e|ing)"),
            lambda _: FLIP_ADVANCE,
        ),
        Phrase(_words(r"advanc(?:e|ing)"), lambda _: ADVANCE),
    ],
)
