"""The memory store under a host's workers: one process serves an address, and any other refuses."""

import os
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager

import httpx
import psutil
import pytest
from fastapi.testclient import TestClient
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from flipgames.server import create_app
from tests.server.test_sites import SIGNED_IN, SITE, G, hosted, new
from tests.support.api import eventually, refused
from tests.support.processes import free_port, is_running, listening, plain_uvicorn
from tests.support.samples import P

GUNICORN = "gunicorn --no-control-socket -k uvicorn.workers.UvicornWorker --bind 127.0.0.1:{port}"
FRESH = {"Connection": "close"}


@contextmanager
def paused(pid):
    """Meanwhile only the other worker accepts connections."""
    os.kill(pid, signal.SIGSTOP)
    try:
        eventually(lambda: psutil.Process(pid).status() == psutil.STATUS_STOPPED)
        yield
    finally:
        os.kill(pid, signal.SIGCONT)


def answers_of_two(site, path):
    """Each worker's answer to a create, by process id."""
    answers = {}

    def ask(_):
        answer = site.post(path, headers=FRESH)
        answers[int(answer.headers["x-process"])] = answer

    with ThreadPoolExecutor(8) as pool:
        eventually(lambda: [*pool.map(ask, range(8))] and len(answers) == 2, 60)
    return answers


@pytest.mark.parametrize(
    "host",
    [
        "uvicorn --port {port}",
        GUNICORN,
        f"{GUNICORN} --preload",
        f"{GUNICORN} --reuse-port",
        "hypercorn --bind 127.0.0.1:{port}",
    ],
)
def test_a_second_worker_refuses_and_names_the_setting(tmp_path, host):
    with hosted(tmp_path, *host.split(), "--workers", "2") as site:
        servers = set()
        for game in G, f"/mounted{P}":
            answers = answers_of_two(site, f"{game}/sessions")
            served, other = sorted(answers, key=lambda pid: answers[pid].status_code)
            assert answers[served].status_code == 201
            assert "`store` setting" in refused(answers[other], "server_busy")["detail"]
            servers.add(served)
        assert len(servers) == 1
    assert (tmp_path / "host.log").read_text().count("`store` setting") == 2  # Once for each.


def test_a_second_worker_refuses_everything_until_the_first_has_gone(tmp_path):
    with hosted(tmp_path, *GUNICORN.split(), "--preload", "--workers", "2") as site:
        first = int(site.get("/games/readyz", headers=FRESH).headers["x-process"])
        with paused(first):
            for path in "/games/readyz", f"{G}/sessions/any", f"/mounted{P}/sessions/any/events":
                refused(site.get(path, headers=FRESH), "server_busy")
            url = f"ws://127.0.0.1:{site.base_url.port}{G}/sessions/any/ws"
            with pytest.raises(InvalidStatus, match="503"):
                connect(url, additional_headers=SIGNED_IN, proxy=None)
            assert site.get("/double?number=2", headers=FRESH).json() == 4
        os.kill(first, signal.SIGKILL)
        eventually(lambda: not psutil.pid_exists(first))
        eventually(lambda: site.get("/games/readyz", headers=FRESH).is_success)


@pytest.mark.parametrize("host", ["uvicorn --uds site.sock", "hypercorn --bind unix:site.sock"])
def test_a_second_worker_refuses_on_a_unix_socket(tmp_path, host):
    command = [sys.executable, "-m", *host.replace("site.", f"{tmp_path}/").split(), SITE]
    transport = httpx.HTTPTransport(uds=f"{tmp_path}/sock", retries=10)
    with (
        subprocess.Popen([*command, "--workers", "2"], stderr=subprocess.DEVNULL) as process,
        httpx.Client(transport=transport, base_url="http://localhost", timeout=60) as site,
    ):
        try:
            answers = answers_of_two(site, f"/mounted{P}/sessions").values()
        finally:
            process.terminate()
    assert sorted(one.status_code for one in answers) == [201, 503]


def test_a_second_worker_refuses_mcp(tmp_path):
    (tmp_path / "with_mcp.py").write_text(
        "from flipgames.server import Settings, create_app\napp = create_app(Settings(mcp=True))"
    )
    port, call = free_port(), {"jsonrpc": "2.0", "id": 1, "method": "ping"}
    host = "uvicorn", "--app-dir", tmp_path, "--port", port, "--workers", 2, "with_mcp:app"
    headers = FRESH | {"Accept": "application/json, text/event-stream"}
    with (
        listening(port, sys.executable, "-m", *host),
        httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False, timeout=60) as client,
        ThreadPoolExecutor(8) as pool,
    ):

        def status(_):
            return client.post("/mcp", json=call, headers=headers).status_code

        eventually(lambda: {*pool.map(status, range(8))} == {200, 503}, 60)


def test_a_server_that_reloads_goes_on_serving(tmp_path):
    (watched := tmp_path / "code").mkdir()
    host = "uvicorn", "--port", "{port}", "--reload", "--reload-dir", str(watched)
    with hosted(tmp_path, *host) as site:
        first = site.post(f"{G}/sessions", headers=FRESH).raise_for_status().headers["x-process"]

        def has_reloaded():
            (watched / "edited.py").touch()
            return not psutil.pid_exists(int(first))

        eventually(has_reloaded)
        assert site.post(f"{G}/sessions").status_code == 201


def test_a_server_starts_on_the_port_of_one_that_is_still_ending_its_requests():
    port = free_port()
    command = sys.executable, "-m", "uvicorn", "--port", port, "--log-level", "error", SITE
    with ExitStack() as stack:
        site = stack.enter_context(
            httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False, headers=SIGNED_IN)
        )
        old = stack.enter_context(listening(port, *command))
        slow = stack.enter_context(socket.create_connection(("127.0.0.1", port)))
        head = f"POST {G}/sessions HTTP/1.1\r\nHost: localhost\r\nContent-Length: 2\r\n"
        slow.sendall(f"{head}Expect: 100-continue\r\n\r\n".encode())
        assert slow.recv(100).startswith(b"HTTP/1.1 100")
        new(site)
        old.terminate()
        eventually(lambda: is_closed(port))
        with listening(port, *command):
            assert site.post(f"{G}/sessions").status_code == 201
            assert is_running(psutil.Process(old.pid))


def is_closed(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) != 0


@pytest.mark.anyio
async def test_other_ports_and_clients_without_a_socket_are_served_side_by_side():
    with plain_uvicorn() as first, plain_uvicorn() as second:
        assert first.new(P) and second.new(P)
        with TestClient(create_app(), base_url=str(first.base_url)) as client:
            assert client.post(f"{P}/sessions").status_code == 201
        transport = httpx.ASGITransport(create_app())
        async with httpx.AsyncClient(transport=transport, base_url=first.base_url) as client:
            assert (await client.post(f"{P}/sessions")).status_code == 201
        assert first.new(P)
