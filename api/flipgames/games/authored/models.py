"""The published models of an authored game, made from its author's two."""

import copyreg
import json
from collections.abc import Callable
from typing import Annotated, Any, Generic, Literal, TypeVar

from pydantic import (
    BaseModel,
    Field,
    SerializationInfo,
    WithJsonSchema,
    create_model,
    model_serializer,
    model_validator,
)
from pydantic.json_schema import JsonSchemaMode

from flipgames.contract.answers import Session
from flipgames.contract.api_models import schema_prefix
from flipgames.engine.fields import Json, Output, invalid
from flipgames.engine.game import GameModels, Status
from flipgames.engine.puzzle import Level, Puzzle, State
from flipgames.engine.stated import takes_solution
from flipgames.games.authored.dumping import key_of, written
from flipgames.games.authored.rules import MAX_LEVEL_BYTES, NEXT_LEVEL, UNDO

PositionT = TypeVar("PositionT")
ActionT = TypeVar("ActionT")


class BoardCell(Output):
    """One square of a board."""

    text: str
    color: str | None = None
    """As in `#ffd23f`."""
    action: str | None = None
    """What a click or a tap on it plays, if that is legal."""
    second_action: str | None = None
    """What a right click or a long press plays."""


class _State(Output, Generic[PositionT]):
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
    cells: list[list[BoardCell]] = Field(default_factory=list)
    """The position as rows of squares, if the game has them."""
    words: str = Field(default_factory=str)
    """What the game says of the position in words. `board` ends with it."""


class _Effect(Output, Generic[ActionT]):
    """What was played."""

    action: ActionT


def models_of(
    puzzle: Puzzle[Any, Any],
    level: type[Level],
    state: type[State],
    blank_level: Callable[[], Level],
) -> GameModels:
    """`blank_level` must pickle, and gives an empty level for pickle to fill."""

    def named(name: str, base: Any, doc: str | None, **fields: Any) -> Any:
        return create_model(schema_prefix(puzzle.id) + name, __base__=base, __doc__=doc, **fields)

    legal: Any = Literal[(*puzzle.actions, UNDO, NEXT_LEVEL)]
    position: Any = Annotated[
        as_shown(state), WithJsonSchema(_whole_schema(state, "serialization"))
    ]
    shown: Any = named("State", _State[position], _State.__doc__)
    session = Session[shown, legal]
    published = named("Level", _checked(puzzle, level), level.__doc__)
    copyreg.pickle(published, lambda value: (blank_level, (), value.__getstate__()))
    return GameModels(
        level=published,
        state=shown,
        effect=named("Effect", _Effect[legal], _Effect.__doc__),
        session=named("Session", session, Session.__doc__, game=Literal[puzzle.id]),
        action=Annotated[str, Field(description="In any letter case. Unknown text is a no-op.")],
        legal_action=legal,
    )


def _checked(puzzle: Puzzle[Any, Any], own: Any) -> Any:
    keys = {name: key_of(name, field) for name, field in own.model_fields.items()}
    spellings = {key.lower(): key for key in keys.values()}

    class Checked(own):  # type: ignore[misc]  # The base is the author's class.
        @model_validator(mode="before")
        @classmethod
        def _take_the_authors_own(cls, value: object) -> object:
            if isinstance(value, own):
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
            _check_size(values)
            try:
                start = puzzle.start(self)
            except ValueError as cause:
                raise invalid(str(cause).rstrip(".")) from None
            if (status := puzzle.status(start)) != "playing":
                raise invalid(f"The level is {status} before its first move")
            return self

        @classmethod
        def __get_pydantic_json_schema__(cls, *_: object) -> Json:
            return _whole_schema(own, "validation") | {"title": cls.__name__}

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


def _whole_schema(model: type[BaseModel], mode: JsonSchemaMode) -> Json:
    """With no named parts, since those names could be another game's too."""
    schema = model.model_json_schema(mode=mode)
    parts = schema.pop("$defs", {})

    def filled_in(value: Any, within: tuple[str, ...]) -> Any:
        if isinstance(value, list):
            return [filled_in(item, within) for item in value]
        if not isinstance(value, dict):
            return value
        if isinstance(reference := value.get("$ref"), str):
            name = reference.rpartition("/")[2]
            return {} if name in within else filled_in(parts[name], (*within, name))
        # Generators misread a null default, and a discriminator refers to parts by their names.
        kept = (item for item in value.items() if item != ("default", None))
        return {k: filled_in(v, within) for k, v in kept if k != "discriminator"}

    whole: Json = filled_in(schema, ())
    return whole
