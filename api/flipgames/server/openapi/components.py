"""The named schemas of the OpenAPI document."""

import json
import re
from typing import Any

from pydantic import TypeAdapter
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core.core_schema import WithDefaultSchema

from flipgames.engine.fields import Json

_REFERENCE = re.compile(r'"#/components/schemas/([^"]+)"')


class _WithoutNullDefaults(GenerateJsonSchema):
    """Leaves out `default: null`, since TypeScript generators make such a field required."""

    def default_schema(self, schema: WithDefaultSchema) -> JsonSchemaValue:
        generated = super().default_schema(schema)
        return {k: v for k, v in generated.items() if (k, v) != ("default", None)}


def schema_ref(name: str) -> Json:
    return {"$ref": f"#/components/schemas/{name}"}


def json_schema(annotation: Any) -> Json:
    return TypeAdapter(annotation).json_schema(
        ref_template=schema_ref("{model}")["$ref"], schema_generator=_WithoutNullDefaults
    )


def standalone_schema(title: str, annotation: Any) -> Json:
    dialect = "https://json-schema.org/draft/2020-12/schema"
    return {"$schema": dialect, **TypeAdapter(annotation).json_schema(), "title": title}


def add_schema(schemas: Json, name: str, annotation: Any) -> None:
    """Add the schema of `annotation`, and those that it refers to."""
    schema = json_schema(annotation)
    schemas |= schema.pop("$defs", {})
    schemas[name] = schema


def drop_field_titles(schemas: Json) -> None:
    """A field's title only repeats its name, and generators make a needless type of each."""
    for schema in schemas.values():
        for field in schema.get("properties", {}).values():
            field.pop("title", None)


def reachable(schemas: Json, start: Json) -> Json:
    """The named schemas that `start` refers to, directly or not."""
    found: Json = {}
    while names := {*_REFERENCE.findall(json.dumps(start))} & schemas.keys() - found.keys():
        found |= (start := {name: schemas[name] for name in names})
    return found
