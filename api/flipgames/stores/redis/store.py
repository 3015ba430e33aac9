"""Journals in Redis or Valkey, alone or as a cluster, shared by any number of servers."""

import asyncio
import logging
import re
import secrets
import time
from collections.abc import AsyncIterator, Awaitable, Mapping, Sequence
from contextlib import suppress
from functools import cache
from hashlib import sha1
from itertools import compress
from typing import Any, TypeVar

from redis.exceptions import NoScriptError, OutOfMemoryError, RedisError

from flipgames.engine.contests import Contest
from flipgames.errors.fatal import StoreError
from flipgames.errors.refusal import Refusal
from flipgames.stores.base import Creation, Scorecard, random_id, unavailable
from flipgames.stores.journal.database import (
    Fetched,
    Header,
    Missing,
    NewSession,
    Rewrite,
    StoredCard,
    Tail,
    Unchanged,
    Whole,
    Write,
)
from flipgames.stores.journal.format import JournalEnd, read_extras, write_card
from flipgames.stores.journal.store import JournaledStore, Replayer
from flipgames.stores.redis import scripts
from flipgames.stores.redis.cluster import Cluster
from flipgames.stores.redis.news import News
from flipgames.stores.redis.nodes import Node, Nodes, OneRedis
from flipgames.stores.redis.slots import id_in, id_of, key, slot_of, slot_of_scorecard, tag_of
from flipgames.stores.redis.standings import RedisStandings
from flipgames.stores.room import full, full_of_results, share_for_results
from flipgames.stores.standings import Placing, seconds_to_close

log = logging.getLogger("flipgames")
T = TypeVar("T")

_COUNT_KEPT_SECONDS = 15.0
_SECRET_KEPT_SECONDS = 5.0
_SECRET = "flipgames:secret"
_STAMP = re.compile(rb"\d+ \d+ (.*\n)")
_CARD_ID = re.compile(r"flipgames:(?:\{(.*)\}:scorecard|\{\d+\}:scorecard:([^:]*))")
_IS_COMPLETE = "complete"
_LISTED_EARLY_SECONDS = 600
_SEARCHED_KEYS = 300
_CREATIONS: dict[int, Creation] = {
    scripts.EXISTS: "exists",
    scripts.ENDED: "ended",
    scripts.ENTERED: "entered",
}


def _creation(reply: int) -> Creation:
    if reply == scripts.NO_ROOM_FOR_RESULTS:
        raise full_of_results()
    return _CREATIONS.get(reply, "made")


def _index_of(game_id: str) -> str:
    return key(game_id, "contests")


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


class RedisStore(JournaledStore):
    standings: RedisStandings

    def __init__(
        self,
        replayer: Replayer,
        cache_budget: int,
        url: str,
        ttl: float,
        scorecard_ttl: float,
        accepts_loss: bool,
    ) -> None:
        super().__init__(replayer, cache_budget)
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

    async def insert(self, session: NewSession) -> Creation:
        placing, is_ranked = session.placing, read_extras(session.extras).tally
        share = share_for_results(bool(placing and placing.is_reserved)) if is_ranked else 1
        values = share, *_values_of(session)
        return _creation(
            await self._store(scripts.INSERT, session.id, _keys_of(session.id), values, placing)
        )

    async def hold(self, session_id: str, seconds: float) -> None:
        await self.script(scripts.HOLD, _keys_of(session_id), round(seconds * 1000))

    async def extras_with(self, mark: bytes) -> Mapping[str, bytes]:
        found: dict[str, bytes] = {}
        for part in "head", "scorecard":
            async for keys in self._scan(key("*", part), _SEARCHED_KEYS):
                replies = await asyncio.gather(
                    *(self.script(scripts.EXTRAS_WITH, [one], mark) for one in keys)
                )
                pairs = zip(keys, replies, strict=True)
                found |= {id_of(one): extras for one, extras in pairs if extras}
        return found

    async def ids_for_scorecard(self, scorecard_id: str, count: int) -> list[str]:
        if not self.is_cluster:
            return [random_id() for _ in range(count)]
        slot = slot_of_scorecard(await self.secret(), scorecard_id)
        return [id_in(slot, random_id()) for _ in range(count)]

    async def insert_card(
        self, card_id: str, card: Scorecard | Contest, sessions: Sequence[NewSession]
    ) -> bool:
        keys, is_reserved, delay = [await self.find_card(card_id)], False, 0
        if isinstance(card, Contest):
            is_reserved, delay = card.is_reserved, round(seconds_to_close(card) * 1000)
            await self._list_contest(card_id)
        values: list[object] = [share_for_results(is_reserved), write_card(card), delay]
        for session in sessions:
            keys += _keys_of(session.id)
            values += [session.id, *_values_of(session)]
        return _creation(await self.script(scripts.INSERT_CARD, keys, *values)) == "made"

    async def fetch_card(self, card_id: str) -> StoredCard | None:
        for place in await self._places_of(card_id):
            if flat := await self.script(scripts.FETCH_CARD, [place]):
                fields = dict(zip(map(bytes.decode, flat[::2]), flat[1::2], strict=True))
                return StoredCard(fields.pop("card"), fields)
        return None

    async def delete_card(self, card_id: str) -> None:
        for place in await self._places_of(card_id):
            await self._call(place, "DEL", place)

    async def _places_of(self, card_id: str) -> list[str]:
        """A kept record lies with its session, which in a cluster is another place."""
        return [*dict.fromkeys([await self.find_card(card_id), key(card_id, "scorecard")])]

    async def replace_contest(self, card_id: str, expected: bytes, contest: Contest) -> bool:
        card, delay = await self.find_card(card_id), round(seconds_to_close(contest) * 1000)
        values = expected, write_card(contest), delay
        if not await self.script(scripts.REPLACE_CARD, [card], *values):
            return False
        await self.standings.set_lifetime(card_id, delay)
        return True

    async def contest_ids(self, game_id: str) -> list[str]:
        """A sorted set has each contest with the time at which it was about to be made.

        Those that have gone are taken out here, unless they are so new that they may yet come.
        """
        index = _index_of(game_id)
        if await self._call(index, "ZSCORE", index, _IS_COMPLETE) is None:
            # Format 5 has no such set, so its contests are found by their keys.
            async for keys in self._scan(f"flipgames:*[{{:]{game_id}.*", 1000):
                for found in filter(None, map(_CARD_ID.fullmatch, keys)):
                    await self._list_contest(found[1] or found[2])
            await self._call(index, "ZADD", index, 0, _IS_COMPLETE)
        listed = await self._call(index, "ZRANGE", index, 0, -1)
        ids = sorted({one.decode() for one in listed} - {_IS_COMPLETE})
        cards = [await self.find_card(id) for id in ids]
        are_there = await asyncio.gather(*(self._call(card, "EXISTS", card) for card in cards))
        if gone := [id for id, is_there in zip(ids, are_there, strict=True) if not is_there]:
            await self.script(scripts.UNLIST, [index], time.time() - _LISTED_EARLY_SECONDS, *gone)
        return [*compress(ids, are_there)]

    async def _list_contest(self, card_id: str) -> None:
        index = _index_of(card_id.partition(".")[0])
        await self._call(index, "ZADD", index, time.time(), card_id)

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
        block = write.journal.block
        # A script's arguments are all strings, so an empty one stands for none.
        levels = write.journal.levels if isinstance(write.journal, Rewrite) else b""
        keys = _keys_of(session_id)
        values = [write.expected.stamp, block.text, block.end.stamp, write.version, write.extras]
        values += [write.addition or b"", write.additions_to_keep, levels, self._news.sender]
        if write.scorecard:
            keys.append(self._scorecard_key(write.scorecard, slot_of(session_id)))
            values.append(session_id)
        return bool(await self._store(scripts.WRITE, session_id, keys, values, write.placing))

    async def _store(
        self,
        script: str,
        session_id: str,
        keys: list[str],
        values: Sequence[object],
        placing: Placing | None,
    ) -> int:
        if not placing:
            return int(await self.script(script, keys, *values))
        shard, standing = self.standings.arguments(session_id, placing)
        reply = await self.script(script, keys + shard, *values, *standing)
        if reply == scripts.DUE_FOR_RENEWAL:
            await self.standings.renew(placing)
        return int(reply)

    async def delete_journal(self, session_id: str) -> bool:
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
            self._count = sum([len(heads) async for heads in self._scan(key("*", "head"), 1000)])
            self._count_is_good_until = time.monotonic() + _COUNT_KEPT_SECONDS
        return self._count

    async def _scan(self, pattern: str, count: int) -> AsyncIterator[list[str]]:
        """The keys that match, out of about `count` at a time."""
        for node in (await self._answer(self._nodes.primaries())).values():
            cursor = None
            while cursor != b"0":
                scan = ("SCAN", cursor or 0, "MATCH", pattern, "COUNT", count)
                cursor, keys = await self._answer(node.pipeline.send(scan))
                yield [*map(bytes.decode, keys)]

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

    async def find_card(self, scorecard_id: str) -> str:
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
