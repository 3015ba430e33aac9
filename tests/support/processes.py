"""Programs that tests start: all on loopback, and all stopped again."""

import os
import shutil
import socket
import subprocess
import sys
import tarfile
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import pytest
import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from tests.support.api import Api, eventually
from tests.support.forks import run_fork
from tests.support.samples import ROOT

DURABLE = "appendonly yes\nappendfsync always\n"
# Java's optimizing compiler costs a program that runs for seconds more time than it saves.
_SHORT_JAVA_RUN = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"


def need(*names):
    """The path of the first of these programs that is installed, or else a skip."""
    for name in names:
        if path := shutil.which(name):
            return path
    pytest.skip(f"{names[0]} is not installed")


def chromium():
    """The headless shell is Chromium without its windows, and takes half the time."""
    return need("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def flipgames(*arguments, **options):
    arguments = list(map(str, arguments))
    if "input" not in options:
        return run_fork(arguments, **options)
    command = [sys.executable, "-m", "flipgames", *arguments]
    return subprocess.run(command, capture_output=True, text=True, timeout=300, **options)


class RedisServer:
    def __init__(self, folder, settings=DURABLE, program=None):
        self.port = free_port()
        (folder / "redis.conf").write_text(settings)
        self.url = f"redis://127.0.0.1:{self.port}/0"
        self.client = redis.Redis("127.0.0.1", self.port, retry=Retry(NoBackoff(), 0))
        self._command = [
            *(program or need("redis-server", "valkey-server"), folder / "redis.conf"),
            *("--bind", "127.0.0.1", "--port", str(self.port), "--dir", str(folder)),
            *("--save", ""),
        ]

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.kill()

    def start(self, *flags):
        self.process = subprocess.Popen([*self._command, *flags], stdout=subprocess.DEVNULL)
        eventually(self._answers)

    def _answers(self):
        try:
            return self.client.ping()
        except redis.ConnectionError as error:
            return isinstance(error, redis.AuthenticationError)

    def kill(self):
        self.process.kill()
        self.process.wait()


@contextmanager
def listening(port, *command, **options):
    """Run a program until the block ends, once it accepts connections on this port."""

    def accepts():
        assert process.poll() is None, f"{command[0]} ended"
        with suppress(ConnectionError), socket.create_connection(("127.0.0.1", port)):
            return True
        return False

    with subprocess.Popen(list(map(str, command)), **options) as process:
        try:
            eventually(accepts)
            yield process
        finally:
            process.terminate()


@contextmanager
def plain_uvicorn(*flags, **options):
    """`create_app` as a user would host it, with none of `flipgames serve`'s changes."""
    port = free_port()
    app = ("--factory", "flipgames.server:create_app", "--port", port, "--log-level", "error")
    with (
        listening(port, sys.executable, "-m", "uvicorn", *app, *flags, **options),
        Api(f"http://127.0.0.1:{port}") as api,
    ):
        yield api


def is_running(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


def workers_of(process):
    children = filter(is_running, psutil.Process(process.pid).children())
    return [child for child in children if "spawn_main" in " ".join(child.cmdline())]


def node_modules(folder):
    if not (folder / "node_modules").is_dir():
        pytest.skip(f"the npm packages of {folder.name} are not installed; run make node-tools")
    return folder / "node_modules"


def run(*command, cwd, **variables):
    """What a tool prints. It must succeed, and finds this environment's programs first."""
    path = str(Path(sys.executable).parent) + os.pathsep + os.environ["PATH"]
    environment = {**os.environ, "PATH": path, "JAVA_TOOL_OPTIONS": _SHORT_JAVA_RUN, **variables}
    done = subprocess.run(
        command, cwd=cwd, env=environment, capture_output=True, text=True, timeout=1500
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def install_beside(libraries, folder):
    """Give `folder` these npm packages and the packed client, with no download."""
    packed = run(need("npm"), "pack", "--silent", ROOT / "clients/js", cwd=folder).strip()
    with tarfile.open(folder / packed) as archive:
        archive.extractall(folder / "node_modules", filter="data")
    (folder / "node_modules/package").rename(folder / "node_modules/flipgames")
    for library in libraries.iterdir():
        if library.name != "flipgames":
            (folder / "node_modules" / library.name).symlink_to(library)
