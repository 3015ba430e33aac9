"""How httpx reaches a server."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from ipaddress import ip_address

import httpx

from flipgames.client.calls import ApiError


@contextmanager
def naming_a_bad_proxy() -> Iterator[None]:
    try:
        yield
    except ImportError as cause:
        detail = 'The environment names a SOCKS proxy, which needs: pip install "httpx[socks]"'
        raise ApiError("connection_failed", detail) from cause


def sign_in(
    http: httpx.Client | httpx.AsyncClient, headers: Mapping[str, str], cookies: Mapping[str, str]
) -> None:
    """The cookies are stored as if the site had set them, so that it can replace them."""
    http.headers.update(headers)
    given = [("Set-Cookie", f"{name}={value}; Path=/") for name, value in cookies.items()]
    request = httpx.Request("GET", http.base_url)
    http.cookies.extract_cookies(httpx.Response(200, headers=given, request=request))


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
