"""What in a new OpenAPI document would break a program that was written against an old one."""

from collections.abc import Iterator
from typing import Any

from flipgames.engine.fields import Json

LOWER_BOUNDS = ("minimum", "exclusiveMinimum", "minLength", "minItems")
UPPER_BOUNDS = ("maximum", "exclusiveMaximum", "maxLength", "maxItems", "maxProperties")


def breaks(old: Json, new: Json) -> Iterator[str]:
    comparison = Comparison(old, new)
    for name in sorted(old["components"]["schemas"].keys() - new["components"]["schemas"].keys()):
        yield f"the schema {name} is gone"
    for path, methods in old["paths"].items():
        for method, before in methods.items():
            after = new["paths"].get(path, {}).get(method)
            found = comparison.operation(before, after) if after else ["it is gone"]
            yield from (f"{method} {path}: {one}" for one in found)
    for name in old["components"]["schemas"]:
        if name.endswith(("ClientFrame", "ServerFrame")):
            frame = {"$ref": f"#/components/schemas/{name}"}
            yield from comparison.schema(frame, frame, name, is_sent="Client" in name)


class Comparison:
    def __init__(self, old: Json, new: Json) -> None:
        self.old, self.new = old["components"]["schemas"], new["components"]["schemas"]

    def operation(self, old: Json, new: Json) -> Iterator[str]:
        if old["operationId"] != new["operationId"]:
            yield "its id has changed"
        if new.get("security") and not old.get("security"):
            yield "it now needs the API key"
        before, after = (
            {one["name"]: one for one in side.get("parameters", ())} for side in (old, new)
        )
        yield from (f"the parameter {name} is gone" for name in before.keys() - after.keys())
        for name, parameter in after.items():
            if parameter["required"] and not before.get(name, {}).get("required"):
                yield f"the parameter {name} is now required"
            if name in before:
                yield from self.schema(before[name]["schema"], parameter["schema"], name, True)
        old_body, new_body = (side.get("requestBody", {}) for side in (old, new))
        if new_body.get("required") and not old_body.get("required"):
            yield "a body is now required"
        yield from self.content(old_body, new_body, "body", is_sent=True)
        for status, before in old["responses"].items():
            after = new["responses"].get(status, {"content": {}, "gone": True})
            if (
                "gone" in after
                or before.get("headers", {}).keys() - after.get("headers", {}).keys()
            ):
                yield f"the answer {status}, or a header of it, is gone"
            yield from self.content(before, after, status, is_sent=False)

    def content(self, old: Json, new: Json, place: str, is_sent: bool) -> Iterator[str]:
        for media_type, before in old.get("content", {}).items():
            after = new.get("content", {}).get(media_type)
            if after is None:
                yield f"{place}: {media_type} is gone"
            else:
                yield from self.schema(before["schema"], after["schema"], place, is_sent)

    def schema(self, old: Json, new: Json, place: str, is_sent: bool) -> Iterator[str]:
        """What was sent must still be taken, and what is answered must still be understood."""
        before, after = members(old, self.old), members(new, self.new)
        for one in before:
            if any(not other.keys() - {"description"} for other in after):
                continue  # It now takes any value.
            alike = [other for other in after if other.get("type") == one.get("type")]
            attempts = [list(self.member(one, other, place, is_sent)) for other in alike]
            yield from min(attempts, key=len, default=[f"{place}: is no longer {one.get('type')}"])
        if not is_sent and {} not in before:
            known = {one.get("type") for one in before}
            yield from (
                f"{place}: may now be {one.get('type')}"
                for one in after
                if one.get("type") not in known
            )

    def member(self, old: Json, new: Json, place: str, is_sent: bool) -> Iterator[str]:
        before, after = values_of(old), values_of(new)
        if after and (before - after or (is_sent and not before)):
            yield f"{place}: some values are gone"
        if place.endswith("/status") and before != after:
            yield f"{place}: a status has other values"
        if is_sent:
            yield from (f"{place}: {keyword} is narrower" for keyword in narrower(old, new))
        for name, field in old.get("properties", {}).items():
            if name not in new.get("properties", {}):
                yield f"{place}/{name}: is gone"
            else:
                yield from self.schema(field, new["properties"][name], f"{place}/{name}", is_sent)
        before, after = ({*side.get("required", ())} for side in (old, new))
        for name in after - before if is_sent else before - after:
            yield f"{place}/{name}: is now {'required' if is_sent else 'optional'}"
        for part in "items", "additionalProperties":
            if isinstance(old.get(part), dict) and isinstance(new.get(part), dict):
                yield from self.schema(old[part], new[part], place, is_sent)
        pairs = zip(old.get("prefixItems", ()), new.get("prefixItems", ()), strict=False)
        for at, pair in enumerate(pairs):
            yield from self.schema(*pair, f"{place}/{at}", is_sent)


def members(schema: Json, named: Json) -> list[Json]:
    if "$ref" in schema:
        name = schema["$ref"].rpartition("/")[2]
        return members(named[name], named) if name in named else []
    union = schema.get("anyOf") or schema.get("oneOf")
    return [one for member in union for one in members(member, named)] if union else [schema]


def values_of(schema: Json) -> set[Any]:
    return {schema["const"]} if "const" in schema else {*schema.get("enum", ())}


def narrower(old: Json, new: Json) -> Iterator[str]:
    infinity = float("inf")
    yield from (one for one in LOWER_BOUNDS if new.get(one, -infinity) > old.get(one, -infinity))
    yield from (one for one in UPPER_BOUNDS if new.get(one, infinity) < old.get(one, infinity))
    if new.get("pattern") not in (None, old.get("pattern")):
        yield "pattern"
