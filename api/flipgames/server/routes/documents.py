"""The contract, as a running server gives it."""

import asyncio
from collections.abc import Callable, Sequence
from functools import cache

from fastapi import FastAPI, Request, Response
from msgspec.json import encode

from flipgames.engine.fields import Json
from flipgames.engine.game import AnyGame
from flipgames.server.openapi.asyncapi import build_asyncapi
from flipgames.server.openapi.document import build_openapi
from flipgames.server.openapi.examples import shipped_examples
from flipgames.server.openapi.sdk import build_sdk_openapi
from flipgames.server.routing.responses import JsonResponse, public_path


def add_documents(app: FastAPI, games: Sequence[AnyGame]) -> None:
    @cache
    def openapi() -> Json:
        return build_openapi(app, games, shipped_examples())

    @cache
    def sdk_openapi() -> Json:
        return build_sdk_openapi(openapi(), games)

    @cache
    def asyncapi() -> Json:
        return build_asyncapi(openapi(), games)

    building = asyncio.Lock()

    async def built(document: Callable[[], Json]) -> Json:
        """The first build takes most of a second, which moves must not wait for."""
        async with building:
            return await asyncio.to_thread(document)

    def served(document: Json, request: Request) -> Response:
        root = public_path(request.scope, "") or "/"
        return JsonResponse(encode({**document, "servers": [{"url": root}]}))

    app.openapi = openapi  # type: ignore[method-assign]  # This is FastAPI's way to replace it.

    @app.get("/openapi.json", include_in_schema=False)
    async def get_openapi(request: Request) -> Response:
        return served(await built(openapi), request)

    @app.get("/openapi-sdk.json", include_in_schema=False)
    async def get_sdk_openapi(request: Request) -> Response:
        return served(await built(sdk_openapi), request)

    @app.get("/asyncapi.json", include_in_schema=False)
    async def get_asyncapi(request: Request) -> Response:
        document = await built(asyncapi)
        here = {"host": request.url.netloc, "pathname": public_path(request.scope, "") or "/"}
        secure = "s" if request.url.scheme == "https" else ""
        servers = {
            name: {**server, **here, "protocol": server["protocol"] + secure}
            for name, server in document["servers"].items()
        }
        return JsonResponse(encode({**document, "servers": servers}))
