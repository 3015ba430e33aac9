"""Where commands go: to one Redis here, or to the nodes of a cluster."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from typing import Any, Protocol

from redis.asyncio import Redis
from redis.exceptions import ReadOnlyError, RedisError

from flipgames.stores.redis.pipeline import Pipeline
from flipgames.stores.redis.replicas import Replicas
from flipgames.stores.redis.safety import check_servers
from flipgames.stores.redis.url import connection_pool

Command = tuple[Any, ...]


class Node:
    """One Redis server. Connections are made as they are needed."""

    def __init__(self, url: str, accepts_loss: bool) -> None:
        self.replicas = Replicas()
        self.redis = Redis.from_pool(connection_pool(url))
        self.pipeline = Pipeline(
            self.redis.connection_pool, None if accepts_loss else self.replicas
        )
        # A subscription holds its connection, so it must not take the one that commands need.
        self.listener = Redis.from_pool(connection_pool(url))

    async def close(self) -> None:
        await self.pipeline.close()
        await asyncio.gather(self.redis.aclose(), self.listener.aclose())


class Nodes(Protocol):
    is_cluster: bool

    def call_on_change(self, callback: Callable[[], None]) -> None:
        """Have it called whenever keys may have moved to other nodes."""
        return

    async def check(self) -> bool:
        """Refuse what cannot hold sessions, or may lose them. False if nothing answers."""

    async def close(self) -> None: ...

    def send(self, key: str, command: Command) -> Awaitable[Any]: ...

    async def get_many(self, keys: Sequence[str]) -> list[bytes | None]: ...

    def node_of(self, key: str) -> Node | None:
        """None while that is not known."""

    async def primaries(self) -> dict[str, Node]:
        """Each under a spare key that it holds."""

    async def recover(self, error: Exception) -> None:
        """Do what may keep this error from coming again."""


class OneRedis(Nodes):
    is_cluster = False

    def __init__(self, url: str, accepts_loss: bool) -> None:
        self._node = Node(url, accepts_loss)
        self._accepts_loss = accepts_loss

    async def check(self) -> bool:
        return bool(await check_servers([self._node.redis], False, self._accepts_loss))

    async def close(self) -> None:
        await self._node.close()

    def send(self, key: str, command: Command) -> Awaitable[Any]:
        return self._node.pipeline.send(command)

    async def get_many(self, keys: Sequence[str]) -> list[bytes | None]:
        return list(await self._node.pipeline.send(("MGET", *keys)))

    def node_of(self, key: str) -> Node:
        return self._node

    async def primaries(self) -> dict[str, Node]:
        return {"flipgames:probe": self._node}

    async def recover(self, error: Exception) -> None:
        """After a failover the address leads to the new primary, but only for new connections.

        A connection that is in use now will get the same error, and be closed then.
        """
        if isinstance(error, ReadOnlyError) or "READONLY" in str(error):
            with suppress(RedisError, OSError):
                await self._node.redis.connection_pool.disconnect(inuse_connections=False)
