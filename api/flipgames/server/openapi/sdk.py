"""The contract for client generators, derived from the exact one.

The server takes an action as text or as an object, a word in any letter case, and empty fields
that do not apply. The exact contract says all that, and generators make poor types of it. This one
keeps only the canonical way to write each request, so whatever it allows the server takes, with the
one exception that it does not say which fields of a request exclude each other.
"""

from collections.abc import Callable, Sequence
from copy import deepcopy
from typing import Any

from flipgames.contract.api_models import api_models
from flipgames.engine.fields import Json, pattern_in_any_case
from flipgames.engine.game import AnyGame
from flipgames.server.openapi.components import json_schema, schema_ref

_NOTE = (
    "\nThis is the document for client generators. It has only the canonical form of each request;"
    " `/openapi.json` is the exact contract.\n"
)
_ACTION_FIELDS = ("action", "actions", "legal_actions")
_WORDS = ("description", "title", "examples")


def build_sdk_openapi(exact: Json, games: Sequence[AnyGame]) -> Json:
    document = deepcopy(exact)
    document["info"]["description"] += _NOTE
    schemas = document["components"]["schemas"]
    for game in games:
        _name_the_action(schemas, game, games)
    _use_enums_for_words(schemas)
    _change_each(schemas, _drop_what_generators_misread)
    for path in document["paths"].values():
        for operation in path.values():
            _type_events_by_their_data(operation)
    document["components"]["schemas"] = dict(sorted(schemas.items()))
    return document


def _change_each(value: Any, change: Callable[[Json], None]) -> None:
    """Apply `change` to every schema among these, at any depth, innermost first."""
    for schema in value.values() if isinstance(value, dict) else value:
        for keyword in "properties", "anyOf", "oneOf":
            _change_each(schema.get(keyword, ()), change)
        _change_each([schema["items"]] if "items" in schema else (), change)
        change(schema)


def _without_words(schema: Json) -> Json:
    return {key: value for key, value in schema.items() if key not in (*_WORDS, "$defs")}


def _refer(schema: Json, name: str) -> None:
    schema.clear()
    schema.update(schema_ref(name))


def _name_the_action(schemas: Json, game: AnyGame, games: Sequence[AnyGame]) -> None:
    """Use one named schema for an action, both in requests and in `legal_actions`."""
    prefix, prefixes = api_models(game).prefix, (api_models(one).prefix for one in games)
    longer_prefixes = tuple(one for one in prefixes if len(one) > len(prefix))
    sent, listed = (
        _without_words(json_schema(one)) for one in (game.models.action, game.models.legal_action)
    )

    def replace_actions(schema: Json) -> None:
        # An action may be a plain string, so only the field's name tells it from other strings.
        for name, field in schema.get("properties", {}).items():
            given = field["anyOf"][0] if name == "actions" and "anyOf" in field else field
            action = given.get("items", given)
            if name in _ACTION_FIELDS and _without_words(action) in (sent, listed):
                _refer(action, f"{prefix}Action")
            elif name == "best" and field.get("anyOf", [])[:-1] == listed.get("anyOf", [listed]):
                field["anyOf"][:-1] = [schema_ref(f"{prefix}Action")]

    # A save's actions are text, and a level's fields are its author's, whatever their names.
    for name in schemas.keys() - {f"{prefix}Save", f"{prefix}Level"}:
        if name.startswith(prefix) and not name.startswith(longer_prefixes):
            replace_actions(schemas[name])
    named = (
        _one_object_for_each_type(schemas, prefix, listed["anyOf"]) if "anyOf" in listed else listed
    )
    schemas[f"{prefix}Action"] = {"description": "An action.", **named}


def _one_object_for_each_type(schemas: Json, prefix: str, members: list[Json]) -> Json:
    names = {}
    for member in members:
        schema = schemas.pop(member["$ref"].rpartition("/")[2])
        tag = schema["properties"]["type"]
        for kind in tag.get("enum") or [tag["const"]]:
            name = names[kind] = prefix + kind.title().replace("-", "")
            properties = {**schema["properties"], "type": {"type": "string", "const": kind}}
            schemas[name] = {**schema, "title": name, "properties": properties}
    mapping = {kind: schema_ref(name)["$ref"] for kind, name in names.items()}
    return {
        "oneOf": list(map(schema_ref, names.values())),
        "discriminator": {"propertyName": "type", "mapping": mapping},
    }


def _use_enums_for_words(schemas: Json) -> None:
    enums = {
        pattern_in_any_case(one["enum"]): name for name, one in schemas.items() if "enum" in one
    }

    def replace(schema: Json) -> None:
        if schema.get("pattern") in enums:
            _refer(schema, enums[schema["pattern"]])

    _change_each(schemas, replace)


def _drop_what_generators_misread(schema: Json) -> None:
    schema.pop("not", None)
    if "anyOf" in schema:
        # An enum's words may also be blank or in another letter case, which no typed client needs.
        spellings = [pattern_in_any_case(one["enum"]) for one in schema["anyOf"] if "enum" in one]
        schema["anyOf"] = [
            one
            for one in schema["anyOf"]
            if one.get("maxLength") != 0 and one.get("pattern") not in spellings
        ]
    if "levels" in schema.get("properties", {}):
        for levels in schema["properties"]["levels"].get("anyOf", ())[:1]:
            levels["minItems"] = 1
    if schema.pop("propertyNames", None):
        schema["additionalProperties"] = False
    if "const" in schema:
        schema["enum"] = [schema.pop("const")]
    schema.get("properties", {}).pop("$schema", None)


def _type_events_by_their_data(operation: Json) -> None:
    """Generated clients parse each event's data, and give the caller that."""
    stream = operation["responses"].get("200", {}).get("content", {}).get("text/event-stream")
    if stream:
        events = stream["schema"]["oneOf"]
        stream["schema"] = {"oneOf": [one["properties"]["data"]["contentSchema"] for one in events]}
        stream.pop("examples", None)
