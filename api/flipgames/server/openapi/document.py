"""The OpenAPI document: FastAPI's own, with what it cannot know."""

import json
from collections.abc import Sequence

from fastapi import FastAPI
from fastapi.openapi.utils import get_openapi

from flipgames import __version__
from flipgames.contract.api_models import api_models
from flipgames.contract.paths import CONTEST, SCORECARD, SESSION, SHARED, game_path
from flipgames.contract.problems import Problem
from flipgames.engine.fields import Json
from flipgames.engine.game import AnyGame
from flipgames.server.openapi.components import add_schema, drop_field_titles, reachable
from flipgames.server.openapi.examples import RecordedExamples
from flipgames.server.openapi.operations import complete
from flipgames.server.routing.route import Route

_DESCRIPTION = """\
Deterministic puzzle games over JSON.

1. Open **Start a session** under a game, and press *Try it out* and *Execute*.
2. Copy the answer's `id` into **Play an action**, and send one of its `legal_actions`.

What holds everywhere:

* What the rules decide, such as a collision, is a 200 with an `outcome`.
* Every error is an RFC 9457 problem document with a stable `code`.
* `expected_version` guards against races, and `Idempotency-Key` makes a retry safe.
* Expect new fields, outcomes and codes in later releases. `status` values are closed.
* Each session and link also has a WebSocket at `/ws` under its path. Its frames are the schemas
  whose names end in `ClientFrame` and `ServerFrame`.
"""
_IN_PLAY = ("/actions", "", "/board", "/hint", "/batch", "/restart", "/progress", "/save", "/load")
_READ_FIRST = ("/sessions", *(SESSION + route for route in _IN_PLAY))
_API_KEY = {
    "type": "http",
    "scheme": "bearer",
    "description": "Needed only if the server was started with `--api-key`.",
}


def operations_of(app: FastAPI) -> list[Route]:
    return [route for route in app.routes if isinstance(route, Route) and route.include_in_schema]


def build_openapi(app: FastAPI, games: Sequence[AnyGame], examples: RecordedExamples) -> Json:
    routes = operations_of(app)
    made = get_openapi(
        title="flipgames", version=__version__, routes=routes, separate_input_output_schemas=False
    )
    # FastAPI writes each bound as a float, which generators would copy.
    made = json.loads(json.dumps(made), parse_float=_integer_if_whole)
    paths, schemas = made["paths"], made["components"]["schemas"]
    for route in routes:
        [method] = route.methods
        complete(paths[route.path_format][method.lower()], route, examples)
    # FastAPI also lists the parts of an own game's models, which we publish without names.
    schemas = reachable(schemas, paths)
    add_schema(schemas, "Problem", Problem)
    for game in games:
        models = api_models(game)
        add_schema(schemas, f"{models.prefix}ClientFrame", models.client_frame)
        add_schema(schemas, f"{models.prefix}ServerFrame", models.server_frame)
        add_schema(schemas, models.conflict.__name__, models.conflict)
        _add_links(paths, game_path(game))
    drop_field_titles(schemas)
    problems = examples["problems"] | examples["conflicts"]
    return {
        "openapi": "3.1.0",
        "info": {"title": "flipgames", "description": _DESCRIPTION, "version": __version__},
        "servers": [{"url": "/"}],
        "paths": {
            path: dict(sorted(paths[path].items(), key=lambda one: one[0] == "delete"))
            for path in sorted(paths, key=_place_for_a_newcomer)
        },
        "components": {
            "schemas": dict(sorted(schemas.items())),
            "securitySchemes": {"apiKey": _API_KEY},
            "examples": {name: {"value": one} for name, one in problems.items()},
        },
        "tags": [{"name": game.title, "description": " ".join(game.summary)} for game in games],
        "security": [],  # An operation needs no key unless it says so.
    }


def _integer_if_whole(text: str) -> float:
    return int(float(text)) if float(text).is_integer() else float(text)


def _place_for_a_newcomer(path: str) -> int:
    """Routes are declared by subject, but are best read in the order of their use."""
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
    """Link each thing that is made to its operations, and a save to `load`."""
    session = game + SESSION
    for path in (f"{game}/sessions", f"{session}/fork", f"{game}{CONTEST}/entries"):
        paths[path]["post"]["responses"]["201"]["links"] = _links_to(paths, session, "id")
    links = _links_to(paths, game + SHARED, "share_id")
    paths[f"{session}/share"]["post"]["responses"]["200"]["links"] = links
    for made in game + SCORECARD, game + CONTEST:
        answer = paths[made.rpartition("/")[0]]["post"]["responses"]["201"]
        answer["links"] = _links_to(paths, made, "id")
    load = paths[f"{session}/load"]["post"]["operationId"]
    paths[f"{session}/save"]["get"]["responses"]["200"]["links"] = {
        load: {
            "operationId": load,
            "parameters": {"session_id": "$request.path.session_id"},
            "description": "Send this answer as the field `save`.",
        }
    }
