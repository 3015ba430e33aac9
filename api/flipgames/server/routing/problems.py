"""Every error as a problem document, the framework's own included."""

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from orjson import dumps
from starlette.exceptions import HTTPException
from starlette.routing import Match, Route

from flipgames.contract.problems import MEDIA_TYPE, problem_of
from flipgames.contract.reading import refusal_of
from flipgames.errors.codes import STATUSES
from flipgames.errors.refusal import Refusal

_HEADERS = {401: {"WWW-Authenticate": "Bearer"}, 503: {"Retry-After": "1"}}


def internal_error() -> Refusal:
    return Refusal("internal_error", "The server failed. Its log has the cause.")


def problem_response(refusal: Refusal) -> Response:
    status = STATUSES[refusal.code]
    headers = {"Cache-Control": "no-store", **_HEADERS.get(status, {})}
    return Response(dumps(problem_of(refusal)), status, headers, MEDIA_TYPE)


def add_error_handlers(app: FastAPI) -> None:
    @app.exception_handler(Refusal)
    async def refused(request: Request, refusal: Refusal) -> Response:
        return problem_response(refusal)

    @app.exception_handler(RequestValidationError)
    async def invalid(request: Request, failure: RequestValidationError) -> Response:
        errors = failure.errors()
        source, *place = errors[0]["loc"]
        if source != "body":
            detail = f"The {source} parameter {place[0]} is not valid. {errors[0]['msg']}."
        elif not place and errors[0]["type"] == "missing":
            detail = "This request needs a JSON object as its body."
        else:
            inside = [error | {"loc": error["loc"][1:]} for error in errors]
            fields = request.scope["route"].body_field.field_info.annotation.model_fields
            return problem_response(refusal_of(failure.body, inside, fields))
        return problem_response(Refusal.without_field("invalid_request", detail))

    @app.exception_handler(HTTPException)
    async def unrouted(request: Request, failure: HTTPException) -> Response:
        if failure.status_code != 405:
            detail = "There is nothing at this path. /docs lists the routes."
            return problem_response(Refusal("not_found", detail))
        allowed = ", ".join(_allowed_methods(app, request))
        response = problem_response(Refusal("method_not_allowed", f"This path takes {allowed}."))
        response.headers["Allow"] = allowed
        return response


def _allowed_methods(app: FastAPI, request: Request) -> list[str]:
    """Starlette names only the first route that matches the path."""
    methods = {
        method
        for route in app.routes
        if isinstance(route, Route) and route.matches(request.scope)[0] != Match.NONE
        for method in route.methods or ()
    } or {"GET"}  # Static files are not routes.
    return sorted(methods | {"HEAD"} if "GET" in methods else methods)
