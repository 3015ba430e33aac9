"""The route that carries out an operation."""

from collections.abc import Mapping
from typing import NamedTuple

from fastapi import Request, Response
from pydantic import ValidationError
from starlette.routing import Route
from starlette.types import Receive, Scope, Send

from flipgames.engine.fields import Input
from flipgames.errors.refusal import Refusal
from flipgames.server.routing.bodies import BodyReader
from flipgames.server.routing.keys import check_api_key, read_key
from flipgames.server.routing.operation import Call, Operation
from flipgames.server.routing.rate_limit import RateLimit
from flipgames.service.bodies import MAX_INLINE_BYTES, read_body, read_large_body
from flipgames.service.workers.pool import WorkerPool
from flipgames.stores.receipts import Key


class Guards(NamedTuple):
    """What all of an application's routes share to protect it."""

    api_key: str | None
    rate_limit: RateLimit | None
    bodies: BodyReader
    readers: WorkerPool
    """For large bodies."""


class OperationRoute(Route):
    """A plain Starlette route. FastAPI's dependency solver would cost more than a move does."""

    def __init__(self, operation: Operation, guards: Guards) -> None:
        # The endpoint is this object, because Starlette would wrap a function in unused layers.
        super().__init__(operation.path, self, methods=[operation.method], name=operation.id)
        self.operation = operation
        self._api_key = guards.api_key if operation.needs_api_key else None
        self._rate_limit = guards.rate_limit if operation.is_costly else None
        self._bodies, self._readers = guards.bodies, guards.readers
        self._name = operation.path.rpartition("/")[2]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        scope["route"] = self
        response = await self._handle_request(Request(scope, receive))
        await response(scope, receive, send)

    async def _handle_request(self, request: Request) -> Response:
        operation, scope = self.operation, request.scope
        # Starlette's Headers searches a list, and raises inside, for each header that is absent.
        headers: dict[bytes, bytes] = dict(scope["headers"])
        if self._api_key:
            check_api_key(headers.get(b"authorization", b""), self._api_key)
        if self._rate_limit:
            self._rate_limit.count(request)
        if not operation.body:
            query = (
                _validate_query(operation.query, request.query_params) if operation.query else None
            )
            return await operation.endpoint(Call(request, query, None))
        body = await self._bodies.read(headers, request.receive)
        try:
            header = headers.get(b"idempotency-key") if operation.key_rule else None
            data, route = body or self._missing_body(), None if header is None else self._name
            if len(data) <= MAX_INLINE_BYTES:
                validated, fingerprint = read_body(operation.body, data, route)
            else:
                reading = read_large_body(self._readers, operation.body, data, route)
                validated, fingerprint = await Call(request, None, None).unless_abandoned(reading)
            key = None
            if operation.key_rule and header is not None:
                key = Key.of(read_key(header, operation.key_rule), fingerprint)
            return await operation.endpoint(Call(request, validated, key))
        finally:
            self._bodies.release(body)

    def _missing_body(self) -> bytes:
        if self.operation.needs_body:
            detail = "This request needs a JSON object as its body."
            raise Refusal.without_field("invalid_request", detail)
        return b"{}"


def _validate_query(model: type[Input], query: Mapping[str, str]) -> Input:
    try:
        # Other parameters are ignored, since people add them to get past caches.
        return model.model_validate(dict(query), extra="ignore")
    except ValidationError as failure:
        error = failure.errors()[0]
        detail = f"The query parameter {error['loc'][0]} is not valid. {error['msg']}."
        raise Refusal.without_field("invalid_request", detail) from None
