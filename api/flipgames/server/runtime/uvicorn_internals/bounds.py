"""The bounds on memory and time that a connection of any protocol comes under."""

import asyncio
import socket
import struct
import sys
from abc import ABC, abstractmethod
from contextlib import suppress
from time import perf_counter
from typing import Any, ClassVar

from uvicorn import Config

from flipgames.server.routing.held_bytes import HeldBytes

LINGER_SECONDS = 2
"""How long input is read and dropped after a refusal. Closing with input unread would reset the
connection, and the client could lose the reason."""

OBJECT_BYTES = 128
"""About what Python takes to keep one header, fragment or message, beside its text."""

_TURN_SECONDS = 0.001
_RESET_ON_CLOSE = struct.pack("HH" if sys.platform == "win32" else "ii", 1, 0)


class BoundedConnection(asyncio.Protocol, ABC):
    """Parses in short turns, counts what it holds, and drops a client that does not read.

    It goes before one of uvicorn's protocols in a class's bases.
    """

    slice_bytes: ClassVar[int]
    """Input is parsed a slice at a time, so that a limit or a pause takes effect within one."""
    config: Config
    loop: asyncio.AbstractEventLoop
    transport: asyncio.Transport

    def __init__(self, *args: Any, read_timeout: float, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.read_timeout = read_timeout
        self.unparsed = bytearray()
        self.is_done_reading = False
        self.last_write_bytes = 0
        """A protocol whose writes can be large sets this before each."""
        self._held: HeldBytes = self.config.loaded_app.state.held_bytes
        self._unsent = 0
        self._is_waiting_for_turn = False
        self._stall_timer: asyncio.TimerHandle | None = None

    @abstractmethod
    def wants_input(self) -> bool:
        """When this turns true again, the protocol must call `parse` or `parse_soon`."""

    @abstractmethod
    def feed(self, data: bytearray) -> None: ...

    @abstractmethod
    def parsed_bytes(self) -> int:
        """What the protocol holds, beside unparsed input and the transport's buffer."""

    def connection_made(self, transport: Any) -> None:
        super().connection_made(transport)
        transport.set_write_buffer_limits(0)  # We then hear of any byte that cannot be sent.

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        self.let_go()

    def let_go(self) -> None:
        """Give up all that is held. Each protocol also breaks its reference cycles here, or its
        memory would wait for a rare full collection."""
        self.is_done_reading = True
        self.unparsed.clear()
        self._cancel_stall_timer()
        self._held.hold(self, 0)

    def evict(self) -> None:
        self.is_done_reading = True
        self.unparsed.clear()
        if connection := self.transport.get_extra_info("socket"):
            with suppress(OSError):  # Without this, the system would go on holding what is unsent.
                connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, _RESET_ON_CLOSE)
        # uvloop ignores `abort` once `close` has been called, and would wait for ever to flush.
        self.transport._force_close(None)  # type: ignore[attr-defined]  # noqa: SLF001

    def count_held_bytes(self) -> None:
        self._held.hold(self, len(self.unparsed) + self._unsent + self.parsed_bytes())

    # Reading

    def data_received(self, data: bytes) -> None:
        if not self.is_done_reading:
            self.unparsed += data
            self.parse()

    def parse(self) -> None:
        end_of_turn = perf_counter() + _TURN_SECONDS
        while self.unparsed and not self._is_waiting_for_turn and self.wants_input():
            data = self.unparsed[: self.slice_bytes]
            del self.unparsed[: self.slice_bytes]
            self.feed(data)
            if self.unparsed and perf_counter() > end_of_turn:
                self.parse_soon()
        if self.is_done_reading or self.transport.is_closing():
            return
        if self.unparsed:
            self.transport.pause_reading()
        else:
            self.transport.resume_reading()
        self.count_held_bytes()

    def parse_soon(self) -> None:
        if not self._is_waiting_for_turn:
            self._is_waiting_for_turn = True
            self.loop.call_soon(self._take_turn)

    def _take_turn(self) -> None:
        self._is_waiting_for_turn = False
        self.parse()

    def drop_further_input(self) -> None:
        self.is_done_reading = True
        self.unparsed.clear()
        if not self.transport.is_closing():
            self.transport.resume_reading()

    # Writing

    def pause_writing(self) -> None:
        super().pause_writing()
        # The transport keeps the whole of a write until its last byte has gone, but it reports
        # only the bytes that are left.
        self._unsent = max(self.transport.get_write_buffer_size(), self.last_write_bytes)
        self._watch_for_stall()

    def resume_writing(self) -> None:
        super().resume_writing()
        self._unsent = 0
        self._cancel_stall_timer()
        self.count_held_bytes()
        self.parse_soon()

    def _watch_for_stall(self) -> None:
        left = self.transport.get_write_buffer_size()
        self._stall_timer = self.loop.call_later(self.read_timeout, self._check_progress, left)
        self.count_held_bytes()

    def _check_progress(self, left_before: int) -> None:
        if self.transport.get_write_buffer_size() < left_before:
            self._watch_for_stall()
        else:
            self.evict()

    def _cancel_stall_timer(self) -> None:
        if self._stall_timer:
            self._stall_timer.cancel()
            self._stall_timer = None
