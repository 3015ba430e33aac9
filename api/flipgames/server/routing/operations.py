"""Declaring a route once, for FastAPI and for the published contract alike."""

import inspect
from collections.abc import Callable, Coroutine, Iterable
from typing import Annotated, Any, TypeVar

from fastapi import Body, FastAPI, Request, Response
from fastapi.openapi.models import Example
from fastapi.responses import JSONResponse
from fastapi.routing import APIRoute

from flipgames.contract.problems import MEDIA_TYPE
from flipgames.engine.fields import Json
from flipgames.errors.codes import STATUSES, ProblemCode
from flipgames.server.middleware.access import check_api_key
from flipgames.server.routing.bodies import UUID_KEY, JsonRequest, KeyRule

EndpointT = TypeVar("EndpointT", bound=Callable[..., Any])

SESSION = "/sessions/{session_id}"
# Any text may be an id, so there is nothing to validate, and endpoints read it from the request.
_SESSION_ID = {
    "name": "session_id",
    "in": "path",
    "required": True,
    "description": "The `id` of a session. It is a secret.",
    "schema": {"type": "string"},
}

_BODY_CODES: tuple[ProblemCode, ...] = (
    "malformed_request",
    "malformed_json",
    "body_too_large",
    "unsupported_media_type",
    "invalid_request",
)


class JsonResponse(Response):
    """For an answer that is already serialized."""

    media_type = "application/json"


def schema_ref(name: str) -> Json:
    return {"$ref": f"#/components/schemas/{name}"}


class _Route(APIRoute):
    """Checks the API key and reads the body, then leaves the rest to FastAPI."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()
        guarded = "security" in (self.openapi_extra or {})
        has_body = self.body_field is not None

        async def check_and_handle(plain: Request) -> Response:
            request = JsonRequest(plain.scope, plain.receive)
            if guarded and (api_key := request.app.state.api_key):
                check_api_key(request.headers, api_key)
            if has_body:
                await request.read()
            return await handle(request)

        return check_and_handle


class Operations:
    """Adds routes under one prefix. An endpoint's name and docstring become its documentation."""

    def __init__(
        self, app: FastAPI, tag: str, prefix: str = "", id_prefix: str = "", conflict: str = ""
    ) -> None:
        self.app = app
        self.prefix = prefix
        self._tag = tag
        self._id_prefix = id_prefix
        self._conflict = conflict

    def add(
        self,
        method: str,
        path: str,
        answer: Any = None,
        *,
        status: int = 200,
        body: Any = None,
        example: Json | None = None,
        content: Json | None = None,
        errors: Iterable[ProblemCode] = (),
        key: KeyRule | None = None,
        guarded: bool = False,
    ) -> Callable[[EndpointT], EndpointT]:
        """Add a route that answers with the model `answer`, or else with OpenAPI `content`.

        `errors` are its own codes; those that follow from the other arguments are added.
        """
        codes: set[ProblemCode] = {*errors, "host_not_allowed", "internal_error"}
        if method != "GET":
            codes.add("origin_not_allowed")
        extra: Json = {}
        parameters = []
        if path.startswith(SESSION):
            parameters.append(_SESSION_ID)
            codes |= {"session_not_found", "not_found", "store_unavailable", "server_busy"}
        if body is not None:
            codes |= {*_BODY_CODES}
        if key:
            codes |= {"idempotency_key_reused", "server_full", "store_unavailable"}
            parameters.append(_key_parameter(key))
        if parameters:
            extra["parameters"] = parameters
        if guarded:
            codes.add("unauthorized")
            extra["security"] = [{}, {"apiKey": []}]
        responses: dict[int | str, Json] = dict(self._problems(codes).items())
        if content:
            responses[status] = {"content": content}

        def register(endpoint: EndpointT) -> EndpointT:
            if body is not None:
                # Endpoints are written once for all games; FastAPI needs this game's model.
                examples = {"example": Example(value=example or {})}
                endpoint.__annotations__["body"] = Annotated[body, Body(openapi_examples=examples)]
            summary, _, description = inspect.cleandoc(endpoint.__doc__ or "").partition("\n\n")
            # Straight onto the application: an included router costs every request a second match.
            self.app.router.add_api_route(
                self.prefix + path,
                endpoint,
                methods=[method],
                operation_id=self._id_prefix + endpoint.__name__,
                summary=summary.rstrip("."),
                description=description or summary,
                tags=[self._tag],
                status_code=status,
                response_model=answer,
                response_class=JSONResponse if answer else Response,
                response_description=(answer.__doc__ if answer else None) or "Done.",
                responses=responses,
                openapi_extra=extra,
                route_class_override=_Route,
            )
            return endpoint

        return register

    def _problems(self, codes: set[ProblemCode]) -> dict[int, Json]:
        by_status: dict[int, list[str]] = {}
        for code in sorted(codes, key=list(STATUSES).index):
            by_status.setdefault(STATUSES[code], []).append(f"`{code}`")
        return {
            status: {
                "description": f"Refused: {', '.join(names)}.",
                "content": {
                    MEDIA_TYPE: {
                        "schema": schema_ref(self._conflict if status == 409 else "Problem")
                    }
                },
                **({"headers": _RETRY_AFTER} if status == 503 else {}),
            }
            for status, names in by_status.items()
        }


_RETRY_AFTER = {
    "Retry-After": {
        "description": "Seconds to wait before trying again.",
        "required": True,
        "schema": {"type": "integer"},
    }
}


def _key_parameter(rule: KeyRule) -> Json:
    uuid = {"format": "uuid"} if rule is UUID_KEY else {}
    return {
        "name": "Idempotency-Key",
        "in": "header",
        "required": False,
        "description": f"Makes a retry safe: {rule.words}, with or without double quotes around "
        "it. The same key and request again gets the first answer and applies nothing.",
        "schema": {"type": "string", "pattern": rule.pattern.pattern} | uuid,
    }
