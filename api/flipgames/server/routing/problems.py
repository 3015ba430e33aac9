"""Declaring how a request can be refused, beside the code that refuses it."""

from collections.abc import Callable, Collection
from typing import Any, TypeVar

from flipgames.contract.problems import MEDIA_TYPE, Problem
from flipgames.engine.fields import Json
from flipgames.errors.codes import STATUSES, ProblemCode

FunctionT = TypeVar("FunctionT", bound=Callable[..., Any])


def refuses(*codes: ProblemCode) -> Callable[[FunctionT], FunctionT]:
    """For an endpoint or a dependency. A route publishes its own codes and its dependencies'."""

    def declare(function: FunctionT) -> FunctionT:
        function.problems = codes  # type: ignore[attr-defined]
        return function

    return declare


def in_words(codes: Collection[ProblemCode]) -> str:
    return f"Refused: {', '.join(f'`{code}`' for code in STATUSES if code in codes)}."


def problem_responses(codes: Collection[ProblemCode]) -> dict[int | str, Json]:
    """What a site's `/docs` shows. Our own contract has each status apart, with examples.

    FastAPI would publish a `model` as plain JSON, so the schema is written in place.
    """
    schema = {"type": "object", "title": "Problem", "required": [*Problem.model_fields]}
    return {
        f"{hundreds}XX": {
            "description": in_words([code for code in codes if STATUSES[code] // 100 == hundreds]),
            "content": {MEDIA_TYPE: {"schema": schema}},
        }
        for hundreds in (4, 5)
    }
