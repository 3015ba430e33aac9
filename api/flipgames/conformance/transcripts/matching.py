"""The small template language of transcripts; docs/testing/conformance.md describes it."""

import json
import re
from collections.abc import Iterator
from typing import Any
from uuid import uuid4

_VARIABLE = re.compile(r"\{\{(\w+)\}\}")
_TYPES = {"string": str, "array": list, "object": dict}
_MISSING = object()


class Variables(dict[str, Any]):
    def __missing__(self, name: str) -> str:
        if not name.startswith("uuid"):
            raise KeyError(name)
        return str(self.setdefault(name, str(uuid4())))


def fill(template: Any, variables: Variables) -> Any:
    match template:
        case str() if whole := _VARIABLE.fullmatch(template):
            return variables[whole[1]]
        case str():
            return _VARIABLE.sub(lambda found: str(variables[found[1]]), template)
        case {"$repeat": int(times), "of": part}:
            return fill(part, variables) * times
        case dict():
            return {key: fill(value, variables) for key, value in template.items()}
        case list():
            return [fill(item, variables) for item in template]
    return template


def look_up(document: Any, pointer: str) -> Any:
    for part in pointer.split("/")[1:]:
        document = document[int(part) if isinstance(document, list) else part]
    return document


def differences(expected: Any, actual: Any, place: str) -> Iterator[str]:
    """Objects may have more fields than expected. Everything else must be the same."""
    match expected:
        case {"$type": kind}:
            if not isinstance(actual, _TYPES[kind]):
                yield f"{place}: expected any {kind}, got {_show(actual)}"
        case {"$matches": pattern}:
            if not isinstance(actual, str) or not re.search(pattern, actual):
                yield f"{place}: expected text that matches {pattern}, got {_show(actual)}"
        case {"$in": list(choices)}:
            if actual not in choices:
                yield f"{place}: expected one of {_show(choices)}, got {_show(actual)}"
        case dict() if isinstance(actual, dict):
            for key, value in expected.items():
                yield from differences(value, actual.get(key, _MISSING), f"{place}/{key}")
        case list() if isinstance(actual, list) and len(actual) == len(expected):
            for index, pair in enumerate(zip(expected, actual, strict=True)):
                yield from differences(*pair, f"{place}/{index}")
        case _:
            # Python takes True for 1, and JSON does not.
            if expected != actual or isinstance(expected, bool) != isinstance(actual, bool):
                yield f"{place}: expected {_show(expected)}, got {_show(actual)}"


def _show(value: object) -> str:
    if value is _MISSING:
        return "nothing"
    text = json.dumps(value)
    return text if len(text) <= 120 else f"{text[:117]}..."
