"""Starting, dying and stopping."""

import json
import os
import re
import shutil
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import ExitStack, closing
from pathlib import Path

import psutil
import pytest

from flipgames.testing.launch import launch
from tests.support.api import Api, eventually, refused
from tests.support.processes import is_running, workers_of
from tests.support.samples import MIRROR, WORST, P
from tests.support.wire import head, post, wire


@pytest.mark.parametrize(
    ("spoilt", "cause"), [("store", "newer release"), ("levels", "not valid JSON")]
)
def test_a_dead_worker_is_logged_and_one_that_cannot_start_fails_the_server(
    serve, tmp_path, spoilt, cause
):
    store, levels = tmp_path / "games.db", tmp_path / "gap-flip.json"
    levels.write_text(json.dumps({"levels": [MIRROR]}))
    api = serve("--store", f"sqlite:///{store}", "--workers", 2, "--levels", tmp_path)
    workers = workers_of(api.process)
    if spoilt == "levels":
        levels.write_text("{")
    else:
        with closing(sqlite3.connect(store)) as db:
            db.execute("PRAGMA user_version = 99")
    workers[0].kill()
    assert api.process.wait(60) == 1
    assert f"Worker {workers[0].pid} died with status -9" in api.log.read_text()
    assert cause in api.log.read_text()


@pytest.mark.parametrize("workers", [1, 2])
def test_a_stop_answers_searches_and_stalled_requests_with_problems(serve, tmp_path, workers):
    store = f"sqlite:///{tmp_path / 'games.db'}"
    api = serve("--store", store, "--workers", workers, "--search-budget", 50_000_000)
    sessions = [api.new(P, levels=[{**WORST, "name": str(n)}]) for n in range(6)]
    with ExitStack() as stack:
        stalled, *hints = (stack.enter_context(wire(api)) for _ in range(7))
        stalled.send(post(f"{sessions[0]}/actions", {"action": "A h"})[:-1])
        for line, session in zip(hints, sessions, strict=True):
            line.send(head("GET", f"{session}/hint"))
        eventually(lambda: api.metric("flipgames_search_queue") == 6)
        children = psutil.Process(api.process.pid).children(recursive=True)
        api.process.terminate()
        for line in hints:
            assert "stopping" in refused(line.answer(), "server_busy")["detail"]
        assert "stopping" in refused(stalled.answer(), "store_unavailable")["detail"]
        api.process.wait(30)
    eventually(lambda: not any(map(is_running, children)))
    assert "Traceback" not in api.log.read_text()


# Python runs this at start-up, in the workers too.
SLOW_WORKERS = """
import sys, time
if "--multiprocessing-fork" in sys.argv:
    time.sleep(6)
"""


def test_workers_that_start_slowly_are_waited_for(serve, tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text(SLOW_WORKERS)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    api = serve("--store", f"sqlite:///{tmp_path / 'games.db'}", "--workers", 2)
    for worker in workers_of(api.process):
        assert time.time() - worker.create_time() > 5
    assert api.get("/healthz").is_success
    assert "died" not in api.log.read_text()


@pytest.mark.parametrize("workers", [1, 2])
def test_a_hang_up_signal_stops_the_server_and_restarts_nothing(serve, tmp_path, workers):
    # Under nohup the server would inherit that the signal is ignored, and rightly ignore it too.
    before = signal.signal(signal.SIGHUP, signal.SIG_DFL)
    api = serve("--store", f"sqlite:///{tmp_path / 'games.db'}", "--workers", workers)
    signal.signal(signal.SIGHUP, before)
    children = psutil.Process(api.process.pid).children(recursive=True)
    api.process.send_signal(signal.SIGHUP)
    assert api.process.wait(30) == -signal.SIGHUP
    eventually(lambda: not any(map(is_running, children)))


def test_metrics_need_no_temporary_folder_and_outlive_a_worker(serve, tmp_path, monkeypatch):
    (folder := tmp_path / "temporary").mkdir()
    monkeypatch.setenv("TMPDIR", str(folder))
    api = serve("--store", f"sqlite:///{tmp_path / 'games.db'}", "--workers", 2)
    shutil.rmtree(folder)
    api.headers["Connection"] = "close"
    for _ in range(6):
        api.act(api.new(P), "A h")
    for worker in workers_of(api.process):
        worker.kill()
        worker.wait(30)
    assert api.metric('flipgames_outcomes_total{game="gap-flip",outcome="solved"}') == 6


def test_a_log_that_nobody_reads_does_not_stop_the_server():
    reading, writing = os.pipe()
    with (
        os.fdopen(reading),
        os.fdopen(writing, "w") as log,
        launch("--access-log", log=log) as server,
        Api(server.url) as api,
        wire(api) as line,
    ):
        for _ in range(30):
            line.send(head("GET", "/healthz") * 100)
            assert all(line.answer().is_success for _ in range(100))
        server.process.terminate()
        server.process.wait(30)


@pytest.mark.parametrize("host", ["127.0.0.1", "127.0.0.2"])
def test_the_images_health_check_finds_the_server_by_its_ready_file(serve, tmp_path, host):
    dockerfile = Path(__file__).parents[3] / "Dockerfile"
    _, *check = json.loads(re.search(r"^ +CMD (.*)", dockerfile.read_text(), re.MULTILINE)[1])
    ready = tmp_path / "url"
    ready.write_text("an old server's")
    api = serve("--host", host, "--ready-file", ready, "--allowed-host", "example.com")
    assert ready.read_text() == f"{api.url}\n"

    def is_healthy():
        variables = {"FLIPGAMES_READY_FILE": str(ready), "http_proxy": "not a proxy"}
        return not subprocess.run([sys.executable, *check], env=variables).returncode

    assert is_healthy()
    api.kill()
    assert not is_healthy()
