"""The OpenAPI document: what FastAPI generates, and what it cannot know."""

from collections.abc import Sequence

from fastapi import FastAPI, Response
from fastapi.openapi.utils import get_openapi
from fastapi.responses import JSONResponse
from fastapi.routing import APIRoute
from starlette.routing import BaseRoute

from flipgames import __version__
from flipgames.contract.api_models import api_models
from flipgames.contract.paths import SCORECARD, SESSION, SHARED, game_path
from flipgames.contract.problems import Problem
from flipgames.engine.fields import Json
from flipgames.engine.game import AnyGame
from flipgames.server.openapi.components import add_schema, drop_field_titles
from flipgames.server.openapi.examples import RecordedExamples
from flipgames.server.openapi.operations import describe
from flipgames.server.routing.route import OperationRoute

_DESCRIPTION = """\
Two deterministic puzzle games over JSON.

1. Open **Start a session** under either game, and press *Try it out* and *Execute*.
2. Copy the answer's `id` into **Play an action**, and send one of its `legal_actions`.

What holds everywhere:

* What the rules decide, such as a collision, is a 200 with an `outcome`.
* Every error is an RFC 9457 problem document with a stable `code`.
* `expected_version` guards against races, and `Idempotency-Key` makes a retry safe.
* Expect new fields, outcomes and codes in later releases. `status` values are closed.
* Each session and link also has a WebSocket at `/ws` under its path. Its frames are the schemas
  whose names end in `ClientFrame` and `ServerFrame`.
"""
_READ_FIRST = ("/sessions", f"{SESSION}/actions", SESSION, f"{SESSION}/board")
_API_KEY = {
    "type": "http",
    "scheme": "bearer",
    "description": "Needed only if the server was started with `--api-key`.",
}


def build_openapi(app: FastAPI, games: Sequence[AnyGame], examples: RecordedExamples) -> Json:
    document = get_openapi(
        title="flipgames",
        version=__version__,
        description=_DESCRIPTION,
        routes=[*map(_as_fastapi_route, app.routes)],
        tags=[{"name": game.title, "description": " ".join(game.summary)} for game in games],
        servers=[{"url": "/"}],
        separate_input_output_schemas=False,
    )
    document["paths"] = dict(sorted(document["paths"].items(), key=_place_for_a_newcomer))
    document["components"]["securitySchemes"] = {"apiKey": _API_KEY}
    document["security"] = []  # An operation needs no key unless it says so.
    problems = examples["problems"] | examples["conflicts"]
    document["components"]["examples"] = {name: {"value": one} for name, one in problems.items()}
    schemas = document["components"]["schemas"]
    for route in app.routes:
        if isinstance(route, OperationRoute):
            operation = route.operation
            methods, method = document["paths"][operation.path], operation.method.lower()
            methods[method] = describe(operation, methods[method], examples)
            for model in filter(None, (operation.body, operation.conflict)):
                add_schema(schemas, model.__name__, model)
    add_schema(schemas, "Problem", Problem)
    for game in games:
        models = api_models(game)
        add_schema(schemas, f"{models.prefix}ClientFrame", models.client_frame)
        add_schema(schemas, f"{models.prefix}ServerFrame", models.server_frame)

        _add_links(document["paths"], game_path(game))
    document["components"]["schemas"] = dict(sorted(schemas.items()))
    drop_field_titles(schemas)
    return document


def _as_fastapi_route(route: BaseRoute) -> BaseRoute:
    """FastAPI describes only its own kind of route. They are slow to make, so none serves."""
    if not isinstance(route, OperationRoute):
        return route
    operation, model = route.operation, route.operation.answer
    summary, _, description = operation.docstring.partition("\n\n")
    return APIRoute(
        operation.path,
        lambda: None,
        methods=[operation.method],
        name=operation.id,
        operation_id=operation.id,
        summary=summary.rstrip("."),
        description=description or summary,
        tags=[operation.tag],
        status_code=operation.status,
        response_model=model,
        response_class=JSONResponse if model else Response,
        response_description=(model.__doc__ if model else None) or "Done.",
    )


def _place_for_a_newcomer(path_and_operations: tuple[str, Json]) -> int:
    """Routes are declared by subject, but are best read in the order of their use."""
    path = path_and_operations[0]
    first = (place for place, end in enumerate(_READ_FIRST) if path.endswith(end))
    return next(first, len(_READ_FIRST) + (SESSION not in path) + (SHARED in path))


def _links_to(paths: Json, start: str, field: str) -> Json:
    """OpenAPI links to each operation under `start`, whose id comes from `field` of an answer."""
    parameters = {start.rpartition("/")[2].strip("{}"): f"$response.body#/{field}"}
    return {
        operation["operationId"]: {
            "operationId": operation["operationId"],
            "parameters": parameters,
        }
        for path, operations in paths.items()
        if path.startswith(start)
        for operation in operations.values()
    }


def _add_links(paths: Json, game: str) -> None:
    """Link each new session, share or scorecard to its operations, and a save to `load`."""
    session = game + SESSION
    for path in (f"{game}/sessions", f"{session}/fork"):
        paths[path]["post"]["responses"]["201"]["links"] = _links_to(paths, session, "id")
    links = _links_to(paths, game + SHARED, "share_id")
    paths[f"{session}/share"]["post"]["responses"]["200"]["links"] = links
    links = _links_to(paths, game + SCORECARD, "id")
    paths[f"{game}/scorecards"]["post"]["responses"]["201"]["links"] = links
    load = paths[f"{session}/load"]["post"]["operationId"]
    paths[f"{session}/save"]["get"]["responses"]["200"]["links"] = {
        load: {
            "operationId": load,
            "parameters": {"session_id": "$request.path.session_id"},
            "description": "Send this answer as the field `save`.",
        }
    }
