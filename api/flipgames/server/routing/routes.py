"""Decorators that declare operations.

An endpoint's name and docstring document it. Its return type decides the model that is published
for its answer, so the two cannot disagree: one that returns a `HintDict` answers with a `Hint`.
"""

import inspect
from collections.abc import Awaitable, Callable, Iterator, Mapping
from dataclasses import replace
from typing import Literal, TypeVar, Unpack, get_args

from fastapi import FastAPI, Response
from msgspec.json import encode
from pydantic import BaseModel
from typing_extensions import TypedDict, is_typeddict

from flipgames.contract import answers
from flipgames.contract.dicts import Encoded
from flipgames.engine.fields import Input
from flipgames.engine.permissions import Permission
from flipgames.errors.codes import ProblemCode
from flipgames.server.routing.operation import Call, Content, Operation
from flipgames.server.routing.responses import NO_STORE, JsonResponse
from flipgames.server.routing.route import Guards, OperationRoute
from flipgames.service.backend import Backend

T = TypeVar("T")
InputT = TypeVar("InputT", bound=Input)

Answer = Mapping[str, object] | Encoded[object] | Response
"""A JSON object, the same already serialized, or a response of another media type."""
Endpoint = Callable[[Call[InputT]], Awaitable[T]]
Declare = Callable[[Endpoint[InputT, T]], None]


class Options(TypedDict, total=False):
    """Fields of `Operation` that any kind of operation may set."""

    example: Mapping[str, object]
    content: Content
    conflict: type[BaseModel]
    needs_api_key: bool
    permission: Permission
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
        self, path: str, query: type[InputT] | None = None, **options: Unpack[Options]
    ) -> Declare[InputT, Answer]:
        def declare(endpoint: Endpoint[InputT, Answer]) -> None:
            operation = Operation("GET", path, responding(endpoint), query=query, **options)
            self._add(endpoint, operation)

        return declare

    def post(
        self, path: str, body: type[InputT], **options: Unpack[Options]
    ) -> Declare[InputT, Answer]:
        def declare(endpoint: Endpoint[InputT, Answer]) -> None:
            self._add(endpoint, Operation("POST", path, responding(endpoint), body, **options))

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

            self._add(endpoint, Operation(method, path, respond, body, status=204, **options))

        return declare

    def _add(self, declared: Callable[..., object], operation: Operation) -> None:
        """Complete an operation from the function that declared it, and give it a route."""
        returned = next(_dicts_in(declared.__annotations__["return"]), None)
        operation = replace(
            operation,
            id=self.id_prefix + (operation.id or declared.__name__),
            tag=self._tag,
            docstring=inspect.getdoc(declared) or "",
            path=self.path_prefix + operation.path,
            answer=self._model(returned.removesuffix("Dict")) if returned else operation.answer,
        )
        # The route goes straight onto the application, because an included router is slower.
        self.app.router.routes.append(OperationRoute(operation, self._guards))

    def _model(self, name: str) -> type[BaseModel]:
        model: type[BaseModel] = getattr(answers, name)
        return model


def _dicts_in(annotation: object) -> Iterator[str]:
    """The names of the typed dicts in an annotation, at any depth."""
    if isinstance(annotation, type) and is_typeddict(annotation):
        yield annotation.__name__
    for argument in get_args(annotation):
        yield from _dicts_in(argument)


def responding(endpoint: Endpoint[InputT, Answer]) -> Endpoint[InputT, Response]:
    async def respond(call: Call[InputT]) -> Response:
        answer = await endpoint(call)
        if isinstance(answer, Response):
            return answer
        return JsonResponse(answer.json if isinstance(answer, Encoded) else encode(answer))

    return respond
