"""Starting `flipgames serve` as a child process, for tests and benchmarks."""

import os
import re
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import IO, NamedTuple

_STOP_SECONDS = 15


class Launched(NamedTuple):
    url: str
    process: subprocess.Popen[str]


def _start(
    arguments: list[str], log: IO[str] | None, environment: dict[str, str]
) -> subprocess.Popen[str]:
    command = [sys.executable, "-m", "flipgames", *arguments]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=log, env=environment, text=True)


@contextmanager
def launch(
    *flags: str, log: IO[str] | None = None, start: Callable[..., subprocess.Popen[str]] = _start
) -> Iterator[Launched]:
    """A server that answers, on a free loopback port unless `flags` name one."""
    # The caller's own settings must not point a test server at a real store.
    environment = {k: v for k, v in os.environ.items() if not k.startswith("FLIPGAMES_")}
    with start(["serve", "--port", "0", *flags], log, environment) as process:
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
    if not url:
        raise RuntimeError("flipgames did not start; its standard error says why")
    return url[0]
