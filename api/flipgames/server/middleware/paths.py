"""Finding a route for a path as people and proxies really send it."""

from starlette.routing import Match, Router
from starlette.types import Receive, Scope, Send


def under_root(scope: Scope, root_path: str) -> Scope:
    """The scope with the prefix that the application is served under in front of its path.

    ASGI wants it there, and static files are not found without it. The host's prefix wins over
    `root_path`, which is the one in the settings.
    """
    hosts_root, path = scope.get("root_path", ""), scope["path"]
    if hosts_root and f"{path}/".startswith(f"{hosts_root}/"):
        path = path.removeprefix(hosts_root)
    root = hosts_root.rstrip("/") or root_path
    return {**scope, "root_path": root, "path": root + path}


def forgive_paths(router: Router) -> None:
    """Route a path that matches nothing again, without its last slash or a second prefix.

    A redirect would not do, because many clients follow one without the body. The prefix is there
    twice when a proxy passes it on, or when a caller follows a `Location` without the proxy.
    """

    async def route_again(scope: Scope, receive: Receive, send: Send) -> None:
        root = scope.get("root_path", "")
        asked = scope["path"].removeprefix(root)
        unprefixed = asked.removeprefix(root)
        for path in asked.rstrip("/"), unprefixed, unprefixed.rstrip("/"):
            if path != asked and _has_route(router, {**scope, "path": root + path}):
                scope["path"] = root + path
                await router.app(scope, receive, send)
                return
        await router.not_found(scope, receive, send)

    router.default = route_again


def _has_route(router: Router, scope: Scope) -> bool:
    return any(route.matches(scope)[0] != Match.NONE for route in router.routes)
