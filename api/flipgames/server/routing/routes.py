"""Decorators that declare operations. An endpoint's name and docstring document it."""

import inspect
from collections.abc import Awaitable, Callable, Mapping
from typing import Any, Literal, TypeVar, Unpack

from fastapi import FastAPI, Response
from msgspec.json import encode
from pydantic import BaseModel
from typing_extensions import TypedDict

from flipgames.engine.fields import Input
from flipgames.errors.codes import ProblemCode
from flipgames.server.routing.operation import Call, Content, Operation
from flipgames.server.routing.responses import NO_STORE, JsonResponse
from flipgames.server.routing.route import Guards, OperationRoute
from flipgames.service.backend import Backend

T = TypeVar("T")
InputT = TypeVar("InputT", bound=Input)

Answer = Mapping[str, object] | bytes | Response
"""A JSON object, the same already serialized, or a response of another media type."""
Endpoint = Callable[[Call[InputT]], Awaitable[T]]
Declare = Callable[[Endpoint[InputT, T]], None]


class Options(TypedDict, total=False):
    """Fields of `Operation` that any kind of operation may set."""

    example: Mapping[str, object]
    needs_api_key: bool
    is_costly: bool
    own_problems: tuple[ProblemCode, ...]


class Routes:
    """Adds operations to an application, under one tag."""

    def __init__(self, app: FastAPI, backend: Backend, guards: Guards, tag: str) -> None:
        self._guards = guards
        self.app = app
        self.backend = backend
        self.path_prefix = ""
        self.id_prefix = ""
        self._tag = tag

    def get(
        self,
        path: str,
        answer: type[BaseModel] | Content,
        query: type[InputT] | None = None,
        **options: Unpack[Options],
    ) -> Declare[InputT, Answer]:
        def declare(endpoint: Endpoint[InputT, Answer]) -> None:
            self._add(
                "GET", path, endpoint, responding(endpoint), answer=answer, query=query, **options
            )

        return declare

    def post(
        self,
        path: str,
        body: type[InputT],
        answer: type[BaseModel],
        conflict: type[BaseModel] | None = None,
        **options: Unpack[Options],
    ) -> Declare[InputT, Answer]:
        def declare(endpoint: Endpoint[InputT, Answer]) -> None:
            respond = responding(endpoint)
            self._add(
                "POST",
                path,
                endpoint,
                respond,
                body=body,
                answer=answer,
                conflict=conflict,
                **options,
            )

        return declare

    def command(
        self,
        method: Literal["POST", "DELETE"],
        path: str,
        body: type[InputT] | None = None,
        **options: Unpack[Options],
    ) -> Declare[InputT, None]:
        """An operation that answers with no content."""

        def declare(endpoint: Endpoint[InputT, None]) -> None:
            async def respond(call: Call[InputT]) -> Response:
                await endpoint(call)
                return Response(status_code=204, headers=NO_STORE)

            self._add(method, path, endpoint, respond, body=body, status=204, **options)

        return declare

    def _add(
        self,
        method: Literal["GET", "POST", "DELETE"],
        path: str,
        declared: Callable[..., object],
        respond: Endpoint[Any, Response],
        name: str | None = None,
        **fields: Any,
    ) -> None:
        operation = Operation(
            id=self.id_prefix + (name or declared.__name__),
            tag=self._tag,
            docstring=inspect.getdoc(declared) or "",
            method=method,
            path=self.path_prefix + path,
            endpoint=respond,
            **fields,
        )
        # The route goes straight onto the application, because an included router is slower.
        self.app.router.routes.append(OperationRoute(operation, self._guards))


def responding(endpoint: Endpoint[InputT, Answer]) -> Endpoint[InputT, Response]:
    async def respond(call: Call[InputT]) -> Response:
        answer = await endpoint(call)
        if isinstance(answer, Response):
            return answer
        return JsonResponse(answer if isinstance(answer, bytes) else encode(answer))

    return respond
