"""What clients send, for any game."""

import re
from collections.abc import Iterable
from itertools import combinations
from typing import Annotated, ClassVar, Generic, Literal, Self, TypeVar

from pydantic import AwareDatetime, BeforeValidator, ConfigDict, Field, StrictBool, model_validator
from typing_extensions import TypeAliasType

from flipgames.engine.fields import (
    AS_JSON_INTEGER,
    MAX_LEVELS,
    MAX_LOCAL_LEVELS,
    UNSET,
    Blank,
    Count,
    ExactName,
    Input,
    Json,
    has_values,
    invalid,
)
from flipgames.engine.game import Level
from flipgames.engine.generate import Generate
from flipgames.engine.levels import Suite
from flipgames.engine.permissions import Permission
from flipgames.engine.saves import MAX_ACTIONS

ActionT = TypeVar("ActionT")
LevelT = TypeVar("LevelT", bound=Level)
SaveT = TypeVar("SaveT")
StepT = TypeVar("StepT")

MAX_ITEMS = 1_000
MAX_FRAMES = 1_000
MAX_STANDINGS = 100
MAX_PLAYER_LENGTH = 255
DEFAULT_RANKED_ACTIONS = 10_000
DEFAULT_EPISODE_ACTIONS = 500

Levels = Annotated[list[LevelT], Field(min_length=1, max_length=MAX_LEVELS)]
_LevelsIfAny = Annotated[
    list[LevelT],
    Field(min_length=1, max_length=MAX_LEVELS, json_schema_extra=lambda one: one.pop("minItems")),
]
"""For a request that has other sources too. It says itself when an empty list is refused."""
_Version1 = Annotated[int, Field(strict=True, ge=1, le=1), AS_JSON_INTEGER]
_MaxActions = Annotated[int, Field(strict=True, ge=1, le=1_000_000), AS_JSON_INTEGER]

_SessionId = Annotated[str, Field(max_length=64)]

_SOURCES: dict[str, object] = {"levels": [], "generate": None, "save": None}
_CARD_SOURCES: dict[str, object] = {"suite": "", "levels": [], "generate": None}


def _never(*cases: Json) -> ConfigDict:
    """Publishes what a validator refuses. The contract for generators leaves out all of it."""
    return ConfigDict(json_schema_extra={"not": {"anyOf": [*cases]}})


def _two_of(*fields: str) -> list[Json]:
    return [has_values(*pair) for pair in combinations(fields, 2)]


def _none_of(*fields: str) -> Json:
    return {"not": {"anyOf": [has_values(field) for field in fields]}}


def _only_no_levels(*sources: str) -> Json:
    empty = {"type": "array", "items": {}, "maxItems": 0}
    return {"required": ["levels"], "properties": {"levels": empty}, **_none_of(*sources)}


class _HasSources(Input):
    """An empty source counts as left out if another is set. Alone, it is refused as a mistake."""

    sources: ClassVar[dict[str, object]]
    """Each source, and its empty value if it has one."""

    @model_validator(mode="before")
    @classmethod
    def _drop_empty_sources(cls, value: object) -> object:
        if not isinstance(value, dict) or all(value.get(name) in UNSET for name in cls.sources):
            return value
        return {k: v for k, v in value.items() if k not in cls.sources or v != cls.sources[k]}


def _count_given(request: Input, fields: Iterable[str]) -> int:
    return sum(getattr(request, field) is not None for field in fields)


class Ranked(Input):
    """Count every action for the session's record, and refuse hint, preview, fork and load."""

    max_actions: _MaxActions | None = None
    """If left out, 10,000, or twice what the levels need if they need more."""


Forbiddable = TypeAliasType(
    "Forbiddable", Annotated[Permission, Field(description="Something that a session can forbid.")]
)
_Forbid = Annotated[list[Forbiddable], Field(max_length=16, fail_fast=True)]


class _TakesLevelFile(Input):
    """The fields that a level file has beside `levels`, so that it can be posted as it is."""

    json_schema: str | None = Field(default=None, alias="$schema")
    """Lets a level file be posted as it is. The server ignores it."""
    format_version: _Version1 | None = None
    """The level file's version; 1 if left out, in every release."""
    title: ExactName | None = None
    """For people who read the file. It is ignored, as is `author`."""
    author: ExactName | None = None


class CreateRequest(_TakesLevelFile, _HasSources, Generic[LevelT, SaveT]):
    """What to play: one of `levels`, `generate` and `save`, or else the campaign."""

    model_config = _never(
        *_two_of(*_SOURCES), has_values("save", "ranked"), _only_no_levels(*_SOURCES)
    )
    sources = _SOURCES

    levels: _LevelsIfAny[LevelT] | None = None
    generate: Generate | None = None
    save: SaveT | None = None
    ranked: Ranked | None = None
    """Makes the session ranked, so that the server scores it. It cannot be used with `save`."""
    forbid: _Forbid | None = None
    """Operations that the player may not use. They are refused with `not_permitted`, unless the
    request has the server's API key."""

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if _count_given(self, _SOURCES) > 1:
            raise invalid("Send only one of levels, generate and save")
        if self.ranked and self.save is not None:
            raise invalid("A ranked session starts from the beginning; leave out save", "ranked")
        return self


ScorecardSuite = TypeAliasType(
    "ScorecardSuite", Annotated[Suite, Field(description="A fixed set of levels with proven pars.")]
)
_Suite = Annotated[
    ScorecardSuite | None,
    BeforeValidator(lambda suite: suite, json_schema_input_type=ScorecardSuite | Blank | None),
]


class _ScoredLevels(_TakesLevelFile, _HasSources, Generic[LevelT]):
    model_config = _never(*_two_of(*_CARD_SOURCES), _none_of(*_CARD_SOURCES))
    sources = _CARD_SOURCES

    suite: _Suite = None
    levels: _LevelsIfAny[LevelT] | None = None
    generate: Generate | None = None
    name: ExactName | None = None

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if _count_given(self, _CARD_SOURCES) != 1:
            raise invalid("Send exactly one of suite, levels and generate")
        return self


class ScorecardRequest(_ScoredLevels[LevelT], Generic[LevelT]):
    """What to be scored on: one of `suite`, `levels` and `generate`."""

    max_actions: _MaxActions | None = None
    """For each session. If left out, 500, or twice the highest par if that is above 500. In a game
    with its own score, 10,000."""
    forbid: _Forbid | None = None
    """Operations that the player may not use. They are refused with `not_permitted`, unless the
    request has the server's API key."""


class ContestGenerate(Generate):
    """Levels made from a seed."""

    seed: Count | None = None
    """If left out, the server picks one, and keeps it secret until the contest closes."""


def _as_moment(value: object) -> object:
    """Pydantic alone would also take a number, which could be seconds or milliseconds."""
    if value in (None, "") or re.match(r"\d{4}-\d\d-\d\d.", str(value)):
        return value or None
    raise invalid("Send a date, a time and its offset, such as 2030-01-31T18:00:00Z")


_Moment = Annotated[
    AwareDatetime | None,
    BeforeValidator(_as_moment, json_schema_input_type=AwareDatetime | Blank | None),
]


class ContestRequest(_ScoredLevels[LevelT], Generic[LevelT]):
    """What every entry plays: one of `suite`, `levels` and `generate`."""

    generate: ContestGenerate | None = None
    max_actions: _MaxActions | None = None
    """For each entry. If left out, 10,000, or twice what the levels need if they need more."""
    opens_at: _Moment = None
    """It takes no entries before this. If left out, it opens at once, and a day at its start."""
    closes_at: _Moment = None
    """A time in the future. If left out, it never closes, and a day closes an hour after its end.
    """
    open: StrictBool | None = None
    """Whether any visitor can enter, even on a server that has an API key."""


class ContestChange(Input):
    """A new close for a contest that is still running."""

    closes_at: Literal["now"] | Annotated[AwareDatetime, BeforeValidator(_as_moment)]
    """A time that has passed means now."""


class EntryRequest(Input):
    """Who is entering a contest."""

    name: ExactName | None = None
    """What the standings show."""
    player: Annotated[str, Field(max_length=MAX_PLAYER_LENGTH)] | None = None
    """A private id for this person. The same one always gets the same session, so without the API
    key it must be a random UUID. A site that has accounts refuses it, and takes the account."""


class EntryChange(Input):
    """A new name for an entry."""

    name: ExactName | None
    """Null takes the name away."""
    player: Annotated[str, Field(max_length=MAX_PLAYER_LENGTH)] | None = None
    """The random UUID that a visitor entered with, to show that the entry is their own."""


class EmptyRequest(Input):
    """A body with no fields."""


class ChangeRequest(Input):
    """A change to a session."""

    expected_version: Count | None = None
    """The session's `version` as you last saw it. If it has changed since, the request is refused
    with `version_conflict`."""


class ActionRequest(ChangeRequest, Generic[ActionT]):
    """One action."""

    action: ActionT


class BatchRequest(ChangeRequest, Generic[ActionT]):
    """Actions to play in order and store as one change."""

    actions: Annotated[list[ActionT], Field(max_length=MAX_ITEMS, fail_fast=True)]


class LoadRequest(ChangeRequest, Generic[SaveT]):
    """A save to replace the run with."""

    save: SaveT


class Step(ActionRequest[ActionT], Generic[ActionT]):
    """One action for one session."""

    session_id: _SessionId


class StepsRequest(Input, Generic[StepT]):
    """Actions for many sessions, played in order."""

    steps: Annotated[list[StepT], Field(max_length=MAX_ITEMS, fail_fast=True)]


class RecordsRequest(Input):
    """Ranked sessions whose records are wanted."""

    session_ids: Annotated[list[_SessionId], Field(max_length=MAX_ITEMS, fail_fast=True)]


class ReplayRequest(Input, Generic[LevelT, ActionT, SaveT]):
    """What to play from the start, with no session: `actions`, or else a `save`."""

    model_config = _never(
        has_values("save", "actions"),
        has_values("save", "levels"),
        {"allOf": [_none_of("save"), {"properties": {"actions": {"type": "null"}}}]},
        _only_no_levels("save"),
    )

    levels: _LevelsIfAny[LevelT] | None = None
    """The levels to play the actions on. If left out, the campaign."""
    actions: Annotated[list[ActionT], Field(max_length=MAX_ACTIONS, fail_fast=True)] | None = None
    save: SaveT | None = None
    """A save to replay. Send it without `levels` and `actions`."""
    frames: StrictBool | None = None
    """Whether to add a frame for each action, up to 1,000 in one answer."""
    first_frame: Count | None = None
    """Where the frames start, counted from 0. To go on, send an answer's `next_frame`."""
    distances: StrictBool | None = None
    """Whether to give frames, with `distance` and `best` in each. It is refused if hints are."""

    @model_validator(mode="before")
    @classmethod
    def _drop_empty_lists_beside_a_save(cls, value: object) -> object:
        if not (isinstance(value, dict) and value.get("save")):
            return value
        return {k: v for k, v in value.items() if k not in ("levels", "actions") or v != []}

    @model_validator(mode="after")
    def _actions_or_save(self) -> Self:
        if self.save is None and self.actions is None:
            raise invalid("Send actions, or else a save", "actions")
        if self.save is not None and _count_given(self, ("levels", "actions")):
            raise invalid("A save has its own levels and actions; send it without them")
        return self


class CheckRequest(_TakesLevelFile, Generic[LevelT]):
    """Levels to solve."""

    levels: Levels[LevelT]
    analysis: StrictBool | None = None
    """Whether to add each level's `analysis`."""


class LevelFile(_TakesLevelFile, Generic[LevelT]):
    """A file of levels."""

    levels: Levels[LevelT]


class LocalLevelFile(_TakesLevelFile, Generic[LevelT]):
    """A file of levels that need not fit a session."""

    levels: Annotated[list[LevelT], Field(min_length=1, max_length=MAX_LOCAL_LEVELS)]
