"""Well-formed actions made from their schemas, for examples and for random play."""

import math
from contextlib import suppress
from typing import Any

from flipgames.engine.fields import Json
from flipgames.engine.seeded_random import SeededRandom
from flipgames.games.authored.actions import Typed

_TRIES_OF_A_KIND = 400
_SPAN = 20
"""How many whole numbers are tried in a field that allows more."""


def guesses_of(actions: Typed) -> dict[str, list[str]]:
    """By type. A kind has none if a field has a pattern and no `examples`."""
    random, found = SeededRandom("guesses"), {}
    for name, notation in actions.notations.items():
        texts = []
        for _ in range(_TRIES_OF_A_KIND):
            with suppress(ValueError):
                values = {key: _value(field, random) for key, field in notation.fields.items()}
                texts.append(actions.text_of(notation.made_of(values)))
        found[name] = [*dict.fromkeys(texts)]
    return found


def _value(schema: Json, random: SeededRandom) -> Any:
    if "const" in schema:
        return schema["const"]
    if listed := schema.get("examples") or schema.get("enum"):
        return random.pick(listed)
    if choices := schema.get("anyOf") or schema.get("oneOf"):
        return _value(random.pick(choices), random)
    match schema.get("type"):
        case "boolean":
            return random.pick([True, False])
        case "integer" | "number":
            low = math.ceil(schema.get("minimum") or schema.get("exclusiveMinimum") or 0)
            limits = [schema[name] for name in ("maximum", "exclusiveMaximum") if name in schema]
            high = math.floor(min(limits, default=low + _SPAN))
            return low + random.below(max(1, high - low + 1))
        case "string":
            return "".join(random.pick("abcde") for _ in range(schema.get("minLength") or 1))
        case "array":
            count = schema.get("minItems", 1)
            items = schema.get("prefixItems") or [schema.get("items", {})] * count
            return [_value(item, random) for item in items]
        case "object":
            return {key: _value(one, random) for key, one in schema.get("properties", {}).items()}
    return schema.get("default")
