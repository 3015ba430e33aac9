"""Hearing of other servers' writes through pub/sub, on a channel for each followed session."""

import asyncio
import logging
import secrets
from contextlib import suppress

from redis.asyncio import Redis
from redis.asyncio.client import PubSub
from redis.exceptions import NoPermissionError, RedisError

log = logging.getLogger("flipgames")

_QUIET_SECONDS = 15
_RETRY_SECONDS = 0.5
_FORBIDDEN_RETRY_SECONDS = 60


class News:
    def __init__(self, redis: Redis) -> None:
        self.sender = secrets.token_hex(4).encode()
        """This process's writes publish this, so that it can pass over its own news."""
        self._redis = redis
        self._wanted: dict[bytes, str] = {}
        self._wanted_changed = asyncio.Event()
        self._heard: set[str] = set()
        self._has_heard = asyncio.Event()
        self._was_forbidden = False
        self._listening: asyncio.Task[None] | None = None

    def follow(self, channel: str, session_id: str) -> None:
        self._wanted[channel.encode()] = session_id
        self._wanted_changed.set()
        self._listening = self._listening or asyncio.create_task(self._listen())

    def unfollow(self, channel: str) -> None:
        del self._wanted[channel.encode()]
        self._wanted_changed.set()

    async def wait(self) -> set[str]:
        await self._has_heard.wait()
        self._has_heard.clear()
        heard, self._heard = self._heard, set()
        return heard

    async def close(self) -> None:
        if self._listening:
            self._listening.cancel()
            await asyncio.wait([self._listening])
        await self._redis.aclose()

    async def _listen(self) -> None:
        while self._wanted:
            try:
                async with self._redis.pubsub() as pubsub, asyncio.TaskGroup() as tasks:
                    await pubsub.connect()  # type: ignore[no-untyped-call]
                    tasks.create_task(self._keep_subscribed(pubsub))
                    tasks.create_task(self._read(pubsub))
            except* NoPermissionError:
                self._say_forbidden()
                await asyncio.sleep(_FORBIDDEN_RETRY_SECONDS)
            except* (RedisError, OSError):
                await asyncio.sleep(_RETRY_SECONDS)  # Commands report the outage.
        self._listening = None

    def _say_forbidden(self) -> None:
        if not self._was_forbidden:
            self._was_forbidden = True
            log.warning(
                "Redis forbids the channels flipgames:*, so streams hear of other servers' moves "
                "only every few seconds. Add &flipgames:* to the access list."
            )

    async def _keep_subscribed(self, pubsub: PubSub) -> None:
        subscribed: set[bytes] = set()
        while True:
            self._wanted_changed.clear()
            wanted = set(self._wanted)
            if added := wanted - subscribed:
                await pubsub.subscribe(*added)
            if dropped := subscribed - wanted:
                await pubsub.unsubscribe(*dropped)
            subscribed = wanted
            await self._wanted_changed.wait()

    async def _read(self, pubsub: PubSub) -> None:
        was_pinged = False
        while True:
            message = await pubsub.get_message(timeout=_QUIET_SECONDS)
            if message is None and was_pinged:
                raise TimeoutError
            if was_pinged := message is None:
                await pubsub.ping()
            # That a subscription has begun is news too, since a write may have come just before.
            elif message["data"] != self.sender:
                with suppress(KeyError):
                    self._heard.add(self._wanted[message["channel"]])
                    self._has_heard.set()
