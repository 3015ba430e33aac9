"""A session as server-sent events."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Annotated

from fastapi import APIRouter, Depends, Response
from fastapi.sse import format_sse_event
from msgspec.json import encode
from starlette.types import Receive, Scope, Send

from flipgames.contract.paths import SHARED
from flipgames.engine.game import AnyGame
from flipgames.server.routing.guards import (
    Seen,
    by_session_id,
    by_share_id,
)
from flipgames.server.routing.races import first_to_end, hang_up
from flipgames.server.routing.responses import (
    EVENT_STREAM,
    NO_STORE,
    Stream,
)
from flipgames.server.routing.route import new_router
from flipgames.server.routing.shared import Shared
from flipgames.service import frames
from flipgames.service.sessions import Sessions
from flipgames.service.watchers import Ended, Heartbeat, Viewer, Watcher, Watchers
from flipgames.stores.base import StoredSession

_HEADERS = NO_STORE | {"X-Accel-Buffering": "no", "Content-Type": f"{EVENT_STREAM}; charset=utf-8"}


class _EventStream(Stream):
    """It counts as an open stream only while it is being sent, so no failure can leak a slot.

    Starlette's `StreamingResponse` would leave a dropped stream to the garbage collector.
    """

    def __init__(self, sessions: Sessions, watchers: Watchers, viewer: Viewer) -> None:
        self.status_code, self.background = 200, None
        self.init_headers(_HEADERS)
        self._sessions = sessions
        self._watchers = watchers
        self._viewer = viewer

    @asynccontextmanager
    async def opened(self, scope: Scope, receive: Receive, send: Send) -> AsyncIterator[None]:
        # Watch first and read second, so that no change falls between the two.
        with self._watchers.watch(self._viewer) as watcher:
            watcher.offer(await self._sessions.read(self._viewer.session_id))
            start = {"status": self.status_code, "headers": self.raw_headers}
            await send({"type": "http.response.start", **start})
            yield
            if scope["method"] != "HEAD" and not scope.get("headers_only"):
                await first_to_end(self._send_events(watcher, send), hang_up(receive))
            await send({"type": "http.response.body"})

    async def _send_events(self, watcher: Watcher, send: Send) -> None:
        async for update in watcher.updates():
            await send(
                {"type": "http.response.body", "body": self._event(update), "more_body": True}
            )

    def _event(self, update: StoredSession | Heartbeat | Ended) -> bytes:
        match update:
            case StoredSession():
                session = encode(self._sessions.show(self._viewer.shown_id, update)).decode()
                return format_sse_event(event="session", id=str(update.version), data_str=session)
            case Heartbeat():
                return format_sse_event(event="heartbeat", data_str=frames.HEARTBEAT.decode())
            case Ended(reason):
                return format_sse_event(event="end", data_str=frames.end(reason).decode())


def event_routes(shared: Shared, game: AnyGame, place: str) -> APIRouter:
    """`place` is a session's path or a link's."""
    router, backend = new_router(shared, game, place), shared.backend
    look_up = Depends(by_share_id if place == SHARED else by_session_id)

    @router.get(
        "/events", response_class=Response, responses={200: {"content": {EVENT_STREAM: {}}}}
    )
    async def follow_events(seen: Annotated[Seen, look_up]) -> Response:
        """Follow a session as server-sent events.

        A `session` event comes at once and after each change, a `heartbeat` when it is quiet, and
        `end` last. A slow reader may skip versions, but always gets the latest.
        """
        return _EventStream(backend.sessions[game.id], backend.watchers, seen.viewer)

    return router
