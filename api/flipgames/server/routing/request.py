"""A request whose body is read within our bounds, before FastAPI asks for it."""

from collections.abc import Mapping
from typing import Any

from fastapi import Request

from flipgames.contract.reading import parse
from flipgames.engine.fields import Input
from flipgames.errors.refusal import Refusal
from flipgames.server.routing.races import unless_abandoned
from flipgames.server.routing.shared import Shared
from flipgames.service.bodies import MAX_INLINE_BYTES, fingerprint_of, read_large_body, validate


class JsonRequest(Request):
    data = b""
    """The body, which counts as held until it is released."""
    refusal: Refusal | None = None
    """Why the body cannot be read. It waits until the request has passed its guards."""
    _document: object = {}
    _fingerprint = b""

    async def read(
        self, shared: Shared, headers: Mapping[bytes, bytes], model: type[Input]
    ) -> None:
        self.data = data = await shared.bodies.read(headers, self.receive)
        if len(data) > MAX_INLINE_BYTES:
            # Validating it here would hold up all moves. FastAPI takes the finished model as it is.
            reading = read_large_body(shared.backend.replayers, model, data, self._route_name)
            self._document, self._fingerprint = await unless_abandoned(self, reading)
        elif data:
            self._document = parse(data)
            if not isinstance(self._document, dict):
                validate(model, self._document)  # FastAPI would take null for no body at all.

    async def body(self) -> bytes:
        return b"" if self.refusal else self.data

    async def json(self) -> Any:
        return self._document

    @property
    def fingerprint(self) -> bytes:
        """What tells this request from another that has the same idempotency key."""
        return self._fingerprint or fingerprint_of(self._route_name, self._document)

    @property
    def _route_name(self) -> str:
        return str(self.scope["path"].rpartition("/")[2])
