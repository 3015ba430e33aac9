"""A request whose body is read within our bounds, before FastAPI asks for it."""

from collections.abc import AsyncGenerator, Mapping
from typing import Any

from fastapi import Depends, Request
from fastapi.exceptions import RequestValidationError
from starlette.types import Receive, Scope

from flipgames.contract.reading import MAX_BODY_BYTES, parse, refusal_of
from flipgames.engine.fields import Input
from flipgames.engine.game import AnyGame
from flipgames.errors.refusal import Refusal
from flipgames.server.routing.races import unless_abandoned
from flipgames.server.routing.shared import Shared
from flipgames.service.bodies import MAX_INLINE_BYTES, fingerprint_of, read_large_body, validate

_FILE_BYTES = 2 * MAX_BODY_BYTES  # A body with no model is a file, which UTF-16 doubles.


class JsonRequest(Request):
    data: bytes | None = None
    """The body, once it is read. It counts as held until it is released."""
    is_large = False
    _refusal: Refusal | None = None
    """Why the body cannot be read. It waits until the request has passed its guards."""
    _is_fastapis_turn = False
    _fingerprint = b""

    def __init__(self, scope: Scope, receive: Receive) -> None:
        super().__init__(scope, receive)
        self.shared: Shared = scope["route"].shared
        self.game: AnyGame | None = scope["route"].game
        self.model: type[Input] | None = scope["route"].body_model
        self.document: Any = {}

    async def read(self, headers: Mapping[bytes, bytes]) -> None:
        limit = MAX_BODY_BYTES if self.model else _FILE_BYTES
        self.data = data = await self.shared.bodies.read(headers, self.receive, limit)
        self.is_large = len(data) > MAX_INLINE_BYTES
        if self.model and self.is_large:
            # FastAPI wants the body before any guard has run, and takes a model as it is.
            self.document = self.model.model_construct()
        elif self.model and data:
            self.document = parse(data)
            if not isinstance(self.document, dict):
                validate(self.model, self.document)  # FastAPI would take null for no body at all.

    async def read_ahead(self) -> None:
        if self.model:
            try:
                await self.read(dict(self.scope["headers"]))
                self._is_fastapis_turn = bool(self.data)
            except Refusal as refusal:
                self._refusal = refusal

    async def finish_reading(self: "JsonRequest") -> None:
        """After the guards, a worker fills in a large body's model, which would hold up moves."""
        if self._refusal:
            raise self._refusal
        if self.model and self.data and self.is_large:
            pool = self.shared.backend.replayers
            reading = read_large_body(pool, self.model, self.data, self._route_name)
            finished, self._fingerprint = await unless_abandoned(self, reading)
            self.document.__setstate__(finished.__getstate__())

    def release(self) -> None:
        self._refusal = None  # Its traceback holds the request, which would be a cycle.
        self.shared.bodies.release(self.data or b"")

    async def stream(self) -> AsyncGenerator[bytes, None]:
        if self.data is None and not self.model:
            await self.read(dict(self.scope["headers"]))
        yield b"" if self._refusal else self.data or b""
        yield b""

    async def json(self) -> Any:
        """FastAPI asks first. A site's dependency that asks later gets the JSON as it was sent."""
        if self._is_fastapis_turn:
            self._is_fastapis_turn = False
            return self.document
        if self._refusal:
            raise self._refusal
        return await super().json()

    @property
    def fingerprint(self) -> bytes:
        """What tells this request from another that has the same idempotency key."""
        return self._fingerprint or fingerprint_of(self._route_name, self.document)

    @property
    def _route_name(self) -> str:
        return str(self.scope["path"].rpartition("/")[2])

    def refusal_of(self, failure: RequestValidationError) -> Refusal:
        first = failure.errors()[0]
        if first["loc"][0] != "body" or not self.model:
            detail = f"The {' parameter '.join(map(str, first['loc'][:2]))} is not valid."
            return Refusal.without_field("invalid_request", f"{detail} {first['msg']}.")
        if not self.data:
            return missing_body()
        errors: Any = [one | {"loc": one["loc"][1:]} for one in failure.errors()]
        return refusal_of(self.document, errors, self.model.model_fields)


READ_BODY = Depends(JsonRequest.finish_reading)
"""It comes after a route's guards, and before the endpoint's own dependencies."""


def missing_body() -> Refusal:
    return Refusal.without_field("invalid_request", "This request needs a JSON object as its body.")
