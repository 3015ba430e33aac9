"""On a machine whose environment names a proxy."""

import socket
from concurrent.futures import ThreadPoolExecutor

import pytest

from flipgames.client import ApiError, AsyncClient, Client
from flipgames.testing import live_server
from tests.support.processes import flipgames


@pytest.fixture
def proxy():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.settimeout(30)
        yield listener


def use(proxy, scheme, monkeypatch):
    for name in "http_proxy", "https_proxy", "all_proxy":
        monkeypatch.setenv(name, f"{scheme}://127.0.0.1:{proxy.getsockname()[1]}")
    monkeypatch.setenv("no_proxy", "")


@pytest.mark.anyio
@pytest.mark.parametrize("scheme", ["http", "socks5"])
async def test_loopback_goes_direct(proxy, scheme, monkeypatch):
    use(proxy, scheme, monkeypatch)
    with live_server() as url:
        for spelling in url, url.replace("127.0.0.1", "LocalHost"):
            with Client(spelling, timeout=5, retries=0) as client:
                assert client.gap_flip.create().version == 0
        async with AsyncClient(url, timeout=5, retries=0) as client:
            assert (await client.gap_flip.create()).version == 0
        assert flipgames("conform", url, "--only", "*/websocket").returncode == 0
        assert "solved" in flipgames("play", "gap-flip", "--url", url, input="A h\n").stdout
    proxy.setblocking(False)
    with pytest.raises(BlockingIOError):
        proxy.accept()


def test_another_machine_is_reached_through_the_proxy(proxy, monkeypatch):
    use(proxy, "http", monkeypatch)
    with Client("http://games.invalid", retries=0) as client, ThreadPoolExecutor() as pool:
        pool.submit(client.gap_flip.describe)
        with proxy.accept()[0] as connection:
            assert connection.recv(4096).startswith(b"GET http://games.invalid/v1/games/gap-flip")


def test_a_socks_proxy_that_cannot_be_used_is_named(proxy, monkeypatch):
    use(proxy, "socks5", monkeypatch)
    with pytest.raises(ApiError, match=r"httpx\[socks\]"):
        Client("http://games.invalid")
