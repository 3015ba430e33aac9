"""What we add to FastAPI's description of an operation."""

from itertools import groupby

from flipgames.contract.api_models import api_models
from flipgames.contract.frames import EndFrame, HeartbeatFrame
from flipgames.contract.paths import CONTEST, SCORECARD, SESSION, game_path, with_id
from flipgames.contract.problems import MEDIA_TYPE, Problem
from flipgames.engine.fields import Json
from flipgames.engine.game import AnyGame
from flipgames.errors.codes import STATUSES, TEMPORARY_STATUSES
from flipgames.server.openapi.components import schema_ref
from flipgames.server.openapi.examples import SESSION_ID, RecordedExamples
from flipgames.server.routing.problems import in_words
from flipgames.server.routing.responses import EVENT_STREAM
from flipgames.server.routing.route import Route

_PLACES = {"scorecards": SCORECARD, "contests": CONTEST}
_LOCATION = {
    "description": "The path of what was made.",
    "required": True,
    "schema": {"type": "string"},
}
_REPLAYED = {
    "description": "Sent only if the `Idempotency-Key` was used before, so that this is the first "
    "answer again and nothing was applied.",
    "required": False,
    "schema": {"type": "string", "enum": ["true"]},
}
_RETRY_AFTER = {
    "description": "Seconds to wait before trying again.",
    "required": True,
    "schema": {"type": "integer"},
    "example": 1,
}


def complete(operation: Json, route: Route, examples: RecordedExamples) -> None:
    if not route.summary:
        summary, _, rest = route.description.partition("\n\n")
        operation["summary"], operation["description"] = summary.rstrip("."), rest or summary
    status = str(route.status_code or 200)
    success = operation["responses"][status]
    success["description"] = route.response_model.__doc__ if route.response_model else "Done."
    for media_type, content in success.get("content", {}).items():
        if media_type == EVENT_STREAM:
            content["schema"] = _one_event(route)
        if answer := examples["answers"].get(route.unique_id, {}).get(media_type):
            content["examples"] = {"example": {"value": answer}}
    if route.status_code == 201:
        place = game_path(_game(route)) + _PLACES.get(route.path.rpartition("/")[2], SESSION)
        success["headers"] = {"Location": {**_LOCATION, "example": with_id(place, SESSION_ID)}}
    if "idempotency_key_reused" in route.problems:
        success.setdefault("headers", {})["Idempotent-Replayed"] = _REPLAYED
    operation["responses"] = {status: success} | _problems(route, examples)
    if "unauthorized" in route.problems:
        # `{}` allows a request with no key, since a server need not have one.
        operation["security"] = [{}, {"apiKey": []}]
    for parameter in operation.get("parameters", ()):
        parameter["schema"].pop("title", None)
        parameter["schema"].pop("description", None)
    for content in operation.get("requestBody", {}).get("content", {}).values():
        content["schema"].pop("default", None)  # Generators would drop the reference beside it.


def _game(route: Route) -> AnyGame:
    assert route.game
    return route.game


def _one_event(route: Route) -> Json:
    session = api_models(_game(route)).session
    data: dict[str, type] = {"session": session, "heartbeat": HeartbeatFrame, "end": EndFrame}
    return {"oneOf": [_event_schema(name, model.__name__) for name, model in data.items()]}


def _event_schema(name: str, model: str) -> Json:
    data = {"contentMediaType": "application/json", "contentSchema": schema_ref(model)}
    return {
        "type": "object",
        "required": ["event", "data"],
        "properties": {"event": {"const": name}, "data": {"type": "string", **data}},
    }


def _problems(route: Route, examples: RecordedExamples) -> dict[str, Json]:
    responses: dict[str, Json] = {}
    in_order = (code for code in STATUSES if code in route.problems)
    for status, group in groupby(in_order, STATUSES.__getitem__):
        codes = [*group]
        model: type = api_models(_game(route)).conflict if "version_conflict" in codes else Problem
        name = model.__name__
        wanted = codes if model is Problem else [name]
        recorded = [key for key in wanted if key in examples["conflicts"] | examples["problems"]]
        references = {key: {"$ref": f"#/components/examples/{key}"} for key in recorded}
        responses[str(status)] = {
            "description": in_words(codes),
            "content": {MEDIA_TYPE: {"schema": schema_ref(name), "examples": references}},
            **({"headers": {"Retry-After": _RETRY_AFTER}} if status in TEMPORARY_STATUSES else {}),
        }
    return responses
