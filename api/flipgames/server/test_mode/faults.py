"""The faults that tests have asked for, and which request meets which."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NamedTuple

from flipgames.contract.faults import FaultRequest
from flipgames.errors.refusal import Refusal, refusal_for_crash

_MAX_PENDING = 10_000
_DEFAULT_DELAY_MS = 1000


class Target(NamedTuple):
    """The facts about a request that decide whether a fault applies to it."""

    operation: str
    ids: tuple[str, ...] = ()
    """Its session's id, and also the share id if it came by a link."""
    is_stream: bool = False
    only_by_name: bool = False
    """Whether a fault must name this operation. A health check must not use up a test's faults."""

    def matches(self, fault: FaultRequest) -> bool:
        return (
            fault.session_id in (None, *self.ids)
            and (fault.operation == self.operation if fault.operation else not self.only_by_name)
            and (self.is_stream or fault.fault != "drop_stream")
        )


@dataclass(eq=False)
class _Pending:
    fault: FaultRequest
    times: int


class Faults:
    def __init__(self) -> None:
        self._pending: list[_Pending] = []
        self._streams: dict[Callable[[], None], Target] = {}

    def add(self, fault: FaultRequest) -> None:
        if len(self._pending) == _MAX_PENDING:
            raise Refusal("server_busy", "Too many faults are waiting. DELETE /test/faults first.")
        times = fault.times or 1
        if fault.fault == "drop_stream":
            cuts = [cut for cut, stream in self._streams.items() if stream.matches(fault)]
            for cut in cuts:
                del self._streams[cut]
                asyncio.get_running_loop().call_later(delay_of(fault), cut)
            times -= bool(cuts)  # Cutting all the open streams uses up one of the fault's `times`.
        if times:
            self._pending.append(_Pending(fault, times))

    def clear(self) -> None:
        self._pending.clear()

    def take(self, target: Target) -> FaultRequest | None:
        """Find the oldest fault that matches, and use up one of its `times`."""
        for pending in self._pending:
            if target.matches(pending.fault):
                pending.times -= 1
                if not pending.times:
                    self._pending.remove(pending)
                return pending.fault
        return None

    @contextmanager
    def open_stream(self, target: Target, cut: Callable[[], None]) -> Iterator[None]:
        self._streams[cut] = target
        try:
            yield
        finally:
            self._streams.pop(cut, None)


def delay_of(fault: FaultRequest) -> float:
    default = _DEFAULT_DELAY_MS if fault.fault == "delay" else 0
    return (default if fault.delay_ms is None else fault.delay_ms) / 1000


def refusal_of(fault: FaultRequest) -> Refusal | None:
    match fault.fault:
        case "delay" | "drop_request" | "drop_reply" | "drop_stream":
            return None
        case "internal_error":
            return refusal_for_crash(Exception())
        case code:
            return Refusal(code, f"A test asked for {code}, so nothing was applied. Try again.")
