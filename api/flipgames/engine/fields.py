"""The building blocks of every published model."""

import re
import unicodedata
from collections.abc import Iterable
from numbers import Integral
from typing import Annotated, Any, ClassVar

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    GetJsonSchemaHandler,
    model_validator,
)
from pydantic_core import CoreSchema, PydanticCustomError

from flipgames.engine.descriptions import field_descriptions

MAX_LEVELS = 100
"""In a session."""
MAX_LOCAL_LEVELS = 100_000
"""In a file for a command that takes its levels one at a time."""
MAX_SOLUTION_MOVES = 5_000

Json = dict[str, Any]
"""An object of any shape, such as a schema or a user's file. Answers have their own types."""

# A name that one server accepts must load on every other, so this does not use str.isprintable,
# whose answer depends on Python's version.
_CONTROLS = r"\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ufeff\ufffe\uffff"
UNPRINTABLE = re.compile(rf"[{_CONTROLS}\ud800-\udfff]")
_SHOWING_NOTHING = ("Cc", "Cf", "Me", "Mn", "Zl", "Zp", "Zs")
# These are letters, signs or unassigned by their category, but are drawn as empty space.
_BLANK = re.compile(
    r"[\u115f\u1160\u2065\u2800\u3164\uffa0\ufff0-\ufffc\U0001d159\U000e0000-\U000e0fff]"
)


def invalid(detail: str, *path: str | int) -> PydanticCustomError:
    """An error for a validator to raise, at `path` below the value that it checks."""
    return PydanticCustomError("invalid", "{detail}", {"path": path, "detail": detail})


class _Published(BaseModel):
    # A validator is built when it is first used, because most programs use only a few.
    model_config = ConfigDict(frozen=True, defer_build=True)

    @classmethod
    def __get_pydantic_json_schema__(cls, core: CoreSchema, handler: GetJsonSchemaHandler) -> Json:
        schema = handler(core)
        properties = handler.resolve_ref_schema(schema).get("properties", {})
        for name, text in field_descriptions(cls).items():
            field = cls.model_fields[name]
            spellings = {name, str(field.validation_alias), field.serialization_alias}
            for key in spellings.intersection(properties):
                properties[key]["description"] = text
        return schema


class Input(_Published):
    """Something that users send. Unknown fields are refused, so no misspelling is ignored."""

    model_config = ConfigDict(extra="forbid")


UNSET: tuple[object, ...] = (None, "", [])
"""What serializers write for a field that was not set. Unity's never writes null."""

Blank = Annotated[str, Field(max_length=0)]
"""For a schema, beside the type of a field that reads "" as left out."""


def has_values(*names: str) -> Json:
    """The schema of an object in which all of these fields are present and set."""
    is_set = {"not": {"enum": [*UNSET]}}
    return {"required": [*names], "properties": dict.fromkeys(names, is_set)}


def _publish_null_fields(schema: dict[str, Any], model: type["Variant"]) -> None:
    # Listing them as properties, or by a pattern, would put them into generated types.
    del schema["additionalProperties"]
    schema["propertyNames"] = {"enum": [*model.model_fields, *model.null_fields]}
    schema["not"] = {"anyOf": [has_values(name) for name in model.null_fields]}


class Variant(Input):
    """One kind in a union, which may come with the other kinds' fields unset.

    A typed language has one class for the whole union, and its serializer writes every field.
    """

    model_config = ConfigDict(json_schema_extra=_publish_null_fields)

    null_fields: ClassVar[tuple[str, ...]]

    @model_validator(mode="before")
    @classmethod
    def _drop_null_fields(cls, value: object) -> object:
        if not isinstance(value, dict):
            return value
        return {k: v for k, v in value.items() if k not in cls.null_fields or v not in UNSET}


class Output(_Published):
    """Something that the server answers. Later releases may add fields."""

    model_config = ConfigDict(validate_by_name=True)


def _as_integer(value: object) -> object:
    if type(value) is float and value.is_integer():
        return int(value)
    # NumPy's integers are Integral without being ints.
    return int(value) if not isinstance(value, int) and isinstance(value, Integral) else value


# Put after `Field(strict=True)`, this takes an integer as JSON Schema means it: 1.0 is one, while
# true and "1" are not.
AS_JSON_INTEGER = BeforeValidator(_as_integer)

# Without this, generators for typed languages choose 32 bits.
INT64 = Field(json_schema_extra={"format": "int64"})

Count = Annotated[int, Field(strict=True, ge=0, le=2**53 - 1), INT64, AS_JSON_INTEGER]
Par = Annotated[int, Field(strict=True, ge=1, le=1_000_000), AS_JSON_INTEGER]
Moves = Annotated[
    list[Annotated[str, Field(max_length=80)]],
    Field(min_length=1, max_length=MAX_SOLUTION_MOVES, fail_fast=True),
]


_SPACE = " \t\r\n\xa0"


def tidy_word(value: object) -> object:
    """A word from a fixed list, without its capitals and the space around it."""
    return value.strip(_SPACE).lower() if isinstance(value, str) else value


def pattern_in_any_case(words: Iterable[str]) -> str:
    """What `tidy_word` turns into one of `words`. JSON Schema has no flag for letter case."""
    spelt = ("".join(f"[{letter.upper()}{letter}]" for letter in word) for word in words)
    space = f"[{_SPACE.encode('unicode_escape').decode()}]*"
    return f"^{space}({'|'.join(spelt)}){space}$"


def visible(name: str | None) -> str | None:
    """None for a name that shows nothing. In any other, joiners and the like are left alone."""
    letters = _BLANK.sub("", name or "")
    shows = any(unicodedata.category(one) not in _SHOWING_NOTHING for one in letters)
    return name if shows else None


def _check_printable(name: str) -> str:
    if found := UNPRINTABLE.search(name):
        raise invalid(f"A name must be printable, and U+{ord(found[0]):04X} is not")
    return name


Name = Annotated[
    str, Field(max_length=80), AfterValidator(str.strip), AfterValidator(_check_printable)
]
"""As a level file has it, where a line end may have crept in around it."""
ExactName = Annotated[
    str,
    Field(max_length=80, json_schema_extra={"pattern": f"^[^{_CONTROLS}]*$"}),
    AfterValidator(_check_printable),
    AfterValidator(str.strip),
]
"""Its schema says all that is refused."""
