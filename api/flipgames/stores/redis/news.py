"""Hearing of other servers' writes through pub/sub, on a channel for each followed session.

In a cluster the channels are sharded, so a write is told only to the node that holds its session.
"""

import asyncio
import logging
import secrets
from collections.abc import Callable

from redis.asyncio.client import PubSub
from redis.exceptions import NoPermissionError, RedisError

from flipgames.stores.redis.nodes import Node, Nodes

log = logging.getLogger("flipgames")

_QUIET_SECONDS = 15
_RETRY_SECONDS = 0.5
_FORBIDDEN_RETRY_SECONDS = 60


class News:
    def __init__(self, nodes: Nodes) -> None:
        self.sender = secrets.token_hex(4).encode()
        """This process's writes publish this, so that it can pass over its own news."""
        self._nodes = nodes
        self._followed: dict[str, tuple[str, Node | None]] = {}
        self._listeners: dict[Node, _Listener] = {}
        self._heard: set[str] = set()
        self._has_heard = asyncio.Event()
        nodes.call_on_change(self._follow_the_keys)

    def follow(self, channel: str, session_id: str) -> None:
        node = self._nodes.node_of(channel)
        self._followed[channel] = session_id, node
        if node:
            if node not in self._listeners:
                self._listeners[node] = _Listener(self._nodes, node, self._hear)
            self._listeners[node].add(channel)

    def unfollow(self, channel: str) -> None:
        _, node = self._followed.pop(channel)
        if node:
            self._listeners[node].remove(channel)

    async def wait(self) -> set[str]:
        await self._has_heard.wait()
        self._has_heard.clear()
        heard, self._heard = self._heard, set()
        return heard

    async def close(self) -> None:
        self._followed.clear()
        await asyncio.gather(*(listener.close() for listener in self._listeners.values()))

    def _follow_the_keys(self) -> None:
        for channel, (session_id, node) in list(self._followed.items()):
            if self._nodes.node_of(channel) is not node:
                self.unfollow(channel)
                self.follow(channel, session_id)

    def _hear(self, channel: str, sender: object) -> None:
        if sender != self.sender and channel in self._followed:
            self._heard.add(self._followed[channel][0])
            self._has_heard.set()


class _Listener:
    """The subscriptions on one node."""

    def __init__(self, nodes: Nodes, node: Node, hear: Callable[[str, object], None]) -> None:
        self._nodes = nodes
        self._node = node
        self._hear = hear
        self._wanted: set[str] = set()
        self._wanted_changed = asyncio.Event()
        self._was_forbidden = False
        self._listening: asyncio.Task[None] | None = None

    def add(self, channel: str) -> None:
        self._wanted.add(channel)
        self._wanted_changed.set()
        self._listening = self._listening or asyncio.create_task(self._listen())

    def remove(self, channel: str) -> None:
        self._wanted.remove(channel)
        self._wanted_changed.set()

    async def close(self) -> None:
        if self._listening:
            self._listening.cancel()
            await asyncio.wait([self._listening])

    async def _listen(self) -> None:
        while self._wanted:
            try:
                async with self._node.listener.pubsub() as pubsub, asyncio.TaskGroup() as tasks:
                    await pubsub.connect()  # type: ignore[no-untyped-call]
                    subscribed: set[str] = set()
                    tasks.create_task(self._keep_subscribed(pubsub, subscribed))
                    tasks.create_task(self._read(pubsub, subscribed))
            except* NoPermissionError:
                self._say_forbidden()
                await asyncio.sleep(_FORBIDDEN_RETRY_SECONDS)
            except* (RedisError, OSError) as errors:
                await self._nodes.recover(errors)
                await asyncio.sleep(_RETRY_SECONDS)  # Commands report the outage.
        self._listening = None

    def _say_forbidden(self) -> None:
        if not self._was_forbidden:
            self._was_forbidden = True
            log.warning(
                "Redis forbids the channels flipgames:*, so streams hear of other servers' moves "
                "only every few seconds. Add &flipgames:* to the access list."
            )

    async def _keep_subscribed(self, pubsub: PubSub, subscribed: set[str]) -> None:
        is_sharded = self._nodes.is_cluster
        while True:
            self._wanted_changed.clear()
            added, dropped = self._wanted - subscribed, subscribed - self._wanted
            subscribed ^= added | dropped
            # Channels of different slots cannot share a command.
            for channel in added:
                await (pubsub.ssubscribe if is_sharded else pubsub.subscribe)(channel)
            for channel in dropped:
                await (pubsub.sunsubscribe(channel) if is_sharded else pubsub.unsubscribe(channel))
            await self._wanted_changed.wait()

    async def _read(self, pubsub: PubSub, subscribed: set[str]) -> None:
        was_pinged = False
        while True:
            message = await pubsub.get_message(timeout=_QUIET_SECONDS)
            if message is None and was_pinged:
                raise TimeoutError
            if was_pinged := message is None:
                await pubsub.ping()
            elif message["channel"]:
                # A subscription's start is news too, since a write may have come just before.
                channel = message["channel"].decode()
                self._hear(channel, message["data"])
                if message["type"] == "sunsubscribe" and channel in subscribed:
                    subscribed.remove(channel)
                    await self._nodes.recover(RedisError("A slot has moved away"))
