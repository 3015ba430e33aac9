# `make schemas` writes this file from ../aio/sender.py. Do not edit it.
"""Sending a call until it is answered or given up."""

import time
from typing import NamedTuple

import httpx

from flipgames.client.calls import Attempts, Call, T
from flipgames.client.connecting import is_on_this_machine, naming_a_bad_proxy


class Sender(NamedTuple):
    http: httpx.Client
    retries: int

    def send(self, call: Call[T]) -> T:
        attempts = Attempts(call, self.http, self.retries)
        while True:
            with attempts.retrying():
                return attempts.read(self.http.send(attempts.request()))
            time.sleep(attempts.pause)


def open_http(
    url: str, api_key: str | None, timeout: float, transport: httpx.BaseTransport | None = None
) -> httpx.Client:
    if transport is None and is_on_this_machine(url):
        transport = httpx.HTTPTransport()
    auth = {"Authorization": f"Bearer {api_key}"} if api_key else {}
    with naming_a_bad_proxy():
        return httpx.Client(base_url=url, headers=auth, timeout=timeout, transport=transport)
