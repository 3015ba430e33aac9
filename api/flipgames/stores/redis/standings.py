"""Contests' standings in Redis.

A script can write only in one hash slot, and a move and its standing must be one write. So in a
cluster the standings are split into shards that lie evenly over the slots, and each entry's session
has an id in the slot of its shard. A reader merges the shards. One Redis has a single shard.

A shard is a sorted set of "PLACE STANDING", all with the same score so that they sort as text, and
a hash. Under each entry's id that has its member of the set, a line end and its save, and under
"ID:entrant" its entrant. An entry that is barred has only the second, which is then empty.
"""

import asyncio
from collections.abc import Sequence
from heapq import merge
from itertools import islice
from typing import Any, Protocol

from msgspec.json import encode
from redis.crc import REDIS_CLUSTER_HASH_SLOTS as SLOTS

from flipgames.engine.contests import Entrant
from flipgames.stores.journal.format import read_row
from flipgames.stores.redis import scripts
from flipgames.stores.redis.slots import id_in, key, slot_of, slot_of_scorecard, tag_of
from flipgames.stores.standings import Page, Placing, Row, Standings, seconds_to_close

_SHARDS = 16


class _Redis(Protocol):
    @property
    def is_cluster(self) -> bool: ...

    async def secret(self) -> bytes: ...

    async def find_card(self, scorecard_id: str) -> str: ...

    async def script(self, script: str, keys: Sequence[str], *values: object) -> Any: ...


class RedisStandings(Standings):
    def __init__(self, redis: _Redis) -> None:
        self._redis = redis

    async def session_id_for(self, contest: str, id: str) -> str:
        if not self._redis.is_cluster:
            return id
        return id_in((await self._slots(contest))[slot_of(id) % _SHARDS], id)

    async def page(self, contest: str, first_place: str, count: int) -> Page:
        parts = await self._on_each_shard(scripts.READ_PAGE, contest, first_place, count)
        members, entrants, ahead, totals = zip(*parts, strict=True)
        in_order = islice(merge(*map(zip, members, entrants)), count)
        return Page([_row(*one) for one in in_order], sum(ahead), sum(totals))

    async def find(self, contest: str, entry_id: str) -> tuple[Row, bytes] | None:
        for placed, entrant in await self._on_each_shard(scripts.READ_ENTRY, contest, entry_id):
            if placed and b"\n" in placed:
                member, _, save = placed.partition(b"\n")
                return _row(member, entrant), save
        return None

    async def set_entrant(self, contest: str, entry_id: str, entrant: Entrant) -> bool:
        return any(
            await self._on_each_shard(scripts.SET_ENTRANT, contest, entry_id, encode(entrant))
        )

    async def remove(self, contest: str, entry_id: str, bars_return: bool) -> bool:
        values = entry_id, int(bars_return)
        return any(await self._on_each_shard(scripts.REMOVE_ENTRY, contest, *values))

    async def clear(self, contest: str) -> None:
        await self._on_each_shard(scripts.CLEAR, contest)

    async def set_lifetime(self, contest: str, delay: int) -> None:
        await self._on_each_shard(scripts.SET_LIFETIME, contest, delay)

    def arguments(self, session_id: str, placing: Placing) -> tuple[list[str], list[object]]:
        """The keys and values with which a session's script also stores this."""
        entry, standing = placing.entry, placing.standing
        member = f"{standing.place} ".encode() + encode(standing)
        entrant = encode(placing.entrant) if placing.entrant else b""
        values: list[object] = [entry.id, member, placing.save, entrant, _delay(placing)]
        return self._shard(entry.contest, slot_of(session_id)), values

    async def renew(self, placing: Placing) -> None:
        """The write that called for this stands, so a failure is left to the next renewal."""
        contest, delay = placing.entry.contest, _delay(placing)

        async def renew_card() -> None:
            await self._redis.script(scripts.RENEW, [await self._redis.find_card(contest)], delay)

        shards = self._on_each_shard(scripts.RENEW, contest, delay)
        await asyncio.gather(renew_card(), shards, return_exceptions=True)

    async def _slots(self, contest: str) -> list[int]:
        if not self._redis.is_cluster:
            return [0]
        first = slot_of_scorecard(await self._redis.secret(), contest)
        return [(first + shard * SLOTS // _SHARDS) % SLOTS for shard in range(_SHARDS)]

    def _shard(self, contest: str, slot: int) -> list[str]:
        tag = tag_of(slot) if self._redis.is_cluster else contest
        return [key(tag, f"scorecard:{contest}:{part}") for part in ("places", "entries")]

    async def _on_each_shard(self, script: str, contest: str, *values: object) -> list[Any]:
        shards = [self._shard(contest, slot) for slot in await self._slots(contest)]
        return await asyncio.gather(*(self._redis.script(script, one, *values) for one in shards))


def _row(member: bytes, entrant: bytes | None) -> Row:
    return read_row(member.partition(b" ")[2], entrant)


def _delay(placing: Placing) -> int:
    return round(1000 * seconds_to_close(placing.entry))
