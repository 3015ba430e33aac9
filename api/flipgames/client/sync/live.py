# `make schemas` writes this file from ../aio/live.py. Do not edit it.
"""A session's streams."""

import time
from collections.abc import Iterator
from contextlib import closing, suppress
from typing import Any, Generic, Self, TypeVar, cast

import httpx

from flipgames.client.calls import Call
from flipgames.client.exchange import (
    FAILURES,
    LOST,
    READ_BYTES,
    Exchange,
    Socket,
    spoils_connection,
)
from flipgames.client.following import Following
from flipgames.client.sync.sender import Sender
from flipgames.contract.answers import Result
from flipgames.engine.fields import Json

SessionT = TypeVar("SessionT")
ActionT = TypeVar("ActionT")
EffectT = TypeVar("EffectT")


class Live(Generic[SessionT, ActionT, EffectT]):
    """One session over its WebSocket. It connects again by itself, and never doubles a move."""

    def __init__(self, socket: Socket, sender: Sender) -> None:
        self._exchange = Exchange(socket, sender.http, sender.retries)
        self._http = sender.http
        self._upgrade: httpx.Response | None = None
        self._stream: Any = None

    @property
    def session(self) -> SessionT:
        """As it was when it was opened, or at the last reply."""
        return cast(SessionT, self._exchange.session)

    def act(
        self,
        action: ActionT | str | Json,
        *,
        expected_version: int | None = None,
        idempotency_key: str | None = None,
    ) -> Result[SessionT, EffectT]:
        """Play an action."""
        return self._ask({"type": "action", "action": action}, expected_version, idempotency_key)

    def restart(
        self, *, expected_version: int | None = None, idempotency_key: str | None = None
    ) -> Result[SessionT, EffectT]:
        """Restart, as far back as the game's rules say."""
        return self._ask({"type": "restart"}, expected_version, idempotency_key)

    def __enter__(self) -> Self:
        self._send(None, None)
        return self

    def __exit__(self, *_: object) -> None:
        self._disconnect()

    def _ask(
        self, fields: Json, expected_version: int | None, key: str | None
    ) -> Result[SessionT, EffectT]:
        request = self._exchange.request(fields, expected_version, key)
        reply: Result[SessionT, EffectT] = self._send(*request)
        return reply

    def _send(self, request_id: str | None, text: bytes | None) -> Any:
        exchange, backoff = self._exchange, self._exchange.backoff()
        while True:
            try:
                if self._stream is None:
                    self._connect()
                if text is None:
                    return None
                self._stream.write(exchange.frame(text), exchange.timeout)
                return self._receive(request_id)
            except BaseException as failure:
                if spoils_connection(failure):
                    self._disconnect()
                if not isinstance(failure, FAILURES):
                    raise
                time.sleep(exchange.pause_after(failure, backoff))

    def _connect(self) -> None:
        self._upgrade = self._http.send(self._exchange.handshake(), stream=True)
        if not self._upgrade.is_informational:
            self._upgrade.read()
        self._stream = self._exchange.open(self._upgrade)
        self._receive(None)

    def _receive(self, request_id: str | None) -> Any:
        while (reply := self._exchange.reply_to(request_id)) is None:
            self._exchange.receive(self._stream.read(READ_BYTES, self._exchange.timeout))
        return reply

    def _disconnect(self) -> None:
        upgrade, stream, self._upgrade, self._stream = self._upgrade, self._stream, None, None
        if stream:
            with suppress(*LOST):
                stream.write(self._exchange.closing_frame(), self._exchange.timeout)
        if upgrade:
            upgrade.close()


def watch(call: Call[SessionT], sender: Sender) -> Iterator[SessionT]:
    following = Following(call, sender.http, sender.retries)
    while True:
        with following.reconnecting():
            answer = sender.http.send(following.request(), stream=True)
            with closing(answer):
                if not answer.is_success:
                    answer.read()
                    answer.raise_for_status()
                for chunk in answer.iter_bytes():
                    yield from following.sessions_in(chunk)
        if following.is_over:
            return
        time.sleep(following.pause)
