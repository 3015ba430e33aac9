"""Gravity Flip as clients see it."""

from typing import Annotated, Any, Literal, get_args

from pydantic import BeforeValidator, Field, WithJsonSchema
from typing_extensions import TypeAliasType

from flipgames.contract.answers import Session
from flipgames.engine.fields import Output, pattern_in_any_case, tidy_word
from flipgames.engine.game import Level

MAX_OBSTACLES = 200

Side = Literal["floor", "ceiling"]
Gravity = Literal["down", "up"]
Status = Literal["playing", "deadlocked", "completed"]
LegalAction = Literal["advance", "flip-advance"]

# It is one named schema, so that a generated client can compare a runner's side with an obstacle's.
GravityFlipSide = TypeAliasType(
    "GravityFlipSide", Annotated[Side, Field(description="One of a corridor's two sides.")]
)

Action = Annotated[
    Any,  # Any JSON value is an action, though most are no-ops.
    WithJsonSchema(
        {
            "description": "`advance` or `flip-advance`, in any letter case; `Flip + Advance` "
            "works too. Any other value is a no-op.",
            "anyOf": [{"type": "string", "enum": ["advance", "flip-advance"]}, {}],
        }
    ),
]


_Obstacle = Annotated[
    Side,
    BeforeValidator(tidy_word),
    WithJsonSchema(
        {
            "description": "`floor` or `ceiling`, in any letter case.",
            "type": "string",
            "pattern": pattern_in_any_case(get_args(Side)),
            "examples": ["floor", "ceiling"],
        }
    ),
]


class GravityFlipLevel(Level):
    """A corridor. Clearing it scores 200."""

    obstacles: Annotated[
        list[_Obstacle], Field(min_length=1, max_length=MAX_OBSTACLES, fail_fast=True)
    ]
    """The side that is blocked in each column, from column 2 on."""


class GravityFlipFailure(Output):
    """A collision: where it happened, and with which action."""

    level: int
    column: int
    """The column that the runner stood on."""
    action: LegalAction


class GravityFlipState(Output):
    """Where a run stands. Levels and columns count from 1."""

    status: Status
    level: int
    level_count: int
    name: str | None
    """The level's name. Show it as text, never as HTML."""
    column: int
    column_count: int
    side: GravityFlipSide
    gravity: Gravity
    score: int
    corridor: list[GravityFlipSide | None]
    """Item i is the obstacle of column i + 1."""
    path: list[GravityFlipSide]
    """The runner's side in each column so far."""
    failures: list[GravityFlipFailure]
    """This level's different collisions. The second deadlocks the run."""


class GravityFlipSession(Session[GravityFlipState, LegalAction]):
    """One player's run."""

    game: Literal["gravity-flip"]


class GravityFlipEffect(Output):
    """The place that the runner entered or hit."""

    action: LegalAction
    level: int
    column: int
    side: GravityFlipSide
