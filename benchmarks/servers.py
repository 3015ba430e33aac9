"""Starting what is measured. Servers and their workers get one core; all else gets another."""

import os
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import psutil

from flipgames.testing.launch import launch

HERE = Path(__file__).parent
INSTALLED = HERE / ".peers"
os.environ["PYTHONPATH"] = str(HERE.parent / "examples" / "lights-out")  # The servers find it so.
SERVER_CORE, LOAD_CORE = sorted(os.sched_getaffinity(0))[:2]

PEERS: dict[str, list[str | Path]] = {
    "FastAPI": [sys.executable, "-Wignore", "-m", "benchmarks.peers.ordinary"],
    "Raw ASGI": [sys.executable, "-m", "benchmarks.peers.raw"],
    "boardgame.io": ["node", HERE / "peers" / "boardgame_counter.cjs"],
    "OpenEnv": [INSTALLED / "venv" / "bin" / "python", "-m", "benchmarks.peers.openenv_game"],
}
_PEER_VARIABLES = {
    "NODE_PATH": str(INSTALLED / "node_modules"),
    "NODE_ENV": "production",
    "DO_NOT_TRACK": "1",
    "GRADIO_ANALYTICS_ENABLED": "False",
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "HF_HUB_OFFLINE": "1",
    "OTEL_SDK_DISABLED": "true",
}


class Server(NamedTuple):
    port: int
    process: psutil.Process

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.port}"

    def cpu_seconds(self) -> float:
        times = self.process.cpu_times()
        return times.user + times.system

    def memory(self) -> int:
        return self.process.memory_info().rss


def peak_memory(pid: int) -> int:
    status = Path(f"/proc/{pid}/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) * 1024


@contextmanager
def _on_server_core() -> Iterator[None]:
    os.sched_setaffinity(0, {SERVER_CORE})
    try:
        yield
    finally:
        os.sched_setaffinity(0, {LOAD_CORE})


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


def redis(folder: str, port: int) -> AbstractContextManager[Server]:
    settings = ("--bind", "127.0.0.1", "--dir", folder, "--appendonly", "yes", "--save", "")
    return _listening(port, "redis-server", *settings, "--appendfsync", "always", "--port")


@contextmanager
def _listening(port: int, *command: str | Path) -> Iterator[Server]:
    """Run a command whose last argument is to be the port, and kill it afterwards."""
    environment = {**os.environ, **_PEER_VARIABLES}
    with subprocess.Popen(
        [*command, str(port)], env=environment, stdout=subprocess.DEVNULL
    ) as child:
        try:
            for _ in range(12_000):
                with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                    break
                time.sleep(0.005)
            yield Server(port, psutil.Process(child.pid))
        finally:
            child.kill()


@contextmanager
def peer(name: str) -> Iterator[Server]:
    with ExitStack() as stack:
        with _on_server_core():
            server = stack.enter_context(_listening(free_port(), *PEERS[name]))
        yield server


@contextmanager
def store_url(store: str, folder: str) -> Iterator[str]:
    if store == "Redis":
        os.sched_setaffinity(0, {LOAD_CORE})
        with redis(folder, free_port()) as started:
            yield f"redis://127.0.0.1:{started.port}"
    else:
        yield f"sqlite:///{folder}/games.db" if store == "SQLite" else "memory"


@contextmanager
def serving(url: str, *flags: str) -> Iterator[Server]:
    with launch("--store", url, *flags) as started:
        yield Server(int(started.url.rpartition(":")[2]), psutil.Process(started.process.pid))


@contextmanager
def flipgames(store: str, *flags: str) -> Iterator[Server]:
    with ExitStack() as stack:
        url = stack.enter_context(store_url(store, stack.enter_context(TemporaryDirectory())))
        with _on_server_core():
            server = stack.enter_context(serving(url, *flags))
        yield server
