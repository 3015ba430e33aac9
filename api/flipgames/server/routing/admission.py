"""Where a site's part of a request ends, and ours begins."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from fastapi import Request, Response
from fastapi.dependencies.models import Dependant
from fastapi.dependencies.utils import get_dependant, request_params_to_args
from fastapi.exceptions import RequestValidationError

from flipgames.engine.game import AnyGame
from flipgames.server.routing.shared import Shared

ADMITTED = "flipgames.admitted"
"""In the scope of an admitted request, the response on which dependencies set their headers."""


@dataclass(eq=False)
class Admission:
    """The first of our dependencies on every route. Those before it are the site's."""

    shared: Shared
    game: AnyGame | None

    async def __call__(self, request: Request, response: Response) -> None:
        # FastAPI skips a dependency that has a bad parameter, but would go on to run our guards.
        route = request.scope["route"]
        included = request.scope.get("fastapi", {}).get("effective_route_context")
        route = included if included and included.original_route is route else route
        overrides = getattr(route.dependency_overrides_provider, "dependency_overrides", {})
        if errors := [*_bad_parameters(route.dependant, request, overrides)]:
            raise RequestValidationError(errors)
        await self.shared.get_ready(request.scope)
        await self.shared.host.note_port(request.scope)
        request.scope[ADMITTED] = response


def is_ours(call: object) -> bool:
    """Whether this endpoint or dependency is flipgames' own, and not a user's."""
    return str(getattr(call, "__module__", "")).startswith("flipgames.")


def _bad_parameters(parent: Dependant, request: Request, overrides: Any) -> Iterator[Any]:
    """The errors in a site's dependencies, also in those that a guard of ours depends on."""
    for one in parent.dependencies:
        if one.call in overrides:
            one = get_dependant(path=one.path or "", call=overrides[one.call])
        yield from _bad_parameters(one, request, overrides)
        if not is_ours(one.call):
            yield from request_params_to_args(one.path_params, request.path_params)[1]
            yield from request_params_to_args(one.query_params, request.query_params)[1]
            yield from request_params_to_args(one.header_params, request.headers)[1]
            yield from request_params_to_args(one.cookie_params, request.cookies)[1]
