"""Refusing a Redis that would lose sessions, or cannot hold them."""

import asyncio
import logging
import ssl
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

from redis.asyncio import Redis
from redis.exceptions import (
    AuthenticationError,
    ClusterCrossSlotError,
    RedisError,
    ResponseError,
)

from flipgames.errors.fatal import StoreError
from flipgames.stores.base import random_id

log = logging.getLogger("flipgames")

Facts = Mapping[str, Any]
"""What a Redis says of itself in INFO and CONFIG GET. It is empty for one that shows nothing."""

_OLDEST = (6, 2)
_OLDEST_IN_A_CLUSTER = (7, 0)  # It brought sharded channels.
_TIMEOUT_SECONDS = 2.0
_SETTINGS = ("*append*", "cluster-*", "repl-ping-replica-period")
_SET_ALL = "for _, key in ipairs(KEYS) do redis.call('SET', key, '', 'PX', 10000) end"


async def check_servers(
    servers: Sequence[Redis], is_cluster: bool, accepts_loss: bool
) -> list[Facts] | None:
    """The facts of those that answer, or None if none does."""
    found = [one for one in await asyncio.gather(*map(_facts_of, servers)) if one is not None]
    for facts in found:
        _check_mode(facts.get("cluster_enabled"), is_cluster)
        oldest = _OLDEST_IN_A_CLUSTER if is_cluster else _OLDEST
        _check_version(str(facts.get("redis_version", "")), oldest)
    risks = dict.fromkeys(risk for facts in found for risk in _risks(facts))
    if risks and not accepts_loss:
        causes = "".join(f"  It {risk}\n" for risk in risks)
        raise StoreError(
            f"That Redis can lose what it has acknowledged.\n{causes}"
            "Change its settings, or accept the risk with --lossy-store."
        )
    if is_cluster and any(one.get("cluster-require-full-coverage") == "yes" for one in found):
        log.warning("Set cluster-require-full-coverage no, or one lost node stops every game.")
    if found and not is_cluster:
        await _check_that_it_is_one(servers[0])
    return found or None


async def _facts_of(redis: Redis) -> Facts | None:
    """None for a Redis that is down. A setting that it hides is given the benefit of the doubt."""
    facts: dict[str, Any] = {}
    try:
        async with asyncio.timeout(_TIMEOUT_SECONDS):
            # An access list, or a hosted Redis, may refuse any of these.
            with suppress(ResponseError):
                facts |= await redis.info()
            with suppress(ResponseError):
                for pattern in _SETTINGS:
                    facts |= {str(k): v for k, v in (await redis.config_get(pattern)).items()}
            with suppress(ResponseError):
                users = map(str, await redis.acl_list())
                facts["default_user"] = next(
                    one for one in users if one.startswith("user default ")
                )
    except AuthenticationError:
        raise StoreError(
            "Redis did not accept the user and password. Give them in the URL, as in "
            "redis://USER:PASSWORD@host:6379/0."
        ) from None
    except (RedisError, OSError) as error:
        check_certificate(error)
        return None
    return facts


def check_certificate(error: BaseException | None) -> None:
    """Refuse if a failure to connect came of a certificate."""
    while error and not isinstance(error, ssl.SSLCertVerificationError):
        error = error.__cause__ or error.__context__
    if isinstance(error, ssl.SSLCertVerificationError):
        raise StoreError(
            f"Redis's TLS certificate is refused: {error.verify_message.rstrip('.')}. It must be "
            "signed by an authority that this machine or ssl_ca_certs trusts, and must cover that "
            "address. A cluster's nodes are reached at the addresses that they announce, so cover "
            "those, or set cluster-announce-hostname and cluster-preferred-endpoint-type hostname."
        )


async def _check_that_it_is_one(redis: Redis) -> None:
    """A proxy over shards either refuses keys that lie apart, or puts them where the first lies."""
    is_sharded, keys = False, [f"flipgames:{{{random_id()}}}:probe" for _ in range(16)]
    with suppress(RedisError, OSError):  # One that is full or read-only cannot be tried.
        async with asyncio.timeout(_TIMEOUT_SECONDS):
            try:
                await redis.eval(_SET_ALL, len(keys), *keys)
            except ClusterCrossSlotError:
                is_sharded = True
            else:
                is_sharded = not all([await redis.delete(key) for key in keys])
    if is_sharded:
        raise StoreError(
            "That Redis is a proxy over several shards, where a scorecard cannot be written "
            "whole. Use a single shard, or turn on its cluster API and use redis+cluster://."
        )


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


def _risks(facts: Facts) -> Iterator[str]:
    if (policy := facts.get("maxmemory_policy", "noeviction")) != "noeviction":
        yield f"has maxmemory-policy {policy}, so it drops live sessions when full. Set noeviction."
    if facts.get("aof_enabled") == 0:
        yield "has appendonly no, so a restart loses all moves since its last snapshot. Set yes."
    if (sync := facts.get("appendfsync", "always")) != "always":
        yield f"has appendfsync {sync}, so a power cut loses the last moves. Set always."
    if facts.get("no-appendfsync-on-rewrite") == "yes":
        yield "has no-appendfsync-on-rewrite yes, so a power cut can lose the last moves. Set no."
    rules = set(facts.get("default_user", "+@all ~*").split())
    if "+@all" not in rules or not rules & {"~*", "~flipgames:*"}:
        yield (
            "may replay its log as the default user, which lacks rights, so a restart can lose "
            "every session. Use: user default off ~* &* +@all"
        )
