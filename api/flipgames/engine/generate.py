"""What a generator is asked for. The flags, tools and clients all take their options from here."""

from typing import Annotated, Self

from pydantic import BeforeValidator, ConfigDict, Field, model_validator

from flipgames.engine.fields import (
    AS_JSON_INTEGER,
    Blank,
    Count,
    Input,
    Json,
    has_values,
    invalid,
    pattern_in_any_case,
    tidy_word,
)
from flipgames.engine.game import DIFFICULTIES, Difficulty

MAX_GENERATED_LEVELS = 10

_InAnyCase = Annotated[str, Field(pattern=pattern_in_any_case(DIFFICULTIES))]
_Difficulty = Annotated[
    Difficulty | None,
    BeforeValidator(
        lambda word: None if word == "" else tidy_word(word),
        json_schema_input_type=Difficulty | _InAnyCase | Blank | None,
    ),
]
_Side = Annotated[int, Field(strict=True, ge=1, le=16), AS_JSON_INTEGER]
_IS_VERSION_1 = {"required": ["version"], "properties": {"version": {"const": 1}}}


def _publish_that_figures_need_version_2(schema: Json) -> None:
    schema["not"] = {"anyOf": [{"allOf": [_IS_VERSION_1, has_values(name)]} for name in FIGURES]}


# A field that may be left out may also be null, and has no other default: TypeScript generators
# make a field required when its schema has one.
class Generate(Input):
    """Levels made from a seed. The same seed gives the same levels on every server."""

    model_config = ConfigDict(json_schema_extra=_publish_that_figures_need_version_2)

    seed: Count | None = None
    """If left out, the server picks one and keeps it secret."""
    difficulty: _Difficulty = None
    """In any letter case; `medium` if left out."""
    count: (
        Annotated[int, Field(strict=True, ge=1, le=MAX_GENERATED_LEVELS), AS_JSON_INTEGER] | None
    ) = None
    """How many levels; 1 if left out."""
    version: Annotated[int, Field(strict=True, ge=1, le=2), AS_JSON_INTEGER] | None = None
    """The generator's version. If left out, it is 1, unless one of the fields below is set."""
    width: _Side | None = None
    """Gap Flip: the room's width. If left out, the difficulty decides."""
    height: _Side | None = None
    """Gap Flip: the room's height. If left out, the difficulty decides."""
    walls: Annotated[int, Field(strict=True, ge=0, le=254), AS_JSON_INTEGER] | None = None
    """Gap Flip: the number of wall cells. If left out, the difficulty decides."""
    tokens: Annotated[int, Field(strict=True, ge=1, le=8), AS_JSON_INTEGER] | None = None
    """Gap Flip: the number of tokens. If left out, the difficulty decides."""
    par: Annotated[int, Field(strict=True, ge=1, le=1000), AS_JSON_INTEGER] | None = None
    """Gap Flip: the length of a shortest solution. If left out, the difficulty decides."""
    obstacles: Annotated[int, Field(strict=True, ge=1, le=200), AS_JSON_INTEGER] | None = None
    """Gravity Flip: the number of obstacles. If left out, the difficulty decides."""

    @property
    def figures(self) -> dict[str, int] | None:
        """None for generator 1."""
        given = {name: value for name, value in self if name in FIGURES and value is not None}
        return given if given or self.version == 2 else None

    @model_validator(mode="after")
    def _figures_need_version_2(self) -> Self:
        if self.version == 1 and self.figures:
            raise invalid("Generator 1 takes no figures; leave out version", "version")
        return self


FIGURES = tuple(
    name for name in Generate.model_fields if name not in ("seed", "difficulty", "count", "version")
)
"""What generator 2 can be asked for. Each game takes some of them."""
