"""The class of every route.

It departs from FastAPI's only where a test or the benchmark needs that:

- `matches` and `@lean` save CPU on each move (benchmarks/throughput.py).
- `handle` answers refusals and counts requests, since a site has none of our handlers or middleware
  (tests/server/test_sites.py).
- A body is read within our bounds (tests/server/routing/test_bad_input.py).
- What a dependency sets on the response is kept although endpoints return their own, a site's bad
  parameter stops the request, a stream outlasts its dependencies, and a WebSocket's handshake is a
  GET (tests/server/test_like_any_route.py).
"""

import re
from collections.abc import Callable, Coroutine
from contextlib import AsyncExitStack
from typing import Any, get_type_hints

from fastapi import APIRouter, Depends, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.routing import APIRoute
from starlette.routing import Match
from starlette.types import ASGIApp, Receive, Scope, Send

from flipgames.contract.paths import SESSION, SHARED, game_path
from flipgames.engine.fields import Input
from flipgames.engine.game import AnyGame
from flipgames.errors.refusal import Refusal, refusal_for_crash
from flipgames.server.routing.admission import ADMITTED, Admission
from flipgames.server.routing.guards import OWN_SESSION
from flipgames.server.routing.lean import call_directly
from flipgames.server.routing.monitoring import ANSWERED, OPERATION, observing
from flipgames.server.routing.problems import declared_problems, problem_responses
from flipgames.server.routing.request import READ_BODY, JsonRequest
from flipgames.server.routing.responses import AFTER_DEPENDENCIES, problem_response
from flipgames.server.routing.shared import Shared

_CRASHED = "flipgames.crashed"


class Route(APIRoute):
    methods: set[str]

    def __init__(self, path: str, endpoint: Callable[..., Any], **options: Any) -> None:
        guards = [one.dependency for one in options["dependencies"]]
        [admission] = (one for one in guards if isinstance(one, Admission))
        self.shared, self.game = admission.shared, admission.game
        self.body_model = _body_model(endpoint)
        if self.shared.sign_in and _is_for_players(path, self.game):
            options["dependencies"].insert(0, Depends(self.shared.sign_in))
            if SESSION in path:
                options["dependencies"].insert(2, OWN_SESSION)
        if self.body_model:
            options["dependencies"].append(READ_BODY)
        options["generate_unique_id_function"] = self._operation_id
        super().__init__(path, endpoint, **options)
        self.problems = declared_problems(self, self.game)
        """Every code with which it can be refused."""
        self.responses = self.responses | problem_responses(self.problems)
        self.serve: ASGIApp = self._serve
        """Test mode wraps this."""
        self._ending = path.rpartition("}")[2]
        self._is_lean = (
            guards == [admission] and self.body_model and getattr(endpoint, "is_lean", False)
        )

    def _operation_id(self, included: APIRoute) -> str:
        """A site's prefix comes first, so that two routers in one site differ."""
        is_twin = SHARED in self.path and self.include_in_schema and "_shared_" not in self.name
        name = self.name.replace("_", "_shared_", 1) if is_twin else self.name
        prefix = included.path.removesuffix(self.path)
        return "_".join(re.findall(r"\w+", f"{prefix} {self.game.id if self.game else ''} {name}"))

    def matches(self, scope: Scope) -> tuple[Match, Scope]:
        """A request tries each route in turn, and the end of its path quickly rules out most."""
        return super().matches(scope) if scope["path"].endswith(self._ending) else (Match.NONE, {})

    async def handle(self, scope: Scope, receive: Receive, send: Send) -> None:
        method = scope.get("method", "GET")
        if ("GET" if method == "HEAD" else method) not in self.methods:
            return await super().handle(scope, receive, send)
        is_in_a_site = scope["app"] is not self.shared.own_app
        if self.include_in_schema:
            scope[OPERATION] = self
            send = observing(self.shared.backend, scope, send) if is_in_a_site else send
        try:
            await self.serve(scope, receive, send)
        except Refusal as refusal:
            await problem_response(refusal)(scope, receive, send)
        except Exception as error:
            if is_in_a_site and _CRASHED in scope and ANSWERED not in scope:
                await problem_response(refusal_for_crash(error))(scope, receive, send)
            raise  # A site's handler, log and traces still learn of it.

    async def _serve(self, scope: Scope, receive: Receive, send: Send) -> None:
        # A site's dependencies are not on this object, so only our own application may skip them.
        own = self.shared.own_app
        if self._is_lean and own and scope["app"] is own and not own.dependency_overrides:
            response = await call_directly(self.endpoint, JsonRequest(scope, receive))
            await response(scope, receive, send)
        else:
            async with AsyncExitStack() as scope[AFTER_DEPENDENCIES]:
                await super().handle(scope, receive, send)

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        fastapis_handler = super().get_route_handler()

        async def handler(original: Request) -> Response:
            scope, request = original.scope, JsonRequest(original.scope, original.receive)
            try:
                await request.read_ahead()
                response = await fastapis_handler(request)
            except Exception as error:
                if ADMITTED not in scope:
                    raise  # It comes from a site's dependency, so it is the site's to answer.
                if isinstance(error, RequestValidationError):
                    raise request.refusal_of(error) from None
                scope[_CRASHED] = True
                raise
            finally:
                request.release()
            response.raw_headers += scope[ADMITTED].raw_headers
            response.status_code = scope[ADMITTED].status_code or response.status_code
            return response

        return handler


def new_router(
    shared: Shared, game: AnyGame | None = None, prefix: str = "", **options: Any
) -> APIRouter:
    """A router for the server's own routes, or under a game's path."""
    defaults: dict[str, Any] = {"route_class": Route, "tags": [game.title if game else "Server"]}
    return APIRouter(
        prefix=(game_path(game) if game else "") + prefix,
        dependencies=[Depends(Admission(shared, game)), *options.pop("dependencies", ())],
        dependency_overrides_provider=shared.own_app,
        **defaults | options,
    )


def _is_for_players(path: str, game: AnyGame | None) -> bool:
    """Whoever has a watch-only link needs no account, for that or for the game's description."""
    return game is not None and SHARED not in path and path != game_path(game)


def _body_model(endpoint: Callable[..., Any]) -> type[Input] | None:
    for model in get_type_hints(endpoint).values():
        if isinstance(model, type) and issubclass(model, Input):
            # A validator that FastAPI builds late would log a warning from Pydantic.
            model.model_config["defer_build"] = False
            return model
    return None
