"""Examples for the published contract. None is written by hand, so all of them stay true."""

from collections.abc import Mapping
from typing import Any

from fastapi import Body
from pydantic_core import from_json
from typing_extensions import TypedDict

from flipgames.engine.fields import Json
from flipgames.engine.game import AnyGame
from flipgames.engine.levels import make_pack
from flipgames.engine.saves import write_save
from flipgames.files.shipped import shipped

SESSION_ID = "hT3kq0v9Zb1sWmC8yLxA4g"
SHARE_ID = "Qm4Tz8c1LwYe6Rk0pVn3Jd7uHs2Xb9Fa5GiOt1Ky"


class RecordedExamples(TypedDict):
    """Real answers, which `make schemas` records in schemas/examples.json."""

    answers: dict[str, Json]
    """By operation id, and then by media type."""
    conflicts: dict[str, Json]
    """By the name of their schema."""
    problems: dict[str, Json]
    """By code."""


def shipped_examples() -> RecordedExamples:
    examples: RecordedExamples = from_json((shipped("schemas") / "examples.json").read_bytes())
    return examples


def example(body: Mapping[str, object] | None) -> Any:
    """Declares a parameter as the request's body, with this example of it."""
    return Body() if body is None else Body(openapi_examples={"example": {"value": body}})


def example_levels(game: AnyGame) -> Json | None:
    if game.has_secrets or not game.example_level:
        return None
    return {"levels": from_json(make_pack(game, [game.example_level]).source)}


def example_save(game: AnyGame) -> Json | None:
    if game.has_secrets or not game.example_level:
        return None
    start = game.start(make_pack(game, [game.example_level]))
    return {"save": write_save(game, game.reduce(start, game.actions[0])[0])}
