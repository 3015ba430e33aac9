"""Journals in Redis or Valkey, alone or as a cluster, shared by any number of servers."""

import asyncio
import logging
import re
import secrets
import time
from collections.abc import Awaitable, Mapping, Sequence
from contextlib import suppress
from functools import cache
from hashlib import sha1
from typing import Any, TypeVar

from redis.exceptions import NoScriptError, OutOfMemoryError, RedisError

from flipgames.errors.fatal import StoreError
from flipgames.errors.refusal import Refusal
from flipgames.stores.base import full, random_id, unavailable
from flipgames.stores.journal.database import (
    Database,
    Fetched,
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
from flipgames.stores.journal.format import JournalEnd
from flipgames.stores.redis import scripts
from flipgames.stores.redis.cluster import Cluster
from flipgames.stores.redis.news import News
from flipgames.stores.redis.nodes import Node, Nodes, OneRedis
from flipgames.stores.redis.slots import id_in, key, slot_of, slot_of_scorecard, tag_of
from flipgames.stores.redis.standings import RedisStandings
from flipgames.stores.standings import Placing

log = logging.getLogger("flipgames")
T = TypeVar("T")

_COUNT_KEPT_SECONDS = 15.0
_SECRET_KEPT_SECONDS = 5.0
_SECRET = "flipgames:secret"
_STAMP = re.compile(rb"\d+ \d+ (.*\n)")


def _keys_of(session_id: str) -> list[str]:
    start = key(session_id, "")
    return [start + part for part in scripts.PARTS]


@cache
def _with_digest(script: str, is_cluster: bool) -> tuple[str, str]:
    # In a cluster, every node would have to hear each PUBLISH.
    text = script.replace("'PUBLISH'", "'SPUBLISH'") if is_cluster else script
    return text, sha1(text.encode(), usedforsecurity=False).hexdigest()


def _values_of(session: NewSession) -> tuple[object, ...]:
    header, first = session.header, session.first
    creation = header.creation or b""
    return header.game, header.levels, creation, first.text, first.end.stamp, session.extras


class RedisDatabase(Database):
    standings: RedisStandings

    def __init__(self, url: str, ttl: float, scorecard_ttl: float, accepts_loss: bool) -> None:
        self._ttl = max(1, round(ttl * 1000))
        self._scorecard_ttl = max(1, round(scorecard_ttl * 1000))
        self.standings = RedisStandings(self)
        self._count = 0
        self._count_is_good_until = 0.0
        self._secret = b""
        self._secret_is_good_until = 0.0
        self._failing: set[Node | None] = set()
        self._url, self._accepts_loss = url, accepts_loss
        self._is_checked = False
        self._last_refusal = ""
        self._late_check: asyncio.Task[bool] | None = None

    @property
    def is_cluster(self) -> bool:
        return self._nodes.is_cluster

    async def open(self) -> None:
        """Connections are made as they are needed, so a server can start before Redis does."""
        # These are made only now, since a host may fork its workers after it has loaded the app.
        kind = Cluster if "+cluster" in self._url.partition(":")[0] else OneRedis
        self._nodes: Nodes = kind(self._url, self._accepts_loss)
        self._news = News(self._nodes)
        try:
            self._is_checked = await self._nodes.check()
        except StoreError:
            await self.close()
            raise

    async def close(self) -> None:
        await self._news.close()
        await self._nodes.close()

    async def insert(self, session: NewSession) -> bool:
        keys, values = _keys_of(session.id), _values_of(session)
        return await self._store(scripts.INSERT, session.id, keys, values, session.placing)

    async def ids_for_scorecard(self, scorecard_id: str, count: int) -> list[str]:
        if not self.is_cluster:
            return [random_id() for _ in range(count)]
        slot = slot_of_scorecard(await self.secret(), scorecard_id)
        return [id_in(slot, random_id()) for _ in range(count)]

    async def insert_scorecard(
        self, scorecard_id: str, description: bytes, sessions: Sequence[NewSession], delay: float
    ) -> bool:
        keys = [await self.find_scorecard(scorecard_id)]
        values: list[object] = [description, round(delay * 1000)]
        for session in sessions:
            keys += _keys_of(session.id)
            values += [session.id, *_values_of(session)]
        return bool(await self.script(scripts.INSERT_SCORECARD, keys, *values))

    async def fetch_scorecard(self, scorecard_id: str) -> StoredScorecard | None:
        card = await self.find_scorecard(scorecard_id)
        flat = await self.script(scripts.FETCH_SCORECARD, [card])
        # A session's own card lies with that session, which in a cluster is another place.
        if not flat and card != (own := key(scorecard_id, "scorecard")):
            flat = await self.script(scripts.FETCH_SCORECARD, [own])
        fields = dict(zip(map(bytes.decode, flat[::2]), flat[1::2], strict=True))
        return StoredScorecard(fields.pop("card"), fields) if fields else None

    async def fetch(self, session_id: str, known: JournalEnd | None) -> Fetched:
        known = known or JournalEnd(b"", 0)
        match await self.script(scripts.FETCH, _keys_of(session_id), known.stamp, known.size):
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
        values += [write.addition or b"", write.additions_to_keep, levels, self._news.sender]
        if write.scorecard:
            keys.append(self._scorecard_key(write.scorecard, slot_of(session_id)))
            values.append(session_id)
        return await self._store(scripts.WRITE, session_id, keys, values, write.placing)

    async def _store(
        self,
        script: str,
        session_id: str,
        keys: list[str],
        values: Sequence[object],
        placing: Placing | None,
    ) -> bool:
        if not placing:
            return bool(await self.script(script, keys, *values))
        shard, standing = self.standings.arguments(session_id, placing)
        reply = await self.script(script, keys + shard, *values, *standing)
        if reply == scripts.DUE_FOR_RENEWAL:
            await self.standings.renew(placing)
        return bool(reply)

    async def delete(self, session_id: str) -> bool:
        keys = [*_keys_of(session_id), key(session_id, "deleted")]
        return bool(await self.script(scripts.DELETE, keys, self._news.sender))

    async def was_deleted(self, session_id: str) -> bool:
        mark = key(session_id, "deleted")
        return bool(await self._call(mark, "EXISTS", mark))

    def follow(self, session_id: str) -> None:
        self._news.follow(key(session_id, "head"), session_id)

    def unfollow(self, session_id: str) -> None:
        self._news.unfollow(key(session_id, "head"))

    async def wait_for_news(self) -> set[str]:
        return await self._news.wait()

    async def stamps(self, session_ids: Sequence[str]) -> Mapping[str, bytes]:
        heads = await self._answer(self._nodes.get_many([key(id, "head") for id in session_ids]))
        return {
            session_id: found[1]
            for session_id, head in zip(session_ids, heads, strict=True)
            if head and (found := _STAMP.match(head))
        }

    async def sweep(self) -> bool:
        """Redis expires keys by itself. But replicas must be noticed before the next move."""
        with suppress(RedisError, OSError):
            for probe, node in (await self._nodes.primaries()).items():
                # Nobody waits for this, so one primary that hangs holds up no other.
                node.pipeline.send(("EXISTS", probe)).add_done_callback(asyncio.Future.exception)
        return False

    async def count(self) -> int:
        """Counting scans every key, so the figure is kept for a while."""
        if time.monotonic() > self._count_is_good_until:
            primaries = await self._answer(self._nodes.primaries())
            self._count = sum([await self._count_on(node) for node in primaries.values()])
            self._count_is_good_until = time.monotonic() + _COUNT_KEPT_SECONDS
        return self._count

    async def _count_on(self, node: Node) -> int:
        cursor, count = None, 0
        while cursor != 0:
            scan = ("SCAN", cursor or 0, "MATCH", key("*", "head"), "COUNT", 1000)
            next_cursor, heads = await self._answer(node.pipeline.send(scan))
            cursor, count = int(next_cursor), count + len(heads)
        return count

    async def secret(self) -> bytes:
        """It is read again and again, so that servers still agree after Redis has been emptied.

        A cluster's is kept for a moment, or its node would have a part in every new session.
        """
        if time.monotonic() < self._secret_is_good_until:
            return self._secret
        while (secret := await self._call(_SECRET, "GET", _SECRET)) is None:
            await self._call(_SECRET, "SETNX", _SECRET, secrets.token_hex(32))
        if self.is_cluster:
            self._secret = secret
            self._secret_is_good_until = time.monotonic() + _SECRET_KEPT_SECONDS
        return bytes(secret)

    async def check_writable(self) -> None:
        """One primary is enough, or a node's failure would take every server out of service."""
        probes = await self._answer(self._nodes.primaries())
        tries = [
            asyncio.create_task(self._call(one, "EVAL", scripts.PROBE, 1, one)) for one in probes
        ]
        try:
            for first in asyncio.as_completed(tries):
                with suppress(Refusal):
                    await first
                    return
            await tries[0]  # All were refused, and this says why.
        finally:
            for one in tries:
                one.cancel()
            await asyncio.gather(*tries, return_exceptions=True)

    async def find_scorecard(self, scorecard_id: str) -> str:
        secret = await self.secret() if self.is_cluster else b""
        return self._scorecard_key(scorecard_id, slot_of_scorecard(secret, scorecard_id))

    def _scorecard_key(self, scorecard_id: str, slot: int) -> str:
        if self.is_cluster:
            return key(tag_of(slot), f"scorecard:{scorecard_id}")
        return key(scorecard_id, "scorecard")

    async def script(self, script: str, keys: Sequence[str], *values: object) -> Any:
        text, digest = _with_digest(script, self.is_cluster)
        arguments = (len(keys), *keys, self._ttl, self._scorecard_ttl, *values)
        try:
            return await self._call(keys[0], "EVALSHA", digest, *arguments)
        except NoScriptError:
            return await self._call(keys[0], "EVAL", text, *arguments)

    async def _call(self, key: str, *command: object) -> Any:
        if not self._is_checked:
            await self._answer(self._check_late(), key)
        return await self._answer(self._nodes.send(key, command), key)

    async def _check_late(self) -> None:
        """A Redis that was down at start-up is held to the same checks before it is used."""
        if not self._late_check or self._late_check.done():
            self._late_check = asyncio.create_task(self._nodes.check())
        try:
            self._is_checked = await asyncio.shield(self._late_check)
        except StoreError as error:
            if str(error) != self._last_refusal:
                self._last_refusal = str(error)
                log.error("%s", error)
            raise unavailable() from None
        if not self._is_checked:
            raise RedisError("it cannot be reached")

    async def _answer(self, coming: Awaitable[T], key: str = _SECRET) -> T:
        try:
            reply = await coming
        except NoScriptError:
            raise
        except (RedisError, OSError) as error:
            # Before version 7, Redis wraps a script's error in words of its own.
            if isinstance(error, OutOfMemoryError) or "-OOM " in str(error):
                raise full() from None
            # A node's outage is logged once, not for each request in it.
            if (node := self._nodes.node_of(key)) not in self._failing:
                log.warning("Redis failed: %s", str(error) or "no answer in time")
            self._failing.add(node)
            await self._nodes.recover(error)
            raise unavailable() from None
        if self._failing:
            self._failing.discard(self._nodes.node_of(key))
        return reply
