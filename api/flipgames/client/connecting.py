"""How httpx reaches a server."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from ipaddress import ip_address

import httpx

from flipgames.client.calls import ApiError


def open_http(
    url: str, api_key: str | None, timeout: float, transport: httpx.BaseTransport | None = None
) -> httpx.Client:
    if transport is None and is_on_this_machine(url):
        transport = httpx.HTTPTransport()
    with _naming_a_bad_proxy():
        headers = _headers(api_key)
        return httpx.Client(base_url=url, headers=headers, timeout=timeout, transport=transport)


def open_async_http(
    url: str, api_key: str | None, timeout: float, transport: httpx.AsyncBaseTransport | None = None
) -> httpx.AsyncClient:
    if transport is None and is_on_this_machine(url):
        transport = httpx.AsyncHTTPTransport()
    with _naming_a_bad_proxy():
        headers = _headers(api_key)
        return httpx.AsyncClient(
            base_url=url, headers=headers, timeout=timeout, transport=transport
        )


def _headers(api_key: str | None) -> dict[str, str]:
    return {"Authorization": f"Bearer {api_key}"} if api_key else {}


@contextmanager
def _naming_a_bad_proxy() -> Iterator[None]:
    try:
        yield
    except ImportError as cause:
        detail = 'The environment names a SOCKS proxy, which needs: pip install "httpx[socks]"'
        raise ApiError("connection_failed", detail) from cause


def is_on_this_machine(url: str) -> bool:
    """A proxy cannot reach such a server, and should not be shown its API key.

    httpx uses the environment's proxies only when it is given no transport, so callers give it a
    plain one. That keeps the environment's certificates, which `trust_env=False` would drop too.
    """
    host = httpx.URL(url).host.removesuffix(".")
    with suppress(ValueError):
        address = ip_address(host)
        address = getattr(address, "ipv4_mapped", None) or address
        return address.is_loopback or address.is_unspecified
    return f".{host}".endswith(".localhost")
