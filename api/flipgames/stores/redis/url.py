"""Turning a Redis URL into connections, or saying at start-up why it cannot be."""

from urllib.parse import parse_qs, urlsplit

from redis.asyncio import BlockingConnectionPool, RedisCluster
from redis.asyncio.connection import URL_QUERY_ARGUMENT_PARSERS
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff
from redis.exceptions import RedisClusterException, RedisError

from flipgames.errors.fatal import StoreError

MAX_REDIRECTED = 4
"""How many commands may be on their way after a moving slot. Each takes a connection."""

# redis-py passes on any option that it has no parser for as text, which suits only these.
_TEXT_OPTIONS = {
    *("host", "port", "username", "password", "client_name", "lib_name", "lib_version"),
    *("ssl_keyfile", "ssl_certfile", "ssl_password", "ssl_cert_reqs", "ssl_ciphers"),
    *("ssl_ca_certs", "ssl_ca_data", "ssl_ca_path"),
}


def connection_pool(url: str) -> BlockingConnectionPool:
    try:
        _check_options(url)
        # Nothing is retried, because a write whose reply was lost may have been applied. Only its
        # client's idempotency key can settle that.
        pool = BlockingConnectionPool.from_url(
            url,
            timeout=None,
            socket_timeout=None,
            retry=Retry(NoBackoff(), 0),
        )
        pool.make_connection()  # type: ignore[no-untyped-call]  # It checks values, and does no I/O.
    except (RedisError, TypeError, ValueError) as error:
        raise StoreError(f"The Redis URL is not valid: {error}") from None
    return pool


def cluster_client(url: str) -> RedisCluster:
    url = node_url(url)
    connection_pool(url)  # This checks the options.
    try:
        return RedisCluster.from_url(
            url if urlsplit(url).port else node_url(url, (urlsplit(url).hostname or "", 6379)),
            retry=Retry(NoBackoff(), 0),
            require_full_coverage=False,
            dynamic_startup_nodes=False,  # The URL's name may outlive every node's address.
            socket_timeout=1,
            socket_connect_timeout=1,
        )
    except (RedisClusterException, TypeError) as error:
        raise StoreError(f"The Redis URL is not valid: {error}") from None


def node_url(url: str, address: tuple[str, int | str] | None = None) -> str:
    """The plain URL of a cluster's node: that at `address`, or else the one that `url` names."""
    parts = urlsplit(url.replace("+cluster://", "://", 1))
    if address is None:
        return parts.geturl()
    (host, port), (user, at, _) = address, parts.netloc.rpartition("@")
    host = f"[{host}]" if ":" in host else host
    return parts._replace(netloc=f"{user}{at}{host}:{port}").geturl()


def _check_options(url: str) -> None:
    parts = urlsplit(url)
    for name in parse_qs(parts.query):
        if name not in _TEXT_OPTIONS and name not in URL_QUERY_ARGUMENT_PARSERS:
            raise ValueError(f"the option {name} does not apply. Remove it.")
        if name.startswith("ssl_") and parts.scheme != "rediss":
            raise ValueError(f"the option {name} is for TLS. Remove it, or use rediss://.")
