"""Sending a call until it is answered or given up."""

import asyncio
from typing import NamedTuple

import httpx

from flipgames.client.calls import Attempts, Call, T
from flipgames.client.connecting import is_on_this_machine, naming_a_bad_proxy


class AsyncSender(NamedTuple):
    http: httpx.AsyncClient
    retries: int

    async def send(self, call: Call[T]) -> T:
        attempts = Attempts(call, self.http, self.retries)
        while True:
            with attempts.retrying():
                return attempts.read(await self.http.send(attempts.request()))
            await asyncio.sleep(attempts.pause)


def open_async_http(
    url: str, api_key: str | None, timeout: float, transport: httpx.AsyncBaseTransport | None = None
) -> httpx.AsyncClient:
    if transport is None and is_on_this_machine(url):
        transport = httpx.AsyncHTTPTransport()
    auth = {"Authorization": f"Bearer {api_key}"} if api_key else {}
    with naming_a_bad_proxy():
        return httpx.AsyncClient(base_url=url, headers=auth, timeout=timeout, transport=transport)
