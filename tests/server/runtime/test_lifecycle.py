"""Starting, dying and stopping."""

import json
import sqlite3
from contextlib import closing

import pytest

from tests.support.processes import workers_of
from tests.support.samples import MIRROR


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
