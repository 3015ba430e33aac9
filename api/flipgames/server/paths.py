"""Finding a route for a path as people and proxies really send it."""

from starlette.routing import Router
from starlette.types import Receive, Scope, Send


def forgive_trailing_slash(router: Router) -> None:
    """Route a path that matches nothing again, without its last slash.

    A redirect would not do, because many clients follow one without the body.
    """

    async def route_again(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["path"].endswith("/") and scope["path"].strip("/"):
            scope["path"] = scope["path"].rstrip("/")
            await router.app(scope, receive, send)
        else:
            await router.not_found(scope, receive, send)

    router.default = route_again
