"""An author's models as JSON, in one order and with nothing lost."""

import re
from collections.abc import Mapping, Set
from contextlib import suppress
from functools import cache
from typing import Any

from pydantic import AliasChoices, BaseModel, ValidationError
from pydantic.fields import FieldInfo
from pydantic.json_schema import JsonSchemaMode
from pydantic_core import to_json, to_jsonable_python

from flipgames.engine.fields import Json


def shown(state: BaseModel, by_alias: bool = True) -> Json:
    dumped: Json = state.model_dump(mode="json", by_alias=by_alias)
    return _in_order(state, dumped) if _may_have_sets(type(state)) else dumped


def written(level: BaseModel) -> Json | None:
    """JSON that gives this level back, or None if there is none.

    Pydantic's own comes first, since it runs the author's serializers. But it is for showing, and
    may lose a null, an alias or an excluded field.
    """
    usual: Json = _in_order(level, level.model_dump(mode="json", exclude_none=True))
    if (read_back := _fields_in(usual, type(level))) == dict(level):
        return usual
    whole: Json = _whole(level)
    # JSON has no tuples, so a field with a loose type may come back a little different from both.
    if _fields_in(whole, type(level)):
        return whole
    return usual if read_back else None


def _fields_in(form: Json, model: type[BaseModel]) -> Json | None:
    with suppress(ValidationError):
        return dict(model.model_validate_json(to_json(form)))
    return None


def key_of(name: str, field: FieldInfo) -> str:
    """What the field is called in JSON that is read."""
    alias = field.validation_alias
    first = alias.choices[0] if isinstance(alias, AliasChoices) else alias
    return first if isinstance(first, str) else name


@cache
def _may_have_sets(model: type[BaseModel]) -> bool:
    model.model_rebuild()
    schema = str(model.__pydantic_core_schema__)
    return bool(re.search(r"'type': '(set|frozenset|any|function-plain)'", schema))


def _whole(value: Any) -> Any:
    match value:
        case BaseModel():
            return {
                key_of(name, field): _whole(getattr(value, name))
                for name, field in type(value).model_fields.items()
                if not (getattr(value, name) is field.default is None)
            } | _whole(value.model_extra or {})
        case Mapping():
            return to_jsonable_python({key: _whole(item) for key, item in value.items()})
        case Set():
            return _sorted([*map(_whole, value)])
        case list() | tuple():
            return [*map(_whole, value)]
    return to_jsonable_python(value)


def _in_order(value: Any, dumped: Any) -> Any:
    """A set's order differs from one process to the next, so each list that was one is sorted."""
    match value, dumped:
        case BaseModel(), dict():
            for name, field in type(value).model_fields.items():
                for key in {name, field.serialization_alias} & dumped.keys():
                    dumped[key] = _in_order(getattr(value, name), dumped[key])
        case Mapping(), dict() if len(value) == len(dumped):
            return dict(zip(dumped, map(_in_order, value.values(), dumped.values()), strict=True))
        case Set() | list() | tuple(), list() if len(value) == len(dumped):
            items = [*map(_in_order, value, dumped)]
            return _sorted(items) if isinstance(value, Set) else items
    return dumped


def _sorted(items: list[Any]) -> list[Any]:
    try:
        return sorted(items)
    except TypeError:
        return sorted(items, key=to_json)


def whole_schema(model: type[BaseModel], mode: JsonSchemaMode) -> Json:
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
