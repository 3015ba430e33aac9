"""WebSocket connections."""

from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol


class WebSocketProtocol(WebSocketsSansIOProtocol):
    """Stops reading while the client does not read, since uvicorn answers every ping at once."""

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
