"""The nodes of a Redis Cluster.

redis-py's cluster client finds the nodes, keeps the map of slots and follows redirections. A
command's first try goes through its node's own pipeline instead. That is several times cheaper, and
a node that hangs then holds up only its own slots, where the client would make every command wait
while it looks for the nodes again.
"""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from redis.asyncio.cluster import ClusterNode
from redis.exceptions import (
    AskError,
    ClusterDownError,
    RedisClusterException,
    RedisError,
    TryAgainError,
)

from flipgames.stores.redis.nodes import Command, Node, Nodes
from flipgames.stores.redis.pipeline import TIMEOUT_SECONDS
from flipgames.stores.redis.replicas import seconds_in_a_cluster
from flipgames.stores.redis.safety import check_certificate, check_servers
from flipgames.stores.redis.slots import slot_of, tag_of
from flipgames.stores.redis.url import MAX_REDIRECTED, cluster_client, node_url

_LOOK_PAUSE_SECONDS = 0.25
_KEYS_AT_ONCE = 1000


class Cluster(Nodes):
    is_cluster = True

    def __init__(self, url: str, accepts_loss: bool) -> None:
        self._accepts_loss = accepts_loss
        self._replica_seconds = seconds_in_a_cluster({})
        self._primaries: dict[str, Node] = {}
        self._url = url
        self._client = cluster_client(url)
        self._nodes: dict[str, Node] = {}
        self._redirected = asyncio.Semaphore(MAX_REDIRECTED)
        self._looking: asyncio.Task[None] | None = None
        self._must_look = False
        self._has_looked = asyncio.Event()
        self._failure: Exception = RedisError("no node holds that slot")
        self._on_change: Callable[[], None] = lambda: None

    def call_on_change(self, callback: Callable[[], None]) -> None:
        self._on_change = callback

    async def check(self) -> bool:
        tag_of(0)  # Its table is made now, and not under a player's move.
        with suppress(RedisError, OSError):
            await self._know_slots()
        # Replicas are held to the same settings, since each may become a primary.
        known = self._client.nodes_manager.nodes_cache.values()
        if not known:
            check_certificate(self._failure)
        nodes = [self._node_for(node) for node in known] or [self._node_for(None)]
        found = await check_servers([node.redis for node in nodes], True, self._accepts_loss)
        if found:
            self._replica_seconds = max(map(seconds_in_a_cluster, found))
            self._prepare_primaries()
        return bool(found and known)

    async def close(self) -> None:
        if self._looking:
            self._looking.cancel()
            await asyncio.wait([self._looking])
        await asyncio.gather(self._client.aclose(), *(one.close() for one in self._nodes.values()))

    async def send(self, key: str, command: Command) -> Any:
        await self._know_slots()
        if (node := self.node_of(key)) is None:
            raise ClusterDownError(str(self._failure))
        try:
            return await node.pipeline.send(command)
        except (AskError, TryAgainError):
            self._look_again()
        # The slot has moved or is moving. The command was not run, so it may be sent again.
        try:
            async with asyncio.timeout(TIMEOUT_SECONDS), self._redirected:
                reply = await self._client.execute_command(*command)
        except RedisClusterException as error:
            raise RedisError(str(error)) from None
        # It went round the pipelines, to a node that is not known here, so all wait for replicas.
        await asyncio.gather(*(one.pipeline.send(("PING",)) for one in self._primaries.values()))
        return reply

    async def get_many(self, keys: Sequence[str]) -> list[bytes | None]:
        """A key that cannot be read gives None, so one node's trouble hides no other's keys."""
        values: dict[str, object] = {}
        for start in range(0, len(keys), _KEYS_AT_ONCE):
            replies = {
                key: node.pipeline.send(("GET", key))
                for key in keys[start : start + _KEYS_AT_ONCE]
                if (node := self.node_of(key))
            }
            got = await asyncio.gather(*replies.values(), return_exceptions=True)
            values |= zip(replies, got, strict=True)
        return [value if isinstance(value := values.get(key), bytes) else None for key in keys]

    def node_of(self, key: str) -> Node | None:
        return self._node_at(slot_of(key))

    async def primaries(self) -> dict[str, Node]:
        await self._know_slots()
        if not self._primaries:
            raise ClusterDownError(str(self._failure))
        return self._primaries

    async def recover(self, error: Exception) -> None:
        self._look_again()

    def _node_at(self, slot: int) -> Node | None:
        if not (holders := self._client.nodes_manager.slots_cache.get(slot)):
            return None
        return self._node_for(holders[0])

    def _node_for(self, known: ClusterNode | None) -> Node:
        """None stands for the one that the URL names."""
        name = known.name if known else ""
        if name not in self._nodes:
            url = node_url(self._url, (known.host, known.port) if known else None)
            self._nodes[name] = Node(url, self._accepts_loss)
        return self._nodes[name]

    def _prepare_primaries(self) -> None:
        slots = self._client.nodes_manager.slots_cache
        highest = {holders[0].name: slot for slot, holders in sorted(slots.items()) if holders}
        self._primaries = {}
        for slot in highest.values():
            node, start = self._node_for(slots[slot][0]), f"flipgames:{{{tag_of(slot)}}}"
            node.replicas.key, node.replicas.seconds = f"{start}:replicas", self._replica_seconds
            self._primaries[f"{start}:probe"] = node

    async def _know_slots(self) -> None:
        if not self._client.nodes_manager.slots_cache:
            self._has_looked.clear()
            self._look_again()
            await asyncio.wait_for(self._has_looked.wait(), TIMEOUT_SECONDS)

    def _look_again(self) -> None:
        self._must_look = True
        self._looking = self._looking or asyncio.create_task(self._look())

    async def _look(self) -> None:
        while self._must_look:
            self._must_look = False
            try:
                await self._client.nodes_manager.initialize()
            except (RedisClusterException, RedisError, OSError) as error:
                self._failure = error
            self._prepare_primaries()
            self._has_looked.set()
            self._on_change()
            await asyncio.sleep(_LOOK_PAUSE_SECONDS)
        self._looking = None
