"""A session's streams."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import aclosing, suppress
from typing import Any, Generic, Self, TypeVar, cast

import httpx

from flipgames.client.aio.sender import AsyncSender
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
from flipgames.contract.answers import Result
from flipgames.engine.fields import Json

SessionT = TypeVar("SessionT")
ActionT = TypeVar("ActionT")
EffectT = TypeVar("EffectT")


class AsyncLive(Generic[SessionT, ActionT, EffectT]):
    """One session over its WebSocket. It connects again by itself, and never doubles a move."""

    def __init__(self, socket: Socket, sender: AsyncSender) -> None:
        self._exchange = Exchange(socket, sender.http, sender.retries)
        self._http = sender.http
        self._upgrade: httpx.Response | None = None
        self._stream: Any = None

    @property
    def session(self) -> SessionT:
        """As it was when it was opened, or at the last reply."""
        return cast(SessionT, self._exchange.session)

    async def act(
        self,
        action: ActionT | str | Json,
        *,
        expected_version: int | None = None,
        idempotency_key: str | None = None,
    ) -> Result[SessionT, EffectT]:
        """Play an action."""
        return await self._ask(
            {"type": "action", "action": action}, expected_version, idempotency_key
        )

    async def restart(
        self, *, expected_version: int | None = None, idempotency_key: str | None = None
    ) -> Result[SessionT, EffectT]:
        """Restart, as far back as the game's rules say."""
        return await self._ask({"type": "restart"}, expected_version, idempotency_key)

    async def __aenter__(self) -> Self:
        await self._send(None, None)
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._disconnect()

    async def _ask(
        self, fields: Json, expected_version: int | None, key: str | None
    ) -> Result[SessionT, EffectT]:
        request = self._exchange.request(fields, expected_version, key)
        reply: Result[SessionT, EffectT] = await self._send(*request)
        return reply

    async def _send(self, request_id: str | None, text: bytes | None) -> Any:
        exchange, backoff = self._exchange, self._exchange.backoff()
        while True:
            try:
                if self._stream is None:
                    await self._connect()
                if text is None:
                    return None
                await self._stream.write(exchange.frame(text), exchange.timeout)
                return await self._receive(request_id)
            except BaseException as failure:
                if spoils_connection(failure):
                    await self._disconnect()
                if not isinstance(failure, FAILURES):
                    raise
                await asyncio.sleep(exchange.pause_after(failure, backoff))

    async def _connect(self) -> None:
        self._upgrade = await self._http.send(self._exchange.handshake(), stream=True)
        if not self._upgrade.is_informational:
            await self._upgrade.aread()
        self._stream = self._exchange.open(self._upgrade)
        await self._receive(None)

    async def _receive(self, request_id: str | None) -> Any:
        while (reply := self._exchange.reply_to(request_id)) is None:
            self._exchange.receive(await self._stream.read(READ_BYTES, self._exchange.timeout))
        return reply

    async def _disconnect(self) -> None:
        upgrade, stream, self._upgrade, self._stream = self._upgrade, self._stream, None, None
        if stream:
            with suppress(*LOST):
                await stream.write(self._exchange.closing_frame(), self._exchange.timeout)
        if upgrade:
            await upgrade.aclose()


async def watch(call: Call[SessionT], sender: AsyncSender) -> AsyncIterator[SessionT]:
    following = Following(call, sender.http, sender.retries)
    while True:
        with following.reconnecting():
            answer = await sender.http.send(following.request(), stream=True)
            async with aclosing(answer):
                if not answer.is_success:
                    await answer.aread()
                    answer.raise_for_status()
                async for chunk in answer.aiter_bytes():
                    for session in following.sessions_in(chunk):
                        yield session
        if following.is_over:
            return
        await asyncio.sleep(following.pause)
