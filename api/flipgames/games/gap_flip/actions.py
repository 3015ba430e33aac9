"""Gap Flip's actions, and the ways to spell them."""

from string import ascii_uppercase

from flipgames.engine.value import Value
from flipgames.games.gap_flip.dicts import CommandDict, FlipDict
from flipgames.games.gap_flip.models import Axis, CommandType, GapFlipCommand, GapFlipFlip
from flipgames.games.gap_flip.room import ACROSS, DOWN

UNDO: CommandType = "undo"
NEXT_ROOM: CommandType = "next-room"
FINISH: CommandType = "finish"

_STEPS: dict[Axis, int] = {"horizontal": ACROSS, "vertical": DOWN}
# This stands for any token that is not a letter, and so is in no room.
_NOT_A_LETTER = "?"


class Flip(Value):
    token: str
    axis: Axis
    step: int


FLIPS = {
    f"{token} {axis[0]}": Flip(token, axis, step)
    for token in ascii_uppercase + _NOT_A_LETTER
    for axis, step in _STEPS.items()
}

# Every spelling leads to one string object for its action, which all histories then share.
_SPELLINGS: dict[str, str] = {
    **{
        spelling: action
        for action, flip in FLIPS.items()
        for spelling in (action, action.lower(), f"{flip.token.lower()} {flip.axis}")
    },
    **{command: command for command in (UNDO, NEXT_ROOM, FINISH)},
    "next room": NEXT_ROOM,
}

_BY_AXIS = {
    axis: {flip.token: action for action, flip in FLIPS.items() if flip.axis == axis}
    for axis in _STEPS
}

PUBLISHED: dict[str, FlipDict | CommandDict] = {
    **{action: FlipDict(type="flip", token=f.token, axis=f.axis) for action, f in FLIPS.items()},
    **{command: CommandDict(type=command) for command in (UNDO, NEXT_ROOM, FINISH)},
}
"""Each action as the server lists it. All answers share these, and only ever serialize them."""


def read_action(value: object) -> str | None:
    if isinstance(value, str):
        return _SPELLINGS.get(value) or _SPELLINGS.get(" ".join(value.lower().split(maxsplit=2)))
    if type(value) is GapFlipFlip:
        flips = _BY_AXIS[value.axis]
        return flips.get(value.token) or flips.get(
            value.token.strip().upper(), flips[_NOT_A_LETTER]
        )
    if type(value) is GapFlipCommand:
        return _SPELLINGS[value.type]
    return None
