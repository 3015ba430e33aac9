"""A session over a WebSocket."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Response
from starlette.routing import Match
from starlette.types import Message, Receive, Scope, Send

from flipgames.contract.paths import SESSION, SHARED
from flipgames.engine.game import AnyGame
from flipgames.errors.codes import STATUSES
from flipgames.errors.refusal import Refusal, refusal_for_crash
from flipgames.server.routing.admission import ADMITTED
from flipgames.server.routing.guards import Seen, TheCaller, by_session_id, by_share_id
from flipgames.server.routing.races import first_to_end
from flipgames.server.routing.responses import Stream, problem_response
from flipgames.server.routing.route import Route, new_router
from flipgames.server.routing.shared import Shared
from flipgames.service import frames
from flipgames.service.commands import Command, parse_frame, read_command, request_id_of
from flipgames.service.sessions import Sessions
from flipgames.service.watchers import Ended, Heartbeat, Viewer, Watcher, Watchers
from flipgames.stores.base import StoredSession

log = logging.getLogger("flipgames")

_SOCKET = "flipgames.socket"
"""In the scope of a handshake, the WebSocket's own `receive` and `send`."""


def socket_routes(shared: Shared, game: AnyGame) -> APIRouter:
    router = new_router(shared, game, route_class=SocketRoute, include_in_schema=False)
    sessions, watchers = shared.backend.sessions[game.id], shared.backend.watchers

    @router.get(f"{SESSION}/ws")
    async def play_live(
        seen: Annotated[Seen, Depends(by_session_id)], caller: TheCaller
    ) -> Response:
        return _Socket(sessions, watchers, seen.viewer, partial(read_command, game, caller))

    @router.get(f"{SHARED}/ws")
    async def watch_live(seen: Annotated[Seen, Depends(by_share_id)]) -> Response:
        return _Socket(sessions, watchers, seen.viewer, _refuse_to_play)

    return router


class SocketRoute(Route):
    """A WebSocket, whose handshake FastAPI sees as the GET that it is.

    On FastAPI's own WebSocket route, a dependency that takes a `Request` fails, and all of its
    security classes take one.
    """

    def matches(self, scope: Scope) -> tuple[Match, Scope]:
        is_socket = scope["type"] == "websocket"
        return super().matches(_handshake(scope)) if is_socket else (Match.NONE, {})

    async def _serve(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def no_body() -> Message:
            return {"type": "http.request"}

        async def deny(message: Message) -> None:
            if "websocket.http.response" in scope.get("extensions", {}):
                await send({**message, "type": f"websocket.{message['type']}"})
            elif "status" in message:
                await send({"type": "websocket.close"})  # Such a host can only answer 403.

        handshake = _handshake(scope) | {_SOCKET: (receive, send)}
        try:
            await super()._serve(handshake, no_body, deny)
        except Refusal as refusal:
            with suppress(OSError):  # That is how a host says that the client has gone.
                if ADMITTED in handshake:
                    await accept(receive, send)
                    await refuse_socket(send, refusal)
                else:
                    await problem_response(refusal)(handshake, no_body, deny)


def _handshake(scope: Scope) -> dict[str, Any]:
    scheme = "https" if scope.get("scheme") == "wss" else "http"
    return {**scope, "type": "http", "method": "GET", "scheme": scheme}


@dataclass
class _Socket(Stream):
    """It speaks ASGI itself, because each layer between it and the host costs every frame."""

    sessions: Sessions
    watchers: Watchers
    viewer: Viewer
    read: Callable[[str | bytes], Command]
    raw_headers: list[tuple[bytes, bytes]] = field(default_factory=list)
    status_code = 101
    background = None

    @asynccontextmanager
    async def opened(self, scope: Scope, *_: object) -> AsyncIterator[None]:
        receive, send = scope[_SOCKET]
        # Watch first and read second, so that no change falls between the two.
        with self.watchers.watch(self.viewer) as watcher:
            watcher.offer(await self.sessions.read(self.viewer.session_id))
            with suppress(OSError):
                await accept(receive, send, self.raw_headers)
            yield
            line = _Connection(receive, send, self.sessions, self.viewer, watcher, self.read)
            with suppress(OSError):
                await line.run()


async def accept(receive: Receive, send: Send, headers: Sequence[tuple[bytes, bytes]] = ()) -> None:
    """Even a refusal is sent as a frame, because a browser cannot read why a handshake failed."""
    await receive()
    await send({"type": "websocket.accept", "headers": headers})


async def refuse_socket(send: Send, refusal: Refusal) -> None:
    await send(as_message(frames.problem(refusal)))
    await send({"type": "websocket.close", "code": 4000 + STATUSES[refusal.code]})


def as_message(frame: bytes) -> Message:
    return {"type": "websocket.send", "text": frame.decode()}


def _refuse_to_play(data: str | bytes) -> Command:
    parse_frame(data)
    raise Refusal("read_only", "This link only watches. Play with the session's id.")


@dataclass
class _Connection:
    receive: Receive
    send: Send
    sessions: Sessions
    viewer: Viewer
    watcher: Watcher
    read: Callable[[str | bytes], Command]

    async def run(self) -> None:
        # Pushing starts first, so that the first session goes out before any reply.
        await first_to_end(self._push(), self._reply())

    async def _push(self) -> None:
        async for update in self.watcher.updates():
            match update:
                case StoredSession():
                    session = self.sessions.show(self.viewer.shown_id, update)
                    await self.send(as_message(frames.session(session)))
                case Heartbeat():
                    await self.send(as_message(frames.HEARTBEAT))
                case Ended(reason):
                    await self.send(as_message(frames.end(reason)))
                    code = 1001 if reason == "shutting_down" else 1000
                    await self.send({"type": "websocket.close", "code": code})

    async def _reply(self) -> None:
        while (message := await self.receive())["type"] == "websocket.receive":
            if self.watcher.ending:
                continue  # The end frame is on its way, and nothing follows it.
            self.watcher.hold()
            reply, shown = await self._answer(message.get("text") or message.get("bytes") or "")
            del message  # Nothing counts it now, and the next one may be long in coming.
            # Let other sockets' moves run before any is sent: a send between two moves leaves the
            # processor's caches cold. It also keeps one eager client from holding the loop.
            await asyncio.sleep(0)
            await self.send(as_message(reply))
            self.watcher.release(shown)

    async def _answer(self, data: str | bytes) -> tuple[bytes, StoredSession | None]:
        """The reply to a frame, and the session that it shows, if it shows the current one."""
        try:
            command = self.read(data)
            made = await self.sessions.change(
                self.viewer.session_id, command.play, command.expected_version, command.key
            )
            # A retry's answer is an old one, so it does not show the session as it is now.
            shown = None if made.is_replayed else made.stored
            return frames.result(made.answer, command.request_id, made.is_replayed), shown
        except Refusal as refusal:
            return frames.problem(refusal, request_id_of(data)), None
        except Exception as error:
            log.exception("A frame failed")
            return frames.problem(refusal_for_crash(error), request_id_of(data)), None
