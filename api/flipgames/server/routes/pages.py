"""The API's documentation, the front end and the client module. None needs the internet."""

import re
from hashlib import sha256
from importlib.resources import files
from pathlib import PurePath

import anyio
from fastapi import APIRouter, Depends, FastAPI, Request, Response
from fastapi.openapi.docs import get_swagger_ui_html
from fastapi.responses import FileResponse, RedirectResponse
from fastapi.staticfiles import StaticFiles
from starlette.types import Scope

from flipgames.contract.reading import MAX_BODY_BYTES
from flipgames.files.reading import tidy_file
from flipgames.files.shipped import PACKAGE, shipped
from flipgames.server.routing.guards import RATE_LIMIT, TheCaller
from flipgames.server.routing.races import unless_abandoned
from flipgames.server.routing.responses import JsonResponse
from flipgames.server.routing.route import new_router
from flipgames.server.routing.shared import Shared
from flipgames.service.bodies import MAX_INLINE_BYTES

_MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; frame-ancestors 'self'",
    "Cache-Control": "no-cache",
}


class _Files(StaticFiles):
    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        if isinstance(response, FileResponse):
            # It would open the file only after sending a 200, too late to report a failure.
            del response.headers["Accept-Ranges"]
            content = await anyio.Path(response.path).read_bytes()
            response = Response(content, response.status_code, response.headers)
        response.headers.update(_HEADERS)
        # The system's own table is not used, because Windows may call a script plain text.
        if media_type := _MEDIA_TYPES.get(PurePath(path).suffix):
            response.headers["Content-Type"] = f"{media_type}; charset=utf-8"
        return response


def page_routes(shared: Shared) -> APIRouter:
    """Links are relative, so the pages work under any prefix."""
    router = new_router(shared, include_in_schema=False)
    client, web = _Files(directory=shipped("clients/js")), _Files(directory=PACKAGE / "web")

    @router.get("/client.js")
    async def client_module(request: Request) -> Response:
        response = await client.get_response("client.js", request.scope)
        if response.body:
            # Its doc comments hold its types, which no browser reads.
            response.body = re.sub(rb"(?s)/\*\*\s.*?\*/", b"", response.body)
            response.headers["Content-Length"] = str(len(response.body))
        return response

    if shared.settings.no_play:
        return router

    @router.get("/play")
    async def to_front_end() -> Response:
        return RedirectResponse("play/")

    @router.post("/play/read", dependencies=[RATE_LIMIT])
    async def read_file(request: Request) -> Response:
        """A level file or a save as a person has saved it, tidied as the commands would."""
        data = await request.body()
        if len(data) <= MAX_INLINE_BYTES:
            return JsonResponse(tidy_file(data))
        reading = shared.backend.replayers.run(tidy_file, data, weight=len(data) / MAX_BODY_BYTES)
        return JsonResponse(await unless_abandoned(request, reading))

    if shared.sign_in:

        @router.get("/play/account", dependencies=[Depends(shared.sign_in)])
        async def read_account(caller: TheCaller) -> Response:
            """A name for who is signed in, by which a shared browser keeps their games apart."""
            name = caller.account and sha256(f"account {caller.account}".encode()).hexdigest()[:32]
            return JsonResponse({"account": name})

    @router.get("/play/{file:path}")
    async def front_end(request: Request, file: str) -> Response:
        if re.fullmatch(r"[\w/-]+", file, re.ASCII):
            # Someone has typed a screen's address without its "#".
            return RedirectResponse(f"./{'../' * file.count('/')}#{file.strip('/')}")
        return await web.get_response(file or "index.html", request.scope)

    return router


def add_docs(app: FastAPI, play: bool) -> None:
    @app.get("/docs", include_in_schema=False)
    @app.get("/docs/", include_in_schema=False)
    async def docs(request: Request) -> Response:
        up = "../" if request.scope["path"].endswith("/") else ""
        return get_swagger_ui_html(
            openapi_url=f"{up}openapi.json",
            title="flipgames API",
            swagger_js_url=f"{up}docs/assets/swagger-ui-bundle.js",
            swagger_css_url=f"{up}docs/assets/swagger-ui.css",
            swagger_favicon_url=f"{up}docs/assets/favicon-32x32.png",
            swagger_ui_parameters={"validatorUrl": None, "defaultModelsExpandDepth": 0},
        )

    @app.get("/", include_in_schema=False)
    async def home() -> Response:
        return RedirectResponse("play/" if play else "docs")

    app.mount("/docs/assets", _Files(directory=str(files("fastapi_swagger.resources"))))
