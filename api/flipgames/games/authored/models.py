"""The published models of an authored game, made from its author's two."""

import copyreg
import json
from collections.abc import Callable
from typing import Annotated, Any, Generic, Literal, TypeVar

from pydantic import (
    Field,
    SerializationInfo,
    WithJsonSchema,
    create_model,
    model_serializer,
    model_validator,
)

from flipgames.contract.answers import Session
from flipgames.contract.api_models import schema_prefix
from flipgames.engine.fields import Count, Json, Output, invalid
from flipgames.engine.game import GameModels, Status
from flipgames.engine.puzzle import Level, State
from flipgames.engine.stated import takes_solution
from flipgames.games.authored.action_models import action_models
from flipgames.games.authored.actions import Typed
from flipgames.games.authored.dumping import key_of, whole_schema, written
from flipgames.games.authored.rules import MAX_LEVEL_BYTES, Rules

PositionT = TypeVar("PositionT")
ActionT = TypeVar("ActionT")
CellT = TypeVar("CellT")

_SCORE = Field(
    description="The level's score as it stands. Where a view hides part of the state, it is null "
    "until the level has ended.",
    json_schema_extra={"format": "double"},
)
_CHANCE_SEED = Field(
    None, description="What the level's draws follow from. If left out, the server picks one."
)


class BoardCell(Output):
    """One square of a board."""

    text: str
    color: str | None = None
    """As in `#ffd23f`."""
    action: str | None = None
    """What a click or a tap on it plays, if that is legal."""
    second_action: str | None = None
    """What a right click or a long press plays."""


class TypedBoardCell(Output):
    """One square of a board, in a game with typed actions."""

    text: str
    color: str | None = None
    """As in `#ffd23f`."""
    action: Json | None = None
    """What a click or a tap on it plays. The player gives any fields that it lacks."""
    second_action: Json | None = None
    """What a right click or a long press plays."""


class _State(Output, Generic[PositionT, CellT]):
    """Where a run stands. Levels count from 1."""

    status: Status
    """`solved` is a won level with more to come, and `deadlocked` is a lost one."""
    level: int
    level_count: int
    name: str | None
    """The level's name. Show it as text, never as HTML."""
    moves: int
    """The moves that stand in this level."""
    par: int | None
    position: PositionT
    board: str
    """The position as text."""
    cells: list[list[CellT]] = Field(default_factory=list)
    """The position as rows of squares, if the game has them."""
    words: str = Field(default_factory=str)
    """What the game says of the position in words. `board` ends with it."""


class _Effect(Output, Generic[ActionT]):
    """What was played."""

    action: ActionT


def models_of(
    rules: Rules, level: type[Level], state: type[State], blank_level: Callable[[], Level]
) -> GameModels:
    """`blank_level` must pickle, and gives an empty level for pickle to fill."""
    game_id = rules.puzzle.id

    def named(name: str, base: Any, doc: str | None, **fields: Any) -> Any:
        return create_model(schema_prefix(game_id) + name, __base__=base, __doc__=doc, **fields)

    action, legal = action_models(rules.actions, schema_prefix(game_id))
    position: Any = Annotated[as_shown(state), WithJsonSchema(whole_schema(state, "serialization"))]
    cell: Any = TypedBoardCell if isinstance(rules.actions, Typed) else BoardCell
    score = {"score": (float | None, _SCORE)} if rules.has_score else {}
    shown: Any = named("State", _State[position, cell], _State.__doc__, **score)
    session = Session[shown, legal]  # type: ignore[valid-type]
    published = named("Level", _checked(rules, level), level.__doc__)
    copyreg.pickle(published, lambda value: (blank_level, (), value.__getstate__()))
    return GameModels(
        level=published,
        state=shown,
        effect=named("Effect", _Effect[legal], _Effect.__doc__),  # type: ignore[valid-type]
        session=named("Session", session, Session.__doc__, game=Literal[game_id]),
        action=action,
        legal_action=legal,
    )


def _checked(rules: Rules, declared: type[Level]) -> Any:
    own: Any = declared
    if rules.has_chance:
        seed: Any = (Count | None, _CHANCE_SEED)
        own = create_model(own.__name__, __base__=own, __doc__=own.__doc__, chance_seed=seed)
    keys = {name: key_of(name, field) for name, field in own.model_fields.items()}
    spellings = {key.lower(): key for key in keys.values()}

    class Checked(own):  # type: ignore[misc]  # The base is the author's class.
        @model_validator(mode="before")
        @classmethod
        def _take_the_authors_own(cls, value: object) -> object:
            if isinstance(value, declared):
                return {keys.get(name, name): item for name, item in value}
            if not isinstance(value, dict):
                return value
            # Pydantic builds an error for each fault, so a level that is far too large stops here.
            _check_size({key: item for key, item in value.items() if key != "solution"}, 2)
            # The fields of a file have been put into small letters.
            return {spellings.get(key, key): item for key, item in value.items()}

        @model_serializer
        def _as_written(self, info: SerializationInfo) -> Any:
            values = written(_copy_as(own, self)) or {}
            return {key: item for key, item in values.items() if key not in (info.exclude or ())}

        @model_validator(mode="after")
        def _can_be_saved_and_played(self) -> Any:
            if (values := written(_copy_as(own, self))) is None:
                raise invalid("The level does not come back the same from its JSON")
            if takes_solution(own):
                values.pop("solution", None)
            values.pop("chance_seed", None)
            _check_size(values)
            try:
                start = rules.opening(self)
            except ValueError as cause:
                raise invalid(str(cause).rstrip(".")) from None
            if (status := rules.puzzle.status(start)) != "playing":
                raise invalid(f"The level is {status} before its first move")
            return self

        @classmethod
        def __get_pydantic_json_schema__(cls, *_: object) -> Json:
            return whole_schema(own, "validation") | {"title": cls.__name__}

    return Checked


def _copy_as(own: type[Level], level: Level) -> Level:
    return own.model_construct().model_copy(update=dict(level))


def _check_size(level: Json, allowance: int = 1) -> None:
    if (size := len(json.dumps(level, default=str))) > allowance * MAX_LEVEL_BYTES:
        raise invalid(f"A level may have {MAX_LEVEL_BYTES:,} bytes, and this has {size:,}")


def as_shown(state: type[State]) -> type[State]:
    """A model that reads a position as players get it, by its shown names and with none hidden."""
    changed: Json = {
        name: (Any, Field(None, exclude=True))
        if field.exclude
        else (field.annotation, Field(alias=field.serialization_alias or name))
        for name, field in state.model_fields.items()
        if field.exclude or key_of(name, field) != (field.serialization_alias or name)
    }
    return create_model(state.__name__, __base__=state, **changed) if changed else state
