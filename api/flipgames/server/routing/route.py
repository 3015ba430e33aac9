"""The class of every route. It does what a dependency cannot, and the rest is plain FastAPI."""

import inspect
import logging
from collections.abc import Callable, Coroutine, Iterator
from typing import Any, ClassVar, TypeVar, get_type_hints

from fastapi import APIRouter, Depends, Request, Response
from fastapi.dependencies.models import Dependant
from fastapi.exceptions import RequestValidationError
from fastapi.routing import APIRoute
from starlette.routing import Match
from starlette.types import ASGIApp, Receive, Scope, Send

from flipgames.contract.paths import SHARED, game_path
from flipgames.contract.reading import refusal_of
from flipgames.engine.fields import Input
from flipgames.engine.game import AnyGame
from flipgames.errors.codes import ProblemCode
from flipgames.errors.refusal import Refusal, refusal_for_crash
from flipgames.server.routing.keys import ANY_KEY, read_key
from flipgames.server.routing.monitoring import OPERATION, observing
from flipgames.server.routing.problems import problem_responses, refuses
from flipgames.server.routing.request import JsonRequest
from flipgames.server.routing.responses import problem_response
from flipgames.server.routing.shared import Shared
from flipgames.service.bodies import validate

log = logging.getLogger("flipgames")

EndpointT = TypeVar("EndpointT", bound=Callable[..., Any])

_ADMITTED = "flipgames.admitted"


def lean(endpoint: EndpointT) -> EndpointT:
    """In our own application, call this endpoint without FastAPI's dependency solver.

    That solver costs more than a move does. The endpoint takes `session_id`, `body` and `key`, and
    has no other dependency.
    """
    endpoint.is_lean = True  # type: ignore[attr-defined]
    return endpoint


class Route(APIRoute):
    shared: ClassVar[Shared]
    game: ClassVar[AnyGame]
    methods: set[str]

    def __init__(self, path: str, endpoint: Callable[..., Any], **options: Any) -> None:
        summary, _, description = (inspect.getdoc(endpoint) or "").partition("\n\n")
        options["summary"], options["description"] = summary.rstrip("."), description or summary
        options["dependencies"] = [*options["dependencies"], Depends(_admit)]
        self.body_model = _body_model(endpoint)
        super().__init__(path, endpoint, **options)
        self.problems = {*self._own_problems(), *_declared_problems(self.dependant)}
        """Every code with which it can be refused."""
        self.responses = self.responses | problem_responses(self.problems)
        self.serve: ASGIApp = self._serve
        """Test mode wraps this."""
        self._ending = path.rpartition("}")[2]
        # Every lean endpoint has `_admit` and its key. A route that has a guard too needs FastAPI.
        self._is_lean = hasattr(endpoint, "is_lean") and len(self.dependant.dependencies) == 2

    def _own_problems(self) -> Iterator[ProblemCode]:
        if "GET" not in self.methods:
            yield "origin_not_allowed"
        if self.body_field:
            yield from ("malformed_json", "body_too_large", "unsupported_media_type")
        if self.body_field or self.dependant.query_params:
            yield "invalid_request"
        if "session_not_found" in _declared_problems(self.dependant) and self._has_changing_rules:
            yield "rules_changed"

    @property
    def _has_changing_rules(self) -> bool:
        return hasattr(self, "game") and not self.game.is_built_in

    def matches(self, scope: Scope) -> tuple[Match, Scope]:
        """A request tries each route in turn, and its last word rules out most at little cost."""
        return super().matches(scope) if scope["path"].endswith(self._ending) else (Match.NONE, {})

    async def handle(self, scope: Scope, receive: Receive, send: Send) -> None:
        """A site has none of our middleware or exception handlers, so each route is its own."""
        if scope.get("method", "GET") not in self.methods:
            return await super().handle(scope, receive, send)
        shared = self.shared
        is_in_a_site = scope["app"] is not shared.own_app
        if self.include_in_schema:
            scope[OPERATION] = self
            send = observing(shared.backend, scope, send) if is_in_a_site else send
        try:
            await shared.get_ready(scope)
            await self.serve(scope, receive, send)
        except Refusal as refusal:
            await problem_response(refusal)(scope, receive, send)
        except Exception as error:
            # What a site's own dependency raises is the site's to answer.
            if not (is_in_a_site and self.include_in_schema and scope.get(_ADMITTED)):
                raise
            log.exception("A request failed")
            await problem_response(refusal_for_crash(error))(scope, receive, send)

    async def _serve(self, scope: Scope, receive: Receive, send: Send) -> None:
        # A site's dependencies are not on this object, so only our own application may skip them.
        if self._is_lean and scope["app"] is self.shared.own_app:
            await (await self._call_directly(JsonRequest(scope, receive)))(scope, receive, send)
        else:
            await super().handle(scope, receive, send)

    async def _call_directly(self, request: JsonRequest) -> Response:
        assert self.body_model and self.body_field
        headers = dict(request.scope["headers"])
        try:
            await request.read(self.shared, headers, self.body_model)
            if not request.data and self.body_field.field_info.is_required():
                raise _missing_body()
            body = validate(self.body_model, await request.json())
            header = headers.get(b"idempotency-key")
            key = None if header is None else read_key(header.decode("latin-1"), ANY_KEY, request)
            response: Response = await self.endpoint(request.path_params["session_id"], body, key)
            return response
        finally:
            self.shared.bodies.release(request.data)

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        fastapis_handler = super().get_route_handler()

        async def handler(original: Request) -> Response:
            request = JsonRequest(original.scope, original.receive)
            try:
                if model := self.body_model:
                    try:
                        await request.read(self.shared, dict(request.scope["headers"]), model)
                    except Refusal as refusal:
                        request.refusal = refusal
                return await fastapis_handler(request)
            except RequestValidationError as failure:
                raise self._refusal_of(failure) or failure from None
            finally:
                request.refusal = None  # Its traceback holds the request, which would be a cycle.
                self.shared.bodies.release(request.data)

        return handler

    def _refusal_of(self, failure: RequestValidationError) -> Refusal | None:
        """None if the first fault is in a parameter of a site's."""
        first = failure.errors()[0]
        match first["loc"]:
            case ("body",) if failure.body is None:
                return _missing_body()
            case ("body", *_) if self.body_model:
                errors: Any = [one | {"loc": one["loc"][1:]} for one in failure.errors()]
                return refusal_of(failure.body, errors, self.body_model.model_fields)
            case ("query", name) if name in _query_names(self.dependant):
                detail = f"The query parameter {name} is not valid. {first['msg']}."
                return Refusal.without_field("invalid_request", detail)
        return None


def new_router(
    shared: Shared,
    game: AnyGame | None = None,
    prefix: str = "",
    kind: type[Route] = Route,
    **options: Any,
) -> APIRouter:
    """A router for the server's own routes, or under a game's path."""
    id_prefix = f"{game.id.replace('-', '_')}_" if game else ""
    options.setdefault("tags", [game.title if game else "Server"])
    owner = {"shared": shared, **({"game": game} if game else {})}

    def operation_id(route: APIRoute) -> str:
        name = route.name.replace("_", "_shared_", 1) if SHARED in prefix else route.name
        return id_prefix + name

    return APIRouter(
        prefix=(game_path(game) if game else "") + prefix,
        route_class=type(kind.__name__, (kind,), owner),
        generate_unique_id_function=operation_id,
        **options,
    )


@refuses(
    "malformed_request",
    "host_not_allowed",
    "request_timeout",
    "headers_too_large",
    "internal_error",
    "server_busy",
)
async def _admit(request: JsonRequest) -> None:
    """It comes after a site's dependencies and a route's guards, and before the endpoint's own."""
    request.scope[_ADMITTED] = True
    if request.refusal:
        raise request.refusal


def _body_model(endpoint: Callable[..., Any]) -> type[Input] | None:
    for model in get_type_hints(endpoint).values():
        if isinstance(model, type) and issubclass(model, Input):
            # A validator that FastAPI builds late would log a warning from Pydantic.
            model.model_config["defer_build"] = False
            return model
    return None


def _dependants(dependant: Dependant) -> Iterator[Dependant]:
    yield dependant
    for inner in dependant.dependencies:
        yield from _dependants(inner)


def _declared_problems(dependant: Dependant) -> set[ProblemCode]:
    return {code for one in _dependants(dependant) for code in getattr(one.call, "problems", ())}


def _query_names(dependant: Dependant) -> set[str]:
    return {field.name for one in _dependants(dependant) for field in one.query_params}


def _missing_body() -> Refusal:
    return Refusal.without_field("invalid_request", "This request needs a JSON object as its body.")
