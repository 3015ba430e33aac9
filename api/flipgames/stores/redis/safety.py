"""Finding, at start-up, a Redis that would lose sessions or is too old to hold them."""

import asyncio
import logging
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from redis.asyncio import Redis
from redis.exceptions import RedisError, ResponseError

from flipgames.errors.fatal import StoreError

log = logging.getLogger("flipgames")

_OLDEST = (6, 2)
_TIMEOUT_SECONDS = 2.0


async def check_server(redis: Redis) -> None:
    """A Redis that is down, or does not show a setting, is given the benefit of the doubt."""
    facts: dict[str, Any] = {}
    with suppress(RedisError, OSError):
        async with asyncio.timeout(_TIMEOUT_SECONDS):
            # An access list, or a hosted Redis, may refuse any of these.
            with suppress(ResponseError):
                facts |= await redis.info()
            with suppress(ResponseError):
                facts["appendfsync"] = (await redis.config_get("appendfsync")).get("appendfsync")
            with suppress(ResponseError):
                users = map(str, await redis.acl_list())
                facts["default_user"] = next(
                    one for one in users if one.startswith("user default ")
                )
    _check_version(str(facts.get("redis_version", "")))
    for risk in _risks(facts):
        log.warning("Redis %s", risk)


def _check_version(version: str) -> None:
    numbers = tuple(int(part) for part in version.split(".")[:2] if part.isdecimal())
    if numbers and numbers < _OLDEST:
        oldest = ".".join(map(str, _OLDEST))
        raise StoreError(f"Redis {version} is too old. flipgames needs {oldest} or later.")


def _risks(facts: Mapping[str, Any]) -> Iterator[str]:
    if (policy := facts.get("maxmemory_policy", "noeviction")) != "noeviction":
        yield f"has maxmemory-policy {policy}, so it drops live sessions when full. Set noeviction."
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
