"""WebSocket connections."""

import asyncio
from collections import deque
from typing import Any

from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol
from websockets.frames import Frame, Opcode
from websockets.protocol import OPEN

_TEXT = Opcode.TEXT


class _Inbox(deque[Any]):
    """As much of `asyncio.Queue` as one reader needs. The rest would cost every frame."""

    def __init__(self, loop: asyncio.AbstractEventLoop) -> None:
        self._loop = loop
        self._arrival = loop.create_future()

    def empty(self) -> bool:
        return not self

    def put_nowait(self, message: Any) -> None:
        self.append(message)
        if not self._arrival.done():
            self._arrival.set_result(None)

    async def get(self) -> Any:
        if not self:
            self._arrival = self._loop.create_future()
            await self._arrival
        return self.popleft()


class WebSocketProtocol(WebSocketsSansIOProtocol):
    """Stops reading while the client does not read, since uvicorn answers every ping at once."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.queue = _Inbox(self.loop)  # type: ignore[assignment]

    async def send(self, message: Any) -> None:
        """Text on an open socket is nearly all that is sent, so it skips the general way."""
        text = message.get("text")
        if text and self.conn.state is OPEN and self.writable.is_set() and not self.disconnected:
            self.transport.write(Frame(_TEXT, text.encode()).serialize(mask=False))
        else:
            await super().send(message)

    def send_receive_event_to_app(self) -> None:
        """uvicorn stops reading after every message, which is needless if nothing is waiting."""
        is_first = self.queue.empty() and not self.read_paused
        self.read_paused |= is_first  # So it takes reading for stopped already.
        super().send_receive_event_to_app()
        self.read_paused &= not is_first

    def data_received(self, data: bytes) -> None:
        super().data_received(data)
        if not self.writable.is_set() and not self.transport.is_closing():
            self.transport.pause_reading()

    def resume_writing(self) -> None:
        super().resume_writing()
        if not self.read_paused and not self.transport.is_closing():
            self.transport.resume_reading()
