"""Gap Flip's states and actions as clients see them."""

from typing import Annotated, Literal, get_args

from pydantic import BeforeValidator, Discriminator, Field, Tag

from flipgames.contract.answers import Session
from flipgames.engine.fields import Input, Output, Variant

Axis = Literal["horizontal", "vertical"]
Status = Literal["playing", "solved", "completed"]
CommandType = Literal["undo", "next-room", "finish"]


class GapFlipFlip(Input):
    """Mirror a token in its corridor."""

    type: Literal["flip"]
    token: str
    """The token's letter."""
    axis: Axis


class GapFlipCommand(Variant):
    """Take back a flip, or leave a solved room."""

    null_fields = ("token", "axis")

    type: CommandType


def _kind(value: object) -> str | None:
    if isinstance(value, str):
        return "text"
    kind = value.get("type") if type(value) is dict else getattr(value, "type", None)
    if kind == "flip":
        return "flip"
    return "command" if kind in ("undo", "next-room", "finish") else None


_PLAIN_FLIPS = {
    (token, axis): f"{token} {axis[0]}" for token in "ABCDEFGH" for axis in get_args(Axis)
}


def _shorten(value: object) -> object:
    """A flip that is written as the server lists it becomes its text, which needs no model."""
    if type(value) is dict and len(value) == 3 and value.get("type") == "flip":
        try:
            return _PLAIN_FLIPS[value["token"], value["axis"]]
        except (KeyError, TypeError):
            pass
    return value


LegalAction = GapFlipFlip | GapFlipCommand
# Pydantic would otherwise try every listed flip as a command too, which doubles a client's work.
_ListedAction = Annotated[LegalAction, Field(union_mode="left_to_right")]
Action = Annotated[
    Annotated[GapFlipFlip, Tag("flip")]
    | Annotated[GapFlipCommand, Tag("command")]
    | Annotated[str, Tag("text")],
    Discriminator(
        _kind,
        custom_error_type="action",
        custom_error_message='An action is text such as "A horizontal", or an object whose type '
        "is flip, undo, next-room or finish",
    ),
    BeforeValidator(_shorten),
    Field(
        description="An object, or text in any letter case: `A horizontal`, `a v`, `undo`, "
        "`next room`, `finish`. Unknown text is a no-op."
    ),
]


class GapFlipCell(Output):
    """A place in the room, counted from 0 at the top left."""

    x: int
    y: int


class GapFlipLandings(Output):
    """Where each flip would put a token; null when the gaps are equal."""

    horizontal: GapFlipCell | None
    vertical: GapFlipCell | None


class GapFlipSpan(Output):
    """A corridor's first and last cell: their x in a row, and their y in a column."""

    first: int
    last: int


class GapFlipCorridors(Output):
    """The floor that a token can flip in. Its gaps are the parts on its two sides."""

    horizontal: GapFlipSpan
    vertical: GapFlipSpan


class GapFlipToken(Output):
    """A token, its goal and its two flips."""

    id: str
    """A letter from A to H."""
    color: str
    position: GapFlipCell
    goal: GapFlipCell
    matched: bool
    """Whether it stands on its own goal."""
    flips: GapFlipLandings
    corridors: GapFlipCorridors | None = None
    """It can be missing only from an answer that an idempotency key repeats."""


class GapFlipState(Output):
    """Where a run stands. Levels count from 1."""

    status: Status
    level: int
    level_count: int
    name: str | None
    """The room's name. Show it as text, never as HTML."""
    width: int
    height: int
    grid: list[str]
    """Rows of `#` for wall and `.` for floor."""
    tokens: list[GapFlipToken]
    """In letter order."""
    moves: int
    """The flips made in this room, without those that undo or restart took back."""
    par: int | None
    """The fewest flips that solve the room, if its level says."""
    can_undo: bool


class GapFlipSession(Session[GapFlipState, _ListedAction]):
    """One player's run."""

    game: Literal["gap-flip"]


class GapFlipEffect(Output):
    """What moved. The token and its cells are null when a room is left."""

    action: _ListedAction
    token: str | None
    from_: GapFlipCell | None = Field(alias="from")
    to: GapFlipCell | None
