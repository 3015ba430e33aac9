"""Finding, at start-up, a Redis that would lose sessions or is too old to hold them."""

import asyncio
import logging
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

from redis.asyncio import Redis
from redis.exceptions import RedisError, ResponseError

from flipgames.errors.fatal import StoreError

log = logging.getLogger("flipgames")

_OLDEST = (6, 2)
_OLDEST_IN_A_CLUSTER = (7, 0)  # It brought sharded channels.
_TIMEOUT_SECONDS = 2.0


async def check_servers(servers: Sequence[Redis], is_cluster: bool) -> None:
    found = await asyncio.gather(*map(_facts_of, servers))
    for facts in found:
        _check_mode(facts.get("cluster_enabled"), is_cluster)
        oldest = _OLDEST_IN_A_CLUSTER if is_cluster else _OLDEST
        _check_version(str(facts.get("redis_version", "")), oldest)
    for risk in dict.fromkeys(risk for facts in found for risk in _risks(facts)):
        log.warning("Redis %s", risk)


async def _facts_of(redis: Redis) -> dict[str, Any]:
    """A Redis that is down, or does not show a setting, is given the benefit of the doubt."""
    facts: dict[str, Any] = {}
    with suppress(RedisError, OSError):
        async with asyncio.timeout(_TIMEOUT_SECONDS):
            # An access list, or a hosted Redis, may refuse any of these.
            with suppress(ResponseError):
                facts |= await redis.info()
            with suppress(ResponseError):
                for setting in "appendfsync", "cluster-require-full-coverage":
                    facts[setting] = (await redis.config_get(setting)).get(setting)
            with suppress(ResponseError):
                users = map(str, await redis.acl_list())
                facts["default_user"] = next(
                    one for one in users if one.startswith("user default ")
                )
    return facts


def _check_mode(enabled: int | None, is_cluster: bool) -> None:
    if enabled == 1 and not is_cluster:
        raise StoreError(
            "That Redis is a node of a cluster. Start its URL with redis+cluster://, "
            "or rediss+cluster:// for TLS."
        )
    if enabled == 0 and is_cluster:
        raise StoreError("That Redis is not in cluster mode. Take +cluster out of its URL.")


def _check_version(version: str, oldest: tuple[int, int]) -> None:
    numbers = tuple(int(part) for part in version.split(".")[:2] if part.isdecimal())
    if numbers and numbers < oldest:
        needed = ".".join(map(str, oldest))
        raise StoreError(f"Redis {version} is too old. flipgames needs {needed} or later.")


def _risks(facts: Mapping[str, Any]) -> Iterator[str]:
    if (policy := facts.get("maxmemory_policy", "noeviction")) != "noeviction":
        yield f"has maxmemory-policy {policy}, so it drops live sessions when full. Set noeviction."
    if facts.get("cluster_enabled") and facts.get("cluster-require-full-coverage") == "yes":
        yield "has cluster-require-full-coverage yes, so one lost node stops every game. Set no."
    if facts.get("aof_enabled") == 0:
        yield "has appendonly no, so a restart loses all moves since its last snapshot. Set yes."
        return
    if (sync := facts.get("appendfsync")) not in (None, "always"):
        yield f"has appendfsync {sync}, so a power cut loses the last moves. Set always."
    rules = set(facts.get("default_user", "+@all ~*").split())
    if "+@all" not in rules or not rules & {"~*", "~flipgames:*"}:
        yield (
            "may replay its log as the default user, which lacks rights, so a restart can lose "
            "every session. Use: user default off ~* &* +@all"
        )
