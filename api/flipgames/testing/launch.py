"""Starting `flipgames serve` as a child process, for tests and benchmarks."""

import os
import re
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO, NamedTuple

import httpx

_START_SECONDS = 60
_STOP_SECONDS = 15


class Launched(NamedTuple):
    url: str
    process: subprocess.Popen[str]


@contextmanager
def launch(*flags: str, log: IO[str] | None = None) -> Iterator[Launched]:
    """A server that answers, on a free loopback port unless `flags` name one."""
    command = [sys.executable, "-m", "flipgames", "serve", "--port", "0", *flags]
    # The caller's own settings must not point a test server at a real store.
    environment = {k: v for k, v in os.environ.items() if not k.startswith("FLIPGAMES_")}
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=log, env=environment, text=True
    ) as process:
        try:
            yield Launched(_wait_for(process), process)
        finally:
            process.terminate()
            try:
                process.wait(_STOP_SECONDS)
            except subprocess.TimeoutExpired:
                process.kill()


def _wait_for(process: subprocess.Popen[str]) -> str:
    assert process.stdout is not None
    url = re.search(r"http://\S+", process.stdout.readline())
    deadline = time.monotonic() + _START_SECONDS
    while url and process.poll() is None and time.monotonic() < deadline:
        with suppress(httpx.TransportError):
            httpx.get(f"{url[0]}/healthz", trust_env=False)
            return url[0]
        time.sleep(0.05)
    raise RuntimeError("flipgames did not start; its standard error says why")
