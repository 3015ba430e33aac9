"""Gap Flip for language models. A change to the prompt needs a new `PROMPT_VERSION`."""

import re

from flipgames.engine.prompts import Phrase, Wording
from flipgames.games.gap_flip.actions import FINISH, NEXT_ROOM, UNDO, read_action
from flipgames.games.gap_flip.dicts import CellDict, StateDict, TokenDict

_RULES = """\
You are playing Gap Flip, a puzzle on a grid. The goal is to have every token on its own goal cell \
at the same time, in as few actions as you can.

Rules:
- A token's corridor is the unbroken run of floor that it stands in, along its row (horizontal) or \
its column (vertical). A wall, another token or the edge of the grid ends the corridor.
- A flip mirrors one token in one of its corridors, so the gaps on its two sides change places. \
With 1 free cell to its left and 4 to its right, a horizontal flip moves it 3 cells to the right.
- A flip is not legal when its two gaps are equal.
- A goal cell is ordinary floor. It does not block a token, and does not hold one.

Actions: "A h" flips token A horizontally and "A v" flips it vertically, and so on for the other \
tokens. "undo" takes back the last flip, and counts as an action. "next-room" leaves a solved \
room, and "finish" leaves the last one.

Coordinates are (x, y). x is the column, counted from 0 at the left. y is the row, counted from 0 \
at the top. In the grid, # is a wall, . is floor and a letter is a token.
"""


def _position(state: StateDict) -> str:
    rows = [list(row) for row in state["grid"]]
    for token in state["tokens"]:
        rows[token["position"]["y"]][token["position"]["x"]] = token["id"]
    return "\n".join(
        [
            f"Position: room {state['level']} of {state['level_count']}, {state['status']}.",
            _line("x=", [str(x) for x in range(state["width"])]),
            *(_line(f"y={y}", row) for y, row in enumerate(rows)),
            *map(_token_line, state["tokens"]),
        ]
    )


def _token_line(token: TokenDict) -> str:
    return f"{token['id']} is at {_cell(token['position'])}; its goal is {_cell(token['goal'])}."


def _line(label: str, cells: list[str]) -> str:
    return f"{label:<4}" + "".join(f"{cell:>3}" for cell in cells)


def _cell(cell: CellDict) -> str:
    return f"({cell['x']}, {cell['y']})"


_VERB = r"(?:(?:flip|flipping|mirror|mirroring|move|moving|reflect) )"
_TOKEN = r"(?:the )?(?:token |piece )?(?P<token>[a-h])(?: token)?"
_AXIS = r"(?P<axis>horizontal|vertical)"
_FLIPS = (
    rf"{_VERB}?{_TOKEN} (?:(?:on|along|across|in) (?:the |its )?){_AXIS}(?: (?:axis|direction))?",
    rf"(?:(?:an?|the) )?{_AXIS}(?:ly)? (?:flip|mirror) (?:(?:of|on|for) )?{_TOKEN}\b(?! [a-z]+ing)",
    rf"{_VERB}?(?:the )?(?:token |piece |(?!a\b))(?P<token>[a-h])(?:'s)? {_AXIS} flip",
    rf"{_VERB}?{_TOKEN}[-,: ]*\(?(?P<axis>horizontal(?:ly)?|vertical(?:ly)?|[hv])",
)


def _flip(found: re.Match[str]) -> str | None:
    return read_action(f"{found['token']} {found['axis'][0]}")


def _words(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![\w'])(?:{pattern})\b", re.IGNORECASE)


WORDING = Wording(
    _RULES,
    _position,
    [
        *(Phrase(_words(pattern), _flip) for pattern in _FLIPS),
        Phrase(
            _words(r"undo(?: (?:the|my|that)(?: last| previous)? (?:move|flip))?"), lambda _: UNDO
        ),
        Phrase(_words(r"(?:(?:go|move)(?: on)? to the )?next[- ]room"), lambda _: NEXT_ROOM),
        Phrase(_words("finish"), lambda _: FINISH),
    ],
)
