"""Answering a path or a method that our application does not have with a problem."""

import re
from collections.abc import Sequence

from fastapi import FastAPI, Request, Response
from fastapi.exception_handlers import http_exception_handler
from starlette.exceptions import HTTPException
from starlette.routing import Match, Route
from starlette.types import Scope

from flipgames.errors.refusal import Refusal
from flipgames.server.routing.admission import is_ours
from flipgames.server.routing.responses import problem_response


def add_error_handlers(app: FastAPI, game_ids: Sequence[str]) -> None:
    @app.exception_handler(HTTPException)
    async def no_route(request: Request, failure: HTTPException) -> Response:
        if is_users_route(request.scope) or failure.status_code not in (404, 405):
            return await http_exception_handler(request, failure)
        if failure.status_code == 404:
            detail = "There is nothing at this path. /docs lists the routes."
            game = re.search("/v1/games/([^/]+)", request.scope["path"])
            if game and game[1] not in game_ids:
                detail = (
                    f"This server does not serve that game; it has {', '.join(game_ids)}. "
                    "If it once did, its stored sessions are kept until they expire."
                )
            return problem_response(Refusal("not_found", detail))
        allowed = ", ".join(_allowed_methods(app, request))
        response = problem_response(Refusal("method_not_allowed", f"This path takes {allowed}."))
        response.headers["Allow"] = allowed
        return response


def is_users_route(scope: Scope) -> bool:
    """Whether the request has reached a route that a user has added to our application."""
    endpoint = scope.get("endpoint", scope["app"])  # A site's mount names the application itself.
    return endpoint is not scope["app"] and not is_ours(endpoint)


def _allowed_methods(app: FastAPI, request: Request) -> list[str]:
    """Starlette names the methods of only the first route that matches the path."""
    methods = {
        method
        for route in app.routes
        if isinstance(route, Route) and route.matches(request.scope)[0] != Match.NONE
        for method in route.methods or ()
    } or {"GET"}  # Static files are not routes.
    return sorted(methods | {"HEAD"} if "GET" in methods else methods)
