"""WebSocket connections."""

from typing import Any

from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol
from websockets.frames import CloseCode
from websockets.http11 import Request

from flipgames.server.runtime.uvicorn_internals.bounds import (
    LINGER_SECONDS,
    OBJECT_BYTES,
    BoundedConnection,
)


class WebSocketProtocol(BoundedConnection, WebSocketsSansIOProtocol):
    """Reads on only when the application has taken each message, and the client each answer."""

    # A slice is small, because even this one can hold 170 frames that each need an answer.
    slice_bytes = 1024

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._handshake_bytes = 0
        self._queued_bytes = 0

    def wants_input(self) -> bool:
        # uvicorn answers each ping as it parses it, so parsing must stop while answers are unsent.
        return self.writable.is_set() and (self.queue.empty() or self.close_sent)

    def feed(self, data: bytearray) -> None:
        WebSocketsSansIOProtocol.data_received(self, bytes(data))

    def parsed_bytes(self) -> int:
        fragments = (self.conn.current_size or 0) + OBJECT_BYTES * len(self.frames)
        return self._handshake_bytes + len(self.conn.reader.buffer) + fragments + self._queued_bytes

    def let_go(self) -> None:
        super().let_go()
        self.conn.parser.close()
        self.conn.parser_exc = self.conn.handshake_exc = None

    def handle_connect(self, event: Request) -> None:
        # uvicorn and websockets each keep a copy of the request while the socket is open.
        lines = [event.path, *(name + value for name, value in event.headers.raw_items())]
        self._handshake_bytes = 2 * sum(len(line) + OBJECT_BYTES for line in lines)
        super().handle_connect(event)

    def send_receive_event_to_app(self) -> None:
        """Queue a whole message.

        uvicorn's version pauses the transport, and logs a traceback if the text is not UTF-8.
        """
        data, self.frames = b"".join(self.frames), []
        if self.close_sent:
            return
        try:
            content = data.decode() if self.curr_msg_data_type == "text" else data
        except UnicodeDecodeError:
            self.conn.fail(CloseCode.INVALID_DATA, "A text frame must be UTF-8.")
            self.handle_parser_exception()
            return
        message: Any = {"type": "websocket.receive", self.curr_msg_data_type: content}
        self.queue.put_nowait(message)
        self._queued_bytes += content.__sizeof__() + 2 * OBJECT_BYTES

    async def receive(self) -> Any:
        message = await self.queue.get()
        if self.queue.empty():
            was_large, self._queued_bytes = self._queued_bytes > self.slice_bytes, 0
            # After a lone small message there is nothing to parse, and the count hardly changes.
            if self.unparsed or was_large:
                self.parse()
        return message

    async def send(self, message: Any) -> None:
        await super().send(message)
        if self.close_sent:
            self.parse_soon()  # The client's own close frame may be behind unread messages.

    def handle_parser_exception(self) -> None:
        """Send the close frame with its reason, and close a little later.

        uvicorn closes at once. With input unread that resets the connection, and loses the reason.
        """
        self.queue.put_nowait({"type": "websocket.disconnect", "code": CloseCode.PROTOCOL_ERROR})
        self.close_sent = self.disconnected = True
        self.stop_keepalive()
        self.drop_further_input()
        self.transport.write(b"".join(self.conn.data_to_send()))
        self.transport.write_eof()
        if self.close_timer:
            self.close_timer.cancel()
        self.close_timer = self.loop.call_later(LINGER_SECONDS, self.transport.abort)
