"""An operation's part of the OpenAPI document."""

from flipgames.contract.paths import with_id
from flipgames.contract.problems import MEDIA_TYPE, Problem
from flipgames.engine.fields import Input, Json
from flipgames.errors.codes import STATUSES, TEMPORARY_STATUSES, ProblemCode
from flipgames.server.openapi.components import json_schema, schema_ref
from flipgames.server.openapi.examples import SESSION_ID, RecordedExamples
from flipgames.server.routing.keys import UUID_KEY, KeyRule
from flipgames.server.routing.operation import Operation

_TEXT = {"type": "string"}
PATH_PARAMETERS = {
    "session_id": "The `id` of a session. It is a secret.",
    "share_id": "The `share_id` of a watch-only link.",
    "scorecard_id": "The `id` of a scorecard.",
}
_LOCATION = {"description": "The path of what was made.", "required": True, "schema": _TEXT}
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


def describe(operation: Operation, examples: RecordedExamples) -> Json:
    summary, _, description = operation.docstring.partition("\n\n")
    success: Json = {"description": "Done."}
    if model := operation.answer:
        content = {"application/json": {"schema": schema_ref(model.__name__)}}
        success = {"description": model.__doc__, "content": content}
    if operation.content:
        success["content"] = {kind: {"schema": one} for kind, one in operation.content.items()}
    for media_type, answer in examples["answers"].get(operation.id, {}).items():
        if media_type in success.get("content", {}):
            success["content"][media_type]["examples"] = {"example": {"value": answer}}
    if operation.location:
        path = with_id(operation.location, SESSION_ID)
        success["headers"] = {"Location": {**_LOCATION, "example": path}}
    if operation.key_rule:
        success.setdefault("headers", {})["Idempotent-Replayed"] = _REPLAYED
    parts: Json = {
        "tags": [operation.tag],
        "summary": summary.rstrip("."),
        "description": description or summary,
        "operationId": operation.id,
        "parameters": _parameters(operation),
        "requestBody": _request_body(operation),
        "responses": {str(operation.status): success} | _problems(operation, examples),
        # `{}` allows a request with no key, since a server need not have one.
        "security": [{}, {"apiKey": []}] if "unauthorized" in operation.problems else None,
    }
    return {name: part for name, part in parts.items() if part}


def _parameters(operation: Operation) -> list[Json]:
    parameters = _query_parameters(operation.query) if operation.query else []
    parameters += [
        {"name": name, "in": "path", "required": True, "description": meaning, "schema": _TEXT}
        for name, meaning in PATH_PARAMETERS.items()
        if f"{{{name}}}" in operation.path
    ]
    if operation.key_rule:
        parameters.append(_key_parameter(operation.key_rule))
    return parameters


def _query_parameters(query: type[Input]) -> list[Json]:
    schemas = json_schema(query)["properties"]
    return [
        {"name": name, "in": "query", "required": field.is_required(), "schema": schemas[name]}
        for name, field in query.model_fields.items()
    ]


def _key_parameter(rule: KeyRule) -> Json:
    uuid = {"format": "uuid"} if rule is UUID_KEY else {}
    return {
        "name": "Idempotency-Key",
        "in": "header",
        "required": False,
        "description": f"Makes a retry safe: {rule.description}, with or without double quotes "
        "around it. The same key and request again gets the first answer and applies nothing.",
        "schema": {"type": "string", "pattern": rule.pattern.pattern} | uuid,
    }


def _request_body(operation: Operation) -> Json | None:
    if operation.body is None:
        return None
    examples = {"example": {"value": operation.example or {}}}
    content = {"schema": schema_ref(operation.body.__name__), "examples": examples}
    required = {"required": True} if operation.needs_body else {}
    return {"content": {"application/json": content}, **required}


def _problems(operation: Operation, examples: RecordedExamples) -> dict[str, Json]:
    codes_by_status: dict[int, list[ProblemCode]] = {}
    for code in sorted(operation.problems, key=list(STATUSES).index):
        codes_by_status.setdefault(STATUSES[code], []).append(code)
    responses: dict[str, Json] = {}
    for status, codes in codes_by_status.items():
        name = (operation.conflict if operation.conflict and status == 409 else Problem).__name__
        recorded = [
            key for key in (name, *codes) if key in examples["conflicts"] | examples["problems"]
        ]
        references = {key: {"$ref": f"#/components/examples/{key}"} for key in recorded}
        responses[str(status)] = {
            "description": f"Refused: {', '.join(f'`{code}`' for code in codes)}.",
            "content": {MEDIA_TYPE: {"schema": schema_ref(name), "examples": references}},
            **({"headers": {"Retry-After": _RETRY_AFTER}} if status in TEMPORARY_STATUSES else {}),
        }
    return responses
