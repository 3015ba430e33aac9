"""Declaring how a request can be refused, beside the code that refuses it."""

from collections.abc import Callable, Collection, Iterator
from typing import Any, TypeVar

from fastapi.dependencies.models import Dependant
from fastapi.routing import APIRoute

from flipgames.contract.problems import MEDIA_TYPE, Problem
from flipgames.engine.fields import Json
from flipgames.engine.game import AnyGame
from flipgames.errors.codes import STATUSES, ProblemCode

FunctionT = TypeVar("FunctionT", bound=Callable[..., Any])

_COMMON_PROBLEMS: set[ProblemCode] = {
    "malformed_request",
    "host_not_allowed",
    "request_timeout",
    "headers_too_large",
    "internal_error",
    "server_busy",
}


def refuses(*codes: ProblemCode) -> Callable[[FunctionT], FunctionT]:
    """For an endpoint or a dependency. A route publishes its own codes and its dependencies'."""

    def declare(function: FunctionT) -> FunctionT:
        function.problems = codes  # type: ignore[attr-defined]
        return function

    return declare


def declared_problems(route: APIRoute, game: AnyGame | None) -> set[ProblemCode]:
    codes = {*_COMMON_PROBLEMS, *_codes_of(route.dependant)}
    if route.methods != {"GET"}:
        codes.add("origin_not_allowed")
    if route.body_field:
        codes.update(("malformed_json", "body_too_large", "unsupported_media_type"))
    if route.body_field or route.dependant.query_params:
        codes.add("invalid_request")
    if "session_not_found" in codes and game and not game.is_built_in:
        codes.add("rules_changed")
    return codes


def _codes_of(dependant: Dependant) -> Iterator[ProblemCode]:
    yield from getattr(dependant.call, "problems", ())
    for inner in dependant.dependencies:
        yield from _codes_of(inner)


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
