"""Sending commands to Redis in batches."""

import asyncio
from collections.abc import Sequence
from typing import Any

from hiredis import pack_command
from redis.asyncio import Connection, ConnectionPool
from redis.exceptions import RedisError, ResponseError

from flipgames.stores.redis.replicas import WAIT, Replicas

TIMEOUT_SECONDS = 2.0

_Batch = list[tuple[bytes, asyncio.Future[Any]]]


class Pipeline:
    """Commands that arrive while a batch is out share the next one.

    Taking a connection, writing and waking up for a reply cost several times what a move does, and
    a batch pays for them once.
    """

    def __init__(self, pool: ConnectionPool, replicas: Replicas | None) -> None:
        """With no `replicas`, it does not wait for any."""
        self._replicas = replicas
        self._pool = pool
        self._waiting: _Batch = []
        self._running: asyncio.Task[None] | None = None

    def send(self, command: tuple[Any, ...]) -> asyncio.Future[Any]:
        reply = asyncio.get_running_loop().create_future()
        self._waiting.append((pack_command(command), reply))
        if self._running is None:
            self._running = asyncio.create_task(self._drain())
        return reply

    async def close(self) -> None:
        if self._running:
            self._running.cancel()
            await asyncio.wait([self._running])

    async def _drain(self) -> None:
        while self._waiting:
            batch, self._waiting = self._waiting, []
            try:
                async with asyncio.timeout(TIMEOUT_SECONDS):
                    await self._exchange(batch)
            except Exception as error:
                # Those that came meanwhile fail too, or each batch would wait for its own timeout.
                failed, self._waiting = batch + self._waiting, []
                for _, reply in failed:
                    if not reply.done():
                        reply.set_exception(error)
        self._running = None

    async def _exchange(self, batch: _Batch) -> None:
        connection = await self._pool.get_connection()  # type: ignore[no-untyped-call]
        try:
            values = await self._ask_and_wait(connection, [packed for packed, _ in batch])
        except BaseException:
            await connection.disconnect(nowait=True)  # Replies may still be on their way.
            raise
        finally:
            await self._pool.release(connection)
        for (_, reply), value in zip(batch, values, strict=True):
            if not reply.done():
                (reply.set_exception if isinstance(value, Exception) else reply.set_result)(value)

    async def _ask_and_wait(self, connection: Connection, commands: Sequence[bytes]) -> list[Any]:
        replicas = self._replicas
        if not (replicas and (question := replicas.question())):
            return await _ask(connection, commands)
        *values, answer = await _ask(connection, [*commands, pack_command(question)])
        replicas.hear(answer)
        if replicas.are_expected:
            [copies] = await _ask(connection, [pack_command(WAIT)])
            if not (isinstance(copies, int) and copies):
                error = RedisError("no replica has the last writes, so a failover could lose them")
                return [value if isinstance(value, Exception) else error for value in values]
        return values


async def _ask(connection: Connection, commands: Sequence[bytes]) -> list[Any]:
    """The reply to each command, which may be an error."""
    await connection.send_packed_command(b"".join(commands))
    values: list[Any] = []
    for _ in commands:
        try:
            values.append(await connection.read_response())
        except ResponseError as error:
            values.append(error)
    return values
