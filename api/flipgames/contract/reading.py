"""From bytes to JSON, and from validation errors to refusals."""

import json
from collections.abc import Container, Sequence

from pydantic_core import ErrorDetails, from_json

from flipgames.errors.codes import ProblemCode
from flipgames.errors.refusal import Fault, Refusal
from flipgames.errors.validation import faults_in

MAX_BODY_BYTES = 4 * 1024 * 1024
MAX_FIELDS = 16
_MAX_LEVEL_FIELDS = 128
_MAX_UNCHECKED_FIELDS = 8_000
"""No batch, steps or save has this many in all, so none pays to have each object checked."""


def decode(data: bytes) -> str:
    """Text as editors save it: UTF-8, UTF-16 or UTF-32, with or without a byte order mark."""
    try:
        return data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        detail = f"Byte {error.start + 1} is not valid Unicode. Save or send the text as UTF-8."
        raise Refusal("malformed_json", detail) from None


def parse(data: bytes | str, checks_fields: bool = True) -> object:
    """Unlike `json.loads`, this refuses NaN, lone surrogates and deep nesting."""
    text = decode(data) if isinstance(data, bytes) else data
    try:
        document: object = from_json(text, allow_inf_nan=False)
    except ValueError as error:
        raise Refusal("malformed_json", f"This is not valid JSON: {error}. Correct it.") from None
    # Pydantic builds an error for each unknown field, however many there are.
    if checks_fields and text.count(":") > _MAX_UNCHECKED_FIELDS and has_too_many_fields(document):
        detail = f"An object has more than {MAX_FIELDS} fields. Remove the unknown ones."
        raise Refusal.without_field("invalid_request", detail)
    return document


def has_too_many_fields(value: object) -> bool:
    """What a level's fields hold is its game's to bound."""
    if type(value) is dict:
        if type(levels := value.get("levels")) is list:
            if any(type(one) is dict and len(one) > _MAX_LEVEL_FIELDS for one in levels):
                return True
            value = value | {"levels": None}
        return len(value) > MAX_FIELDS or any(map(has_too_many_fields, value.values()))
    return type(value) is list and any(map(has_too_many_fields, value))


def refusal_of(
    body: object, errors: Sequence[ErrorDetails], fields: Container[str] = ()
) -> Refusal:
    """The refusal of a body that a model with these `fields` rejected with `errors`."""
    if field := next((name for name in _fields_that_could_hold(body) if name in fields), None):
        detail = f'The body is what its field {field} should hold. Wrap it: {{"{field}": ...}}.'
        return Refusal("invalid_request", detail, [Fault(faults_in(body, errors)[0].path, detail)])
    # A later format may differ in any way, so its version is the only fault worth naming.
    if versions := [error for error in errors if _is_unknown_version(error)]:
        return Refusal(
            "unsupported_save_version",
            "This server does not know the save's version. Open it on the release that made it, "
            "or on a newer one.",
            faults_in(body, versions),
        )
    if versions := [error for error in errors if _is_newer_level_file(error)]:
        detail = "This level file is newer than this server. Open it on a newer release."
        return Refusal("invalid_level", detail, faults_in(body, versions))
    faults = faults_in(body, errors)
    return Refusal(_code_of(errors[0]), explain(faults[0]), faults)


def _fields_that_could_hold(body: object) -> tuple[str, ...]:
    """For a body that looks like the value of one field, the names that the field may have."""
    match body:
        case {"save": _} | {"action": _} | {"generate": _}:
            return ()
        case {"format": "flipgames-save"}:
            return ("save",)
        case {"type": _}:
            return ("action",)
        case {"seed": _}:
            return ("generate",)
        case str():
            return ("action",)
        case list():
            return ("actions", "steps", "levels")
    return ()


def _code_of(error: ErrorDetails) -> ProblemCode:
    place = error["loc"]
    if not place or (len(place) == 1 and error["type"] in ("missing", "extra_forbidden")):
        return "invalid_request"
    by_field: dict[str | int, ProblemCode] = {"levels": "invalid_level", "save": "invalid_save"}
    return by_field.get(place[0], "invalid_request")


def explain(fault: Fault) -> str:
    return f"At {fault.pointer}: {fault.detail}" if fault.path else fault.detail


def _is_unknown_version(error: ErrorDetails) -> bool:
    fields = (("save", "format_version"), ("save", "rules_version"))
    return error["loc"] in fields and error["type"] in ("less_than_equal", "greater_than_equal")


def _is_newer_level_file(error: ErrorDetails) -> bool:
    return (error["loc"], error["type"]) == (("format_version",), "less_than_equal")
