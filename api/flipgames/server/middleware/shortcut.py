"""Finding an operation with one look-up."""

from collections.abc import Sequence

from starlette.routing import BaseRoute
from starlette.types import ASGIApp, Receive, Scope, Send

from flipgames.errors.refusal import Refusal
from flipgames.server.routing.responses import problem_response
from flipgames.server.routing.route import OperationRoute

# In /v1/games/GAME/sessions/ID/..., this is the id's place among the parts between slashes.
_ID_PLACE = 5


class Shortcut:
    """Takes a POST straight to its operation.

    The router tries each route's pattern in turn, below two layers that these operations do not
    use, and that costs as much as a move. All else, including any odd path, still goes that way.
    """

    def __init__(self, app: ASGIApp, routes: Sequence[BaseRoute]) -> None:
        self._app = app
        self._routes = {
            _without_id(route.path.split("/")): route
            for route in routes
            if isinstance(route, OperationRoute)
            and route.operation.method == "POST"
            and route.path.startswith("/v1/games/")
        }

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("method") != "POST":
            return await self._app(scope, receive, send)
        parts = scope["path"].removeprefix(scope.get("root_path", "")).split("/")
        route = self._routes.get(_without_id(parts))
        if route is None or "" in parts[1:]:
            return await self._app(scope, receive, send)
        scope["route"] = route
        scope["path_params"] = {"session_id": parts[_ID_PLACE]} if route.param_convertors else {}
        try:
            await route.app(scope, receive, send)
        except Refusal as refusal:
            await problem_response(refusal)(scope, receive, send)


def _without_id(parts: list[str]) -> tuple[str, ...]:
    is_session = len(parts) > _ID_PLACE + 1 and parts[_ID_PLACE - 1] == "sessions"
    return (*parts[:_ID_PLACE], "", *parts[_ID_PLACE + 1 :]) if is_session else tuple(parts)
