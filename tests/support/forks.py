"""Running `flipgames` as a fork of a process that has already imported it.

The tests run the command hundreds of times, and its imports are most of what a short run costs. A
fork is a process of its own, with the test's arguments, environment and folder. The server that
most tests share and the manual's examples start in the ordinary way, so that is tested too.
"""

import multiprocessing
import os
import runpy
import signal
import subprocess
import sys
from contextlib import contextmanager, suppress
from functools import partial
from multiprocessing import forkserver
from multiprocessing.connection import Connection
from pathlib import Path
from tempfile import TemporaryFile

from flipgames.testing.launch import launch

_CONTEXT = multiprocessing.get_context("forkserver")
_CONTEXT.set_forkserver_preload(
    [
        *(f"flipgames.cli.{name}" for name in ("commands", "conform", "evaluate", "serve")),
        "flipgames.server.runtime.serving",
        "flipgames.stores.redis.store",
        __name__,
    ]
)


def prepare_forks():
    """Start the process that is forked, before any test changes the environment."""
    forkserver.ensure_running()


class Fork:
    """A running `flipgames`, with the methods of `Popen` that tests use."""

    def __init__(self, arguments, stdout, stderr, environment, cwd=None):
        # A `Connection` is the way to hand a file descriptor to another process.
        with (
            Connection(os.dup(stdout.fileno())) as out,
            Connection(os.dup(stderr.fileno())) as err,
        ):
            start = arguments, out, err, environment, cwd or os.curdir
            self._process = _CONTEXT.Process(target=_run, args=start)
            self._process.start()
        self.pid = self._process.pid

    def wait(self, timeout=None):
        self._process.join(timeout)
        if self._process.exitcode is None:
            raise subprocess.TimeoutExpired("flipgames", timeout)
        return self._process.exitcode

    def send_signal(self, number):
        if self._process.is_alive():
            with suppress(ProcessLookupError):
                os.kill(self.pid, number)

    def terminate(self):
        self.send_signal(signal.SIGTERM)

    def kill(self):
        self.send_signal(signal.SIGKILL)


def _run(arguments, out, err, environment, cwd):
    for stream, descriptor in (out, 1), (err, 2):
        with stream:
            os.dup2(stream.fileno(), descriptor)
    sys.stdout, sys.stderr = os.fdopen(1, "w"), os.fdopen(2, "w", 1, errors="backslashreplace")
    os.environ.clear()
    os.environ.update(environment)
    os.chdir(cwd)
    # Python does these things as it starts.
    folders = [folder for folder in environment.get("PYTHONPATH", "").split(os.pathsep) if folder]
    sys.path[:0] = [str(Path.cwd()), *folders]
    for folder in folders:
        if (script := Path(folder, "sitecustomize.py")).exists():
            runpy.run_path(script)
    sys.argv[1:] = arguments
    runpy.run_module("flipgames", run_name="__main__", alter_sys=True)


def run_fork(arguments, cwd=None, env=None):
    """What `subprocess.run` would give."""
    with TemporaryFile("w+") as out, TemporaryFile("w+") as err:
        fork = Fork(arguments, out, err, dict(env or os.environ), cwd)
        try:
            status = fork.wait(300)
        finally:
            fork.kill()
        out.seek(0)
        err.seek(0)
        return subprocess.CompletedProcess(arguments, status, out.read(), err.read())


@contextmanager
def _start_fork(arguments, log, environment):
    ours, theirs = os.pipe()
    with os.fdopen(ours) as stdout:
        with os.fdopen(theirs, "w") as their_end:
            fork = Fork(arguments, their_end, log, environment)
        fork.stdout = stdout
        yield fork


launch_fork = partial(launch, start=_start_fork)
