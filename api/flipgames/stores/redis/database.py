"""Journals in Redis or Valkey, shared by any number of servers."""

import logging
import re
import secrets
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cache
from hashlib import sha1
from typing import Any

from redis.asyncio import Redis
from redis.exceptions import NoScriptError, OutOfMemoryError, ReadOnlyError, RedisError

from flipgames.errors.fatal import StoreError
from flipgames.stores.base import full, unavailable
from flipgames.stores.journal.database import (
    Database,
    Fetched,
    Head,
    Header,
    Missing,
    NewSession,
    Rewrite,
    StoredScorecard,
    Tail,
    Unchanged,
    Whole,
    Write,
)
from flipgames.stores.journal.format import FORMAT_VERSION, JournalEnd
from flipgames.stores.redis import scripts
from flipgames.stores.redis.news import News
from flipgames.stores.redis.pipeline import Pipeline
from flipgames.stores.redis.safety import check_server
from flipgames.stores.redis.url import connection_pool

log = logging.getLogger("flipgames")

_COUNT_KEPT_SECONDS = 15.0
_SECRET = "flipgames:secret"
_HEAD = re.compile(rb"(\d+) (\d+) .*\n(.*)")


def key(id: str, part: str) -> str:
    return f"flipgames:{{{id}}}:{part}"


def _keys_of(session_id: str) -> list[str]:
    start = key(session_id, "")
    return [start + part for part in scripts.PARTS]


@cache
def _digest_of(script: str) -> str:
    return sha1(script.encode(), usedforsecurity=False).hexdigest()


def _values_of(session: NewSession) -> tuple[object, ...]:
    header, first = session.header, session.first
    creation = header.creation or b""
    return header.game, header.levels, creation, first.text, first.end.stamp, session.extras


class RedisDatabase(Database):
    def __init__(self, url: str, ttl: float, scorecard_ttl: float) -> None:
        self._ttl = max(1, round(ttl * 1000))
        self._scorecard_ttl = max(1, round(scorecard_ttl * 1000))
        self._count = 0
        self._count_is_good_until = 0.0
        self._failing = False
        self._redis = Redis.from_pool(connection_pool(url))
        self._pipeline = Pipeline(self._redis.connection_pool)
        # A subscription holds its connection, so it must not take the one that commands need.
        self._news = News(Redis.from_pool(connection_pool(url)))

    async def open(self) -> None:
        """Connections are made as they are needed, so a server can start before Redis does."""
        try:
            await check_server(self._redis)
        except StoreError:
            await self.close()
            raise

    async def close(self) -> None:
        await self._news.close()
        await self._pipeline.close()
        await self._redis.aclose()

    async def insert(self, session: NewSession) -> bool:
        return bool(await self._script(scripts.INSERT, _keys_of(session.id), *_values_of(session)))

    async def insert_scorecard(
        self, scorecard_id: str, description: bytes, sessions: Sequence[NewSession]
    ) -> bool:
        keys, values = [key(scorecard_id, "scorecard")], [self._scorecard_ttl, description]
        for session in sessions:
            keys += _keys_of(session.id)
            values += [session.id, *_values_of(session)]
        return bool(await self._script(scripts.INSERT_SCORECARD, keys, *values))

    async def fetch_scorecard(self, scorecard_id: str) -> StoredScorecard | None:
        flat = await self._script(scripts.FETCH_SCORECARD, [key(scorecard_id, "scorecard")])
        fields = dict(zip(map(bytes.decode, flat[::2]), flat[1::2], strict=True))
        return StoredScorecard(fields.pop("card"), fields) if fields else None

    async def fetch(self, session_id: str, known: JournalEnd | None) -> Fetched:
        known = known or JournalEnd(b"", 0)
        match await self._script(scripts.FETCH, _keys_of(session_id), known.stamp, known.size):
            case 0:
                return Missing()
            case 1:
                return Unchanged()
            case reply:
                stamp, size, version, journal, receipts, dictionary, extras, header = reply
        tail = Tail(JournalEnd(stamp, size), int(version), journal, receipts, dictionary, extras)
        if not header:
            return tail
        game, levels, creation = header
        return Whole(Header(game.decode(), levels, creation or None), tail)

    async def write(self, session_id: str, write: Write) -> bool:
        entry = write.journal.entry
        # A script's arguments are all strings, so an empty one stands for none.
        levels = write.journal.levels if isinstance(write.journal, Rewrite) else b""
        keys = _keys_of(session_id)
        values = [write.expected.stamp, entry.text, entry.end.stamp, write.version, write.extras]
        values += [write.new_receipt or b"", write.new_dictionary or b"", levels, self._news.sender]
        if write.scorecard:
            keys.append(key(write.scorecard, "scorecard"))
            values += [self._scorecard_ttl, session_id]
        return bool(await self._script(scripts.WRITE, keys, *values))

    async def delete(self, session_id: str) -> bool:
        return bool(await self._script(scripts.DELETE, _keys_of(session_id), self._news.sender))

    def follow(self, session_id: str) -> None:
        self._news.follow(key(session_id, "head"), session_id)

    def unfollow(self, session_id: str) -> None:
        self._news.unfollow(key(session_id, "head"))

    async def wait_for_news(self) -> set[str]:
        return await self._news.wait()

    async def heads(self, session_ids: Sequence[str]) -> Mapping[str, Head]:
        heads = await self._call("MGET", *(key(session_id, "head") for session_id in session_ids))
        return {
            session_id: Head(int(found[2]), found[3])
            for session_id, head in zip(session_ids, heads, strict=True)
            if head and (found := _HEAD.fullmatch(head)) and int(found[1]) <= FORMAT_VERSION
        }

    async def sweep(self) -> bool:
        return False  # Redis expires keys by itself.

    async def count(self) -> int:
        """Counting scans every key, so the figure is kept for a while."""
        if time.monotonic() > self._count_is_good_until:
            cursor, count = None, 0
            while cursor != 0:
                scan = ("SCAN", cursor or 0, "MATCH", key("*", "head"), "COUNT", 1000)
                next_cursor, heads = await self._call(*scan)
                cursor, count = int(next_cursor), count + len(heads)
            self._count = count
            self._count_is_good_until = time.monotonic() + _COUNT_KEPT_SECONDS
        return self._count

    async def secret(self) -> bytes:
        # It is not cached, so that servers still agree after Redis has been emptied.
        while (secret := await self._call("GET", _SECRET)) is None:
            await self._call("SETNX", _SECRET, secrets.token_hex(32))
        return bytes(secret)

    async def check_writable(self) -> None:
        await self._call("EVAL", scripts.PROBE, 1, "flipgames:probe")

    async def _script(self, script: str, keys: Sequence[str], *values: object) -> Any:
        arguments = (len(keys), *keys, self._ttl, *values)
        try:
            return await self._call("EVALSHA", _digest_of(script), *arguments)
        except NoScriptError:
            return await self._call("EVAL", script, *arguments)

    async def _call(self, *command: object) -> Any:
        try:
            reply = await self._pipeline.send(command)
        except NoScriptError:
            raise
        except (RedisError, OSError) as error:
            # Before version 7, Redis wraps a script's error in words of its own.
            if isinstance(error, OutOfMemoryError) or "-OOM " in str(error):
                raise full() from None
            if not self._failing:  # An outage is logged once, not for each request in it.
                log.warning("Redis failed: %s", str(error) or "no answer in time")
            self._failing = True
            if isinstance(error, ReadOnlyError) or "READONLY" in str(error):
                await self._forget_the_replica()
            raise unavailable() from None
        self._failing = False
        return reply

    async def _forget_the_replica(self) -> None:
        """After a failover the address leads to the new primary, but only for new connections.

        A connection that is in use now will get the same error, and be closed then.
        """
        with suppress(RedisError, OSError):
            await self._redis.connection_pool.disconnect(inuse_connections=False)
