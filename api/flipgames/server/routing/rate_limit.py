"""Counting each client's costly requests, in one process.

The `limits` library is not used, because its memory store looks at every client on each request.
"""

import math
import time
from collections import OrderedDict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from ipaddress import IPv6Address, ip_network

from fastapi import Request

from flipgames.errors.refusal import Refusal
from flipgames.server.routing.callers import read_address
from flipgames.service.settings import read_rate

# Beyond this the oldest count is forgotten, so that the counts themselves cannot fill the memory.
_MAX_CLIENTS = 100_000


@dataclass(slots=True)
class _Window:
    ends: float
    requests: int = 0


class RateLimit:
    """A client's window starts with its first request, and the next starts after that has ended."""

    def __init__(
        self, rate: str, proxies: Sequence[str], clock: Callable[[], float] = time.monotonic
    ) -> None:
        self._rate = rate
        self._max_requests, self._seconds = read_rate(rate)
        self._proxies = [ip_network(proxy, strict=False) for proxy in proxies]
        self._clock = clock
        self._windows: OrderedDict[str, _Window] = OrderedDict()  # The next to end is first.

    def count(self, request: Request) -> None:
        now, client, windows = self._clock(), self._client_of(request), self._windows
        while windows and (next(iter(windows.values())).ends <= now or len(windows) > _MAX_CLIENTS):
            windows.popitem(last=False)
        window = windows.setdefault(client, _Window(now + self._seconds))
        if window.requests == self._max_requests:
            wait = math.ceil(window.ends - now)
            detail = (
                f"Your address has reached the rate limit of {self._rate} for costly requests. "
                f"Try again in {wait} s."
            )
            raise Refusal("rate_limited", detail, retry_after=wait)
        window.requests += 1

    def _client_of(self, request: Request) -> str:
        """Each proxy adds its own caller to X-Forwarded-For, and a client can forge the rest."""
        forwarded = ",".join(request.headers.getlist("x-forwarded-for")).split(",")
        address = read_address(request.client.host if request.client else "")
        while address and forwarded and any(address in proxy for proxy in self._proxies):
            if not (caller := read_address(forwarded.pop())):
                break
            address = caller
        # One subscriber usually has a whole /64 of IPv6.
        is_v6 = isinstance(address, IPv6Address)
        return str(ip_network(f"{address}/64", strict=False) if is_v6 else address)
