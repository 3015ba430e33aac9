"""The API's documentation, the front end and the client module. None needs the internet."""

from importlib.resources import files
from pathlib import PurePath

import anyio
from fastapi import FastAPI, Request, Response
from fastapi.openapi.docs import get_swagger_ui_html
from fastapi.responses import FileResponse, RedirectResponse
from fastapi.staticfiles import StaticFiles
from starlette.types import Scope

from flipgames.files.shipped import PACKAGE, shipped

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


def add_pages(app: FastAPI, play: bool) -> None:
    """Links are relative, so the pages work under a proxy's prefix."""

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

    client = _Files(directory=shipped("clients/js"))

    @app.get("/client.js", include_in_schema=False)
    async def client_module(request: Request) -> Response:
        return await client.get_response("client.js", request.scope)

    app.mount("/docs/assets", _Files(directory=str(files("fastapi_swagger.resources"))))
    if play:
        app.add_api_route("/play", home, include_in_schema=False)
        app.mount("/play", _Files(directory=PACKAGE / "web", html=True))
