"""What a release stored opens, whole, in every later one. Never regenerate these fixtures."""

import json
import shutil
import sqlite3
from contextlib import closing

import pytest

from tests.support.processes import flipgames
from tests.support.samples import FIXTURES

STORED = json.loads((FIXTURES / "stored-v1.json").read_text())


def sqlite_v1(request, tmp_path):
    shutil.copy(FIXTURES / "sqlite-v1.sqlite", tmp_path / "games.db")
    return f"sqlite:///{tmp_path / 'games.db'}"


def redis_v1(request, tmp_path):
    server = request.getfixturevalue("redis_server")
    for command in json.loads((FIXTURES / "redis-v1.json").read_text()):
        server.client.execute_command(*command)
    return server.url


@pytest.mark.parametrize("fixture", [sqlite_v1, redis_v1])
def test_stored_sessions_open_with_their_saves_and_keys(request, tmp_path, serve, fixture):
    api = serve("--store", fixture(request, tmp_path))
    for known in STORED[fixture.__name__]:
        session = known["path"]
        assert api.get(session).json()["version"] == known["version"]
        assert api.get(session).json()["state"].items() >= known["state"].items()
        assert api.get(f"{session}/save").json()["actions"] == known["actions"]
        for sent in known["requests"]:
            headers = {"Idempotency-Key": sent["key"]}
            assert (
                api.post(sent["path"], json=sent["body"], headers=headers).json() == sent["answer"]
            )
        assert api.post(f"{session}/restart").json()["session"]["version"] == known["version"] + 1


@pytest.mark.parametrize(
    ("game", "expected"),
    [
        ("gravity-flip", {"level": 2, "column": 2, "score": 200, "side": "ceiling"}),
        ("gap-flip", {"level": 3, "moves": 2, "can_undo": True, "name": "Hourglass"}),
    ],
)
def test_a_version_1_save_opens(api, game, expected):
    save = json.loads((FIXTURES / f"{game}-save-v1.json").read_text())
    session = api.new(f"/v1/games/{game}", save=save)
    assert api.get(session).json()["state"].items() >= expected.items()


@pytest.mark.parametrize(
    ("game", "line"), [("gravity-flip", "Hop solvable 2"), ("gap-flip", "Mirror solvable 1")]
)
def test_a_version_1_level_file_opens(game, line):
    done = flipgames("levels", "check", FIXTURES / f"{game}-levels-v1.json")
    assert done.returncode == 0
    assert line in " ".join(done.stdout.split())


def test_a_key_that_was_stored_with_its_quotes_still_matches(request, tmp_path, serve):
    url, known = sqlite_v1(request, tmp_path), STORED["sqlite_v1"][0]
    sent = known["requests"][-1]
    quoted = f'"{sent["key"]}"'
    with closing(sqlite3.connect(tmp_path / "games.db")) as db, db:
        query = "UPDATE receipts SET receipt = CAST(replace(receipt, ?, ?) AS BLOB)"
        assert db.execute(query, (sent["key"], quoted)).rowcount
    api = serve("--store", url)
    again = api.post(sent["path"], json=sent["body"], headers={"Idempotency-Key": quoted})
    assert again.json() == sent["answer"]
