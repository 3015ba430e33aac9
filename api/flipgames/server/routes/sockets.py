"""A session over a WebSocket."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from fastapi import WebSocket, WebSocketDisconnect
from pydantic import TypeAdapter, ValidationError

from flipgames.contract.frames import MAX_FRAME_BYTES, ActionFrame, RequestId, RestartFrame
from flipgames.contract.paths import SESSION, SHARED
from flipgames.contract.reading import parse, refusal_of
from flipgames.errors.codes import STATUSES
from flipgames.errors.refusal import Refusal, refusal_for_crash
from flipgames.server.routing.routes import GameRoutes
from flipgames.service import frames, turns
from flipgames.service.bodies import fingerprint_of
from flipgames.service.sessions import Sessions
from flipgames.service.watchers import Ended, Heartbeat, Viewer, Watcher
from flipgames.stores.base import Record
from flipgames.stores.receipts import Key, unquote_key

log = logging.getLogger("flipgames")

_REQUEST_ID: TypeAdapter[str | int | None] = TypeAdapter(RequestId)


def add_socket_route(routes: GameRoutes) -> None:
    sessions, backend = routes.sessions, routes.backend
    read_frame = TypeAdapter(routes.models.client_frame).validator.validate_python

    @routes.app.websocket(f"{routes.path_prefix}{SHARED}/ws", f"{routes.id_prefix}watch_live")
    @routes.app.websocket(f"{routes.path_prefix}{SESSION}/ws", f"{routes.id_prefix}play_live")
    async def serve_socket(socket: WebSocket) -> None:
        # Even a refusal is sent as a frame, because a browser cannot read why a handshake failed.
        await socket.accept()
        with suppress(WebSocketDisconnect):
            try:
                viewer, _ = await routes.look_up(socket.path_params)
                # Read again once it is watched, so that no change falls between the two.
                with backend.watchers.watch(viewer) as watcher:
                    watcher.offer(await sessions.read(viewer.session_id))
                    await _Connection(socket, sessions, viewer, watcher, read_frame).run()
            except Refusal as refusal:
                await refuse_socket(socket, refusal)


async def refuse_socket(socket: WebSocket, refusal: Refusal) -> None:
    await socket.send_text(frames.problem(refusal).decode())
    await socket.close(4000 + STATUSES[refusal.code])


@dataclass
class _Connection:
    socket: WebSocket
    sessions: Sessions
    viewer: Viewer
    watcher: Watcher
    read_frame: Callable[[object], ActionFrame[object] | RestartFrame]

    async def run(self) -> None:
        # Pushing starts first, so that the first session goes out before any reply.
        tasks = [asyncio.create_task(self._push()), asyncio.create_task(self._reply())]
        try:
            done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)
        for task in done:
            task.result()

    async def _push(self) -> None:
        async for update in self.watcher.updates():
            match update:
                case Record():
                    session = self.sessions.show(self.viewer.shown_id, update)
                    await self._send(frames.session(session))
                case Heartbeat():
                    await self._send(frames.HEARTBEAT)
                case Ended(reason):
                    await self._send(frames.end(reason))
                    await self.socket.close(1001 if reason == "shutting_down" else 1000)

    async def _send(self, frame: bytes) -> None:
        await self.socket.send_text(frame.decode())

    async def _reply(self) -> None:
        while (message := await self.socket.receive())["type"] == "websocket.receive":
            if self.watcher.ending:
                continue  # The end frame is on its way, and nothing follows it.
            self.watcher.hold()
            reply, shown = await self._answer(message.get("text") or message.get("bytes") or "")
            # Let other sockets' moves run before any is sent: a send between two moves leaves the
            # processor's caches cold. It also keeps one eager client from holding the loop.
            await asyncio.sleep(0)
            await self.socket.send_text(reply.decode())
            self.watcher.release(shown)

    async def _answer(self, data: str | bytes) -> tuple[bytes, Record | None]:
        """The reply to a frame, and the record that it shows, if it shows the current one."""
        document = None
        try:
            if len(data.encode() if isinstance(data, str) else data) > MAX_FRAME_BYTES:
                detail = f"A frame may have at most {MAX_FRAME_BYTES:,} bytes. Send less."
                raise Refusal("body_too_large", detail)
            document = parse(data)
            if self.viewer.link_number is not None:
                raise Refusal("read_only", "This link only watches. Play with the session's id.")
            frame = self.read_frame(document)
            play = partial(turns.act, frame.action) if frame.type == "action" else turns.restart
            key = _key_of(frame.idempotency_key, document) if frame.idempotency_key else None
            session_id, version = self.viewer.session_id, frame.expected_version
            made = await self.sessions.change(session_id, play, version, key)
            # A retry's answer is an old one, so it does not show the record as it is now.
            shown = made.record if made.outcomes else None
            return frames.result(made.answer, frame.request_id), shown
        except ValidationError as error:
            refusal = refusal_of(document, error.errors())
        except Refusal as refused:
            refusal = refused
        except Exception as error:
            log.exception("A frame failed")
            refusal = refusal_for_crash(error)
        return frames.problem(refusal, request_id_of(document)), None


def _key_of(text: str, frame: object) -> Key:
    """A frame is the same request as the POST with its fields, so either can retry the other."""
    assert isinstance(frame, dict)
    body = {name: frame[name] for name in ("action", "expected_version") if name in frame}
    route = "actions" if frame["type"] == "action" else "restart"
    return Key.of(unquote_key(text), fingerprint_of(route, body))


def request_id_of(document: object) -> str | int | None:
    """A refused frame's id, if that much of it is sound."""
    with suppress(ValidationError):
        if isinstance(document, dict):
            return _REQUEST_ID.validate_python(document.get("request_id"))
    return None
