"""Calling an endpoint without FastAPI's dependency solver, which costs more than a move does."""

from collections.abc import Awaitable, Callable
from inspect import signature
from typing import Any

from fastapi import Response

from flipgames.server.routing.guards import ChangeKey, SessionId
from flipgames.server.routing.keys import ANY_KEY, read_key
from flipgames.server.routing.problems import FunctionT
from flipgames.server.routing.request import JsonRequest, missing_body
from flipgames.service.bodies import validate


def lean(endpoint: FunctionT) -> FunctionT:
    """For an endpoint that takes just `session_id: SessionId`, a `body` and `key: ChangeKey`.

    FastAPI still serves it in a site, and wherever it has a guard or any other parameter.
    """
    parameters = signature(endpoint).parameters
    endpoint.is_lean = (  # type: ignore[attr-defined]
        [*parameters] == ["session_id", "body", "key"]
        and parameters["session_id"].annotation == SessionId
        and parameters["key"].annotation == ChangeKey
        and all(one.default is one.empty for one in parameters.values())
    )
    return endpoint


async def call_directly(endpoint: Callable[..., Awaitable[Any]], request: JsonRequest) -> Response:
    assert request.model
    await request.shared.get_ready(request.scope)
    headers = dict(request.scope["headers"])
    try:
        await request.read(headers)
        if not request.data:
            raise missing_body()
        if request.is_large:
            await request.finish_reading()
        body, header = validate(request.model, request.document), headers.get(b"idempotency-key")
        key = None if header is None else read_key(header.decode("latin-1"), ANY_KEY, request)
        response: Response = await endpoint(request.scope["path_params"]["session_id"], body, key)
        return response
    finally:
        request.release()
