"""What a release stored opens, whole, in every later one. Never regenerate these fixtures."""

import json
import shutil
import sqlite3
from contextlib import closing
from itertools import product

import pytest

from flipgames.conformance.transcripts.matching import differences
from flipgames.stores.journal.format import FORMAT_VERSION
from tests.support.processes import flipgames
from tests.support.samples import FIXTURES

KEY = {"Authorization": "Bearer key"}


def stored(store, version):
    """The sessions in a fixture, and the keyed requests that made them."""
    return json.loads((FIXTURES / f"stored-v{version}.json").read_text())[f"{store}_v{version}"]


def install(request, tmp_path, store, version):
    if store == "sqlite":
        shutil.copy(FIXTURES / f"sqlite-v{version}.sqlite", tmp_path / "games.db")
        return f"sqlite:///{tmp_path / 'games.db'}"
    server = request.getfixturevalue("redis_server")
    for command in json.loads((FIXTURES / f"redis-v{version}.json").read_text()):
        server.client.execute_command(*(part.encode("latin-1") for part in command))
    return server.url


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
@pytest.mark.parametrize("store", ["sqlite", "redis"])
def test_stored_sessions_open_with_their_saves_and_keys(request, tmp_path, serve, store, version):
    url = install(request, tmp_path, store, version)
    # Format 5's entries name their players as only the operator now may.
    api, other = (serve("--store", url, "--api-key", "key") for _ in range(2))
    api.headers.update(KEY), other.headers.update(KEY)
    for known in stored(store, version):
        session = known["path"]
        assert api.get(session).json()["version"] == known["version"]
        assert not list(differences(known["state"], api.get(session).json()["state"], "state"))
        assert api.get(f"{session}/save").json()["actions"] == known["actions"]
        restart = {"path": f"{session}/restart", "key": "new", "body": {}}
        restart["answer"] = send(api, restart)
        assert restart["answer"]["session"]["version"] == known["version"] + 1
        for server, sent in product([api, other], [*known["requests"], restart]):
            assert send(server, sent) == sent["answer"]


@pytest.mark.parametrize("version", range(3, FORMAT_VERSION + 1))
@pytest.mark.parametrize("store", ["sqlite", "redis"])
def test_stored_records_links_and_scorecards_open_and_go_on(
    request, tmp_path, serve, store, version
):
    api = serve("--store", install(request, tmp_path, store, version))
    for known in stored(store, version):
        for path, answer in known["results"].items():
            assert not list(differences(answer, api.get(path).json(), path))
        card, waiting = known["scorecard"], known["unplayed"]
        api.act(waiting, "jump")
        assert api.get(card).json()["episodes"][-1]["actions"] == 1
        for path in filter(lambda path: "/sessions/" in path, known["results"]):
            if path.endswith("/record"):
                before = api.get(path).json()
                if api.delete(path.removesuffix("/record")).is_success:
                    assert api.get(path).json() == before


@pytest.mark.parametrize("store", ["sqlite", "redis"])
def test_entries_of_format_5_can_be_listed_renamed_and_erased(request, tmp_path, serve, store):
    api = serve("--store", install(request, tmp_path, store, 5), "--api-key", "key")
    api.headers.update(KEY)
    game = "/v1/games/gap-flip"
    [listed] = api.get(f"{game}/contests").json()["contests"]
    contest = f"{game}/contests/{listed['id']}"
    [entry] = api.get(f"{game}/players/Winner/entries").json()["entries"]
    assert (entry["name"], entry["status"], entry["rank"]) == ("Winner", "won", 1)
    idle = api.post(f"{contest}/entries", json={"player": "Idle"}).headers["location"]
    api.act(idle, "A v"), api.act(idle, "A h")
    api.patch(f"{contest}/entries/{entry['entry_id']}", json={"name": "Renamed"})
    shown = [(one["name"], one["player"]) for one in api.get(contest).json()["standings"]]
    assert shown == [("Renamed", None), ("Idle", "Idle")]
    api.delete("/v1/players/Idle").raise_for_status()
    assert (api.get(contest).json()["total"], api.get(f"{idle}/record").status_code) == (1, 404)


@pytest.mark.parametrize("store", ["sqlite", "redis"])
def test_kept_answers_leave_the_window_one_by_one(request, tmp_path, serve, store):
    url, known = install(request, tmp_path, store, 5), stored(store, 5)[1]
    api = serve("--store", url, "--sqlite-sync", "normal")
    sent = [one for one in known["requests"] if one["path"].startswith(known["path"])]
    for number in range(256 - len(sent) + 1):
        api.act(known["path"], "jump", key=str(number))
    for server in serve("--store", url), api:
        assert [send(server, one) for one in sent[1:]] == [one["answer"] for one in sent[1:]]
    assert send(api, sent[0]) != sent[0]["answer"]


def send(api, sent):
    return api.post(
        sent["path"], json=sent["body"], headers={"Idempotency-Key": sent["key"]}
    ).json()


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
    url, known = install(request, tmp_path, "sqlite", 1), stored("sqlite", 1)[0]
    sent = known["requests"][-1]
    quoted = f'"{sent["key"]}"'
    with closing(sqlite3.connect(tmp_path / "games.db")) as db, db:
        query = "UPDATE receipts SET receipt = CAST(replace(receipt, ?, ?) AS BLOB)"
        assert db.execute(query, (sent["key"], quoted)).rowcount
    assert send(serve("--store", url), {**sent, "key": quoted}) == sent["answer"]
