"""Exception handlers that turn refusals, and the router's own errors, into problems."""

import re
from collections.abc import Sequence

from fastapi import FastAPI, Request, Response
from starlette.exceptions import HTTPException
from starlette.routing import Match, Route

from flipgames.errors.refusal import Refusal
from flipgames.server.routing.responses import problem_response


def add_error_handlers(app: FastAPI, game_ids: Sequence[str]) -> None:
    @app.exception_handler(Refusal)
    async def refused(request: Request, refusal: Refusal) -> Response:
        return problem_response(refusal)

    @app.exception_handler(HTTPException)
    async def no_route(request: Request, failure: HTTPException) -> Response:
        if failure.status_code != 405:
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


def _allowed_methods(app: FastAPI, request: Request) -> list[str]:
    """Starlette names the methods of only the first route that matches the path."""
    methods = {
        method
        for route in app.routes
        if isinstance(route, Route) and route.matches(request.scope)[0] != Match.NONE
        for method in route.methods or ()
    } or {"GET"}  # Static files are not routes.
    return sorted(methods | {"HEAD"} if "GET" in methods else methods)
