"""Starting, dying and stopping."""

import json
import sqlite3
from contextlib import ExitStack, closing

import psutil
import pytest

from tests.support.api import eventually, refused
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
    for resting in workers:  # An answer from the other one shows that it has started.
        resting.suspend()
        api.get("/healthz", headers={"Connection": "close"})
        resting.resume()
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
