"""A typed action as one line of text: its type, and then the value of each field.

A value is a bare word where that reads back the same, and otherwise JSON. So the line is printable
whatever its fields hold, and journals and saves can keep it as they keep any other action.
"""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property

from pydantic_core import from_json

from flipgames.engine.actions import Action, type_of
from flipgames.engine.fields import UNPRINTABLE, Json
from flipgames.games.authored.dumping import key_of, shown, whole_schema

_WORD = re.compile(r'"(?:[^"\\]|\\.)*"|\S+')
_BARE = re.compile(r'[^\s"\[\]{}]+')
_JSON_TYPES = {
    str: "string",
    bool: "boolean",
    int: "number",
    float: "number",
    list: "array",
    dict: "object",
    type(None): "null",
}


class Notation:
    """For one of an author's classes."""

    def __init__(self, kind: type[Action]) -> None:
        self.kind, self.type = kind, type_of(kind)
        self.keys = {name: key_of(name, field) for name, field in kind.model_fields.items()}
        self._schema = whole_schema(kind, "validation")
        self.fields: dict[str, Json] = self._schema["properties"]
        self._types = {key: _types_of(field) for key, field in self.fields.items()}

    @cached_property
    def schema(self) -> Json:
        """Of the action as an object."""
        return self._schema | {
            "properties": {"type": {"type": "string", "const": self.type}, **self.fields},
            "required": ["type", *self._schema.get("required", ())],
        }

    @property
    def form(self) -> str:
        return " ".join([self.type, *(f"<{key}>" for key in self.fields)])

    @property
    def ends_in_free_text(self) -> bool:
        last = next(reversed(self.fields.values()), {})
        return "string" in _types_of(last) and not last.keys() & {"pattern", "enum", "const"}

    def values_of(self, action: Action) -> Json:
        dumped = shown(action, by_alias=False)
        return {key: dumped[name] for name, key in self.keys.items()}

    def made_of(self, values: Json) -> Action:
        """It raises a ValidationError if the values break the model."""
        return self.kind.model_validate_json(json.dumps(values))

    def misfit_in(self, values: Json) -> str | None:
        """A field whose value is not of its schema's type. Pydantic alone would take true for 1."""
        for key, value in values.items():
            types, kind = self._types.get(key), _JSON_TYPES.get(type(value))
            if types and kind and kind not in types:
                return key
        return None

    def write(self, action: Action) -> str:
        values = self.values_of(action).items()
        return " ".join([self.type, *(self._word_for(key, value) for key, value in values)])

    def read(self, text: str) -> Action | None:
        """From what follows the type. Another letter case is tried only if this one fails."""
        for spelling in dict.fromkeys((text, text.lower(), text.upper())):
            with suppress(ValueError):
                return self.made_of(dict(self._values_in(spelling.strip())))
        return None

    def _values_in(self, text: str) -> Iterator[tuple[str, object]]:
        """The last field takes all that is left, so a sentence needs no quotes."""
        if text and not self.fields:
            raise ValueError
        for number, key in enumerate(self.fields, start=1):
            if not (found := _WORD.match(text)):
                return
            word = text if number == len(self.fields) else found[0]
            yield key, self._value_of(key, word)
            text = text[len(word) :].lstrip()

    def _value_of(self, key: str, word: str) -> object:
        with suppress(ValueError):
            value, types = from_json(word, allow_inf_nan=False), self._types[key]
            if not types or _JSON_TYPES[type(value)] in types:
                return value
        return word

    def _word_for(self, key: str, value: object) -> str:
        is_word = (
            isinstance(value, str) and _BARE.fullmatch(value) and not UNPRINTABLE.search(value)
        )
        if is_word and self._value_of(key, str(value)) == value:
            return str(value)
        text = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
        # Quotes keep a string in one piece. In a list or an object, no space may be left.
        unsafe = UNPRINTABLE.pattern if isinstance(value, str) else rf"{UNPRINTABLE.pattern}|\s"
        return re.sub(unsafe, lambda found: f"\\u{ord(found[0]):04x}", text)


def _types_of(schema: Json) -> set[str]:
    """The JSON types that a field takes. It is empty if the schema does not say."""
    if choices := schema.get("anyOf") or schema.get("oneOf"):
        return set().union(*map(_types_of, choices))
    if "type" in schema:
        return {"number" if schema["type"] == "integer" else schema["type"]}
    return {_JSON_TYPES[type(value)] for value in schema.get("enum", ())}
