"""ASGI wrappers that make a route's requests and frames meet their faults."""

import asyncio
from contextlib import nullcontext, suppress

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from flipgames.errors.refusal import Refusal
from flipgames.server.routes.sockets import accept, as_message, refuse_socket
from flipgames.server.routing.shared import Shared
from flipgames.server.test_mode.connection import connection_cutter
from flipgames.server.test_mode.faults import Faults, Target, delay_of, refusal_of
from flipgames.service import frames
from flipgames.service.commands import parse_frame, request_id_of
from flipgames.service.ids import session_behind
from flipgames.stores.base import Store


def with_faults(app: ASGIApp, faults: Faults, route: Target, shared: Shared) -> ASGIApp:
    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        await shared.get_ready(scope)
        target = route._replace(ids=await _ids_of(scope["path_params"], shared.backend.store))
        await _Exchange(faults, target, scope, receive, send).run(app)

    return serve


async def _ids_of(parameters: dict[str, str], store: Store) -> tuple[str, ...]:
    session_id, share_id = parameters.get("session_id"), parameters.get("share_id")
    if share_id:
        with suppress(Refusal):  # The route itself will say that the store is away.
            session_id = session_behind(await store.secret(), share_id)
    return tuple(filter(None, (session_id, share_id)))


class _Exchange:
    """One request, or one stream from its opening to its end."""

    def __init__(
        self, faults: Faults, target: Target, scope: Scope, receive: Receive, send: Send
    ) -> None:
        self._faults = faults
        self._target = target
        self._scope = scope
        self._receive = receive
        self._send = send
        # A host that cannot cut connections refuses the `drop_` faults, so it never calls this.
        self._cut = connection_cutter(scope) or (lambda: None)
        self._fault: str | None = None

    async def run(self, app: ASGIApp) -> None:
        if refusal := await self._meet_fault(self._target):
            if self._scope["type"] == "http":
                raise refusal
            await accept(self._receive, self._send)
            await refuse_socket(self._send, refusal)
        elif self._fault == "drop_request":
            await self._hang_up()
        else:
            is_stream = self._target.is_stream
            with self._faults.open_stream(self._target, self._cut) if is_stream else nullcontext():
                await app(self._scope, self._receive_with_faults, self._send_with_faults)

    async def _meet_fault(self, target: Target) -> Refusal | None:
        fault = self._faults.take(target)
        if fault is None:
            return None
        await asyncio.sleep(delay_of(fault))
        self._fault = fault.fault
        return refusal_of(fault)

    async def _receive_with_faults(self) -> Message:
        """Each frame meets the faults of the HTTP operation that does the same thing."""
        while (message := await self._receive())["type"] == "websocket.receive":
            data = message.get("text") or message.get("bytes") or ""
            target = Target(_operation_of(data, self._target.operation), self._target.ids)
            if refusal := await self._meet_fault(target):
                await self._send(as_message(frames.problem(refusal, request_id_of(data))))
            elif self._fault == "drop_request":
                return await self._hang_up()
            else:
                break
        return message

    async def _send_with_faults(self, message: Message) -> None:
        if self._fault == "drop_reply":
            await self._hang_up()
        if self._fault != "dropped":
            await self._send(message)
        if self._fault == "drop_stream" and (message.get("body") or message.get("text")):
            await self._hang_up()

    async def _hang_up(self) -> Message:
        self._fault = "dropped"
        self._cut()
        # uvicorn needs a moment to see the cut. Otherwise it logs that no answer was sent.
        await asyncio.sleep(0.01)
        return {"type": "websocket.disconnect", "code": 1006}


def _operation_of(data: str | bytes, socket: str) -> str:
    """The HTTP operation that does what this frame does.

    A watch-only link cannot play, so its frames count as the socket's own operation.
    """
    game, is_playing, _ = socket.partition("play_live")
    if not is_playing:
        return socket
    with suppress(Refusal):
        match parse_frame(data):
            case {"type": "restart"}:
                return f"{game}restart"
    return f"{game}act"
