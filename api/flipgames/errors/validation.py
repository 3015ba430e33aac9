"""Pydantic's errors in plain words, without the input that caused them."""

from collections.abc import Iterable

from pydantic_core import ErrorDetails

from flipgames.errors.refusal import Fault

_MAX_FAULTS = 10
_MAX_KEY_LENGTH = 40

_PLAIN = {
    "missing": "This field is required",
    "extra_forbidden": "Unknown field; remove it or correct its spelling",
    "model_type": "Expected a JSON object",
    "model_attributes_type": "Expected a JSON object",
    "list_type": "Expected a JSON array",
    "too_long": "Too many items; the most is {max_length}",
    "too_short": "Too few items; the least is {min_length}",
    "union_tag_invalid": "The type must be one of {expected_tags}",
    "union_tag_not_found": "The field type is required",
}


def faults_in(document: object, errors: Iterable[ErrorDetails]) -> list[Fault]:
    """The first few of `errors`, each with its place in `document`."""
    faults = []
    for error in errors:
        context = error.get("ctx", {})
        plain = _PLAIN.get(error["type"])
        detail = plain.format_map(context) if plain else error["msg"]
        path = _place(document, error["loc"], missing=error["type"] == "missing")
        faults.append(Fault((*path, *context.get("path", ())), f"{detail}."))
        if len(faults) == _MAX_FAULTS:
            break
    return faults


def _place(value: object, location: tuple[str | int, ...], *, missing: bool) -> list[str | int]:
    """The location without the union tags that Pydantic puts in, which lead nowhere."""
    path: list[str | int] = []
    for part in location:
        if isinstance(value, list) and isinstance(part, int):
            path.append(part)
            value = value[part]
        elif isinstance(value, dict) and part in value:
            path.append("".join(c if c.isprintable() else "?" for c in str(part)[:_MAX_KEY_LENGTH]))
            value = value[part]
    return [*path, *location[-1:]] if missing else path
