"""Serving under a prefix."""

from starlette.types import ASGIApp, Receive, Scope, Send


class RootPath:
    """Puts the prefix that the application is served under in front of each path.

    ASGI wants it there, and static files are not found without it. The host's prefix wins over the
    one in the settings.
    """

    def __init__(self, app: ASGIApp, root_path: str) -> None:
        self._app = app
        self._root_path = root_path

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "lifespan" and (scope.get("root_path") or self._root_path):
            hosts_root, path = scope.get("root_path", ""), scope["path"]
            if hosts_root and f"{path}/".startswith(f"{hosts_root}/"):
                path = path.removeprefix(hosts_root)
            root = hosts_root.rstrip("/") or self._root_path
            scope = {**scope, "root_path": root, "path": root + path}
        await self._app(scope, receive, send)
