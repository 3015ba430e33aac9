"""The SQLite store beside others who open its file, above all a site's own `sqlite3`."""

import multiprocessing
import os
import sqlite3
import subprocess
import sys
from contextlib import closing

import psutil
import pytest

from flipgames.errors.refusal import Refusal
from flipgames.games import GAMES
from flipgames.service.backend import Backend
from flipgames.service.settings import Settings
from tests.server.test_sites import G, hosted, new
from tests.support.api import refused
from tests.support.processes import flipgames
from tests.support.samples import ENDLESS, P

on_linux = pytest.mark.skipif(not psutil.LINUX, reason="needs Linux's locks")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "games.db"


def look(path):
    """What a site does: one query with Python's own copy of SQLite, in the server's process."""
    with closing(sqlite3.connect(path)) as db:
        return db.execute("SELECT count(*) FROM sessions").fetchone()[0]


def elsewhere(path, *statements):
    """The last statement's first value, as another process sees it."""
    script = (
        "import apsw, sys; db = apsw.Connection(sys.argv[1])\n"
        "print([db.execute(one).fetchall() for one in sys.argv[2:]][-1][0][0])"
    )
    return int(subprocess.check_output([sys.executable, "-c", script, path, *statements]))


def sessions_in(path):
    return elsewhere(path, "SELECT count(*) FROM sessions")


@on_linux
def test_moves_beside_a_sites_reader_are_in_a_backup_and_survive_a_crash(tmp_path, path, serve):
    store, copy = f"sqlite:///{path}", tmp_path / "copy.db"
    with hosted(tmp_path, "uvicorn", "--port", "{port}", store=store) as site:
        sessions = []
        for number in range(1, 13):
            sessions.append(new(site, G if number % 2 else f"/mounted{P}"))
            assert site.get("/count").json() == number
            moved = site.post(f"{sessions[-1]}/actions", json={"action": "A h"})
        assert flipgames("backup", "--store", store, copy).returncode == 0
        psutil.Process(int(moved.headers["x-process"])).kill()
    assert "SQLite" not in (tmp_path / "host.log").read_text()
    for file in path, copy:
        api = serve("--store", f"sqlite:///{file}")
        assert [api.get(one[one.index(P) :]).json().get("version") for one in sessions] == [1] * 12


@on_linux
@pytest.mark.anyio
async def test_a_store_that_closes_leaves_another_in_its_process_safe(backend, path, caplog):
    player = await backend(f"sqlite:///{path}")
    for number in 1, 2:
        async with Backend(Settings(store=f"sqlite:///{path}"), GAMES).running():
            await player.new()
        await player.new()
        assert look(path) == sessions_in(path) == 2 * number
    assert caplog.text == ""


def test_a_server_that_stops_leaves_one_file(serve, path):
    api = serve("--store", f"sqlite:///{path}")
    api.new(P)
    api.stop()
    assert [*path.parent.glob("games.db*")] == [path]


@on_linux
@pytest.mark.anyio
async def test_a_sites_reader_lets_no_other_server_into_a_write(backend, serve, path):
    player, other = await backend(f"sqlite:///{path}"), serve("--store", f"sqlite:///{path}")

    def write(db):
        db.execute("REPLACE INTO probe VALUES (2, x'')")
        look(path)
        return other.post(f"{P}/sessions")

    refused(await player.store._writer.run(write), "store_unavailable")
    assert other.new(P) and sessions_in(path) == 1


@on_linux
@pytest.mark.anyio
async def test_a_sites_reader_lets_no_other_process_change_a_read(backend, path):
    player = await backend(f"sqlite:///{path}")
    await player.new()

    def read(db):
        db.execute("SELECT * FROM store").fetchall()
        look(path)
        elsewhere(path, "INSERT INTO deletions VALUES (1, 'later')", "PRAGMA wal_checkpoint")
        return db.execute("SELECT id FROM deletions").fetchall()

    assert await player.store._reader.run(read) == []


@on_linux
@pytest.mark.anyio
async def test_a_forked_child_holds_none_of_the_stores_locks(backend, path):
    """Otherwise a server that was killed in a write would lock the file while its child lives."""
    await backend(f"sqlite:///{path}")

    def exit_with_count_of_locks():
        infos = (f"/proc/self/fdinfo/{one.fd}" for one in psutil.Process().open_files())
        os._exit(sum(open(info).read().count("OFDLCK") for info in infos))  # noqa: PTH123, SIM115

    child = multiprocessing.get_context("fork").Process(target=exit_with_count_of_locks)
    child.start()
    child.join()
    assert child.exitcode == 0


@pytest.mark.anyio
async def test_without_linuxs_locks_a_sites_reader_still_loses_nothing(
    backend, path, monkeypatch, caplog
):
    monkeypatch.setattr("flipgames.stores.sqlite.locks.ARE_AVAILABLE", False)
    players = [await backend(f"sqlite:///{path}") for _ in range(2)]
    for number in range(1, 5):
        await players[number % 2].new()
        assert sessions_in(path) == number
        look(path)
    assert "games.db-wal was deleted" in caplog.text


@pytest.mark.parametrize("endings", [["-wal"], ["-shm"], ["-wal", "-shm"]])
def test_servers_whose_log_is_deleted_say_so_and_lose_nothing(serve, path, endings):
    servers = [serve("--store", f"sqlite:///{path}") for _ in range(2)]
    session = servers[0].new(P, levels=[ENDLESS])
    for ending in endings:
        path.with_name(path.name + ending).unlink()
    for number in range(4):
        moved = servers[number % 2].act(session, "A h")
        assert moved.json()["session"]["version"] == number + 1
    assert servers[0].get("/readyz").is_success
    assert flipgames("backup", "--store", f"sqlite:///{path}", path.with_name("copy")).stdout
    assert elsewhere(path.with_name("copy"), "SELECT version FROM sessions") == 4
    assert f"games.db{endings[0]} was deleted" in servers[0].whole_log()
    servers[1].kill()
    assert serve("--store", f"sqlite:///{path}").get(session).json()["version"] == 4


@pytest.mark.anyio
async def test_a_write_whose_log_goes_meanwhile_is_not_acknowledged(backend, path):
    player = await backend(f"sqlite:///{path}")
    await player.new()
    with pytest.raises(Refusal, match="not answering"):
        await player.store._writer.run(lambda _: path.with_name("games.db-wal").unlink())
    await player.new()
    assert sessions_in(path) == 2


def test_a_server_whose_file_is_replaced_is_not_ready_and_leaves_the_new_one_alone(serve, path):
    api, copy = serve("--store", f"sqlite:///{path}"), path.with_name("copy.db")
    flipgames("backup", "--store", f"sqlite:///{path}", copy)
    session, before = api.new(P), copy.read_bytes()
    copy.replace(path)
    for answer in api.act(session, "A h"), api.get("/readyz"), api.get("/readyz"):
        refused(answer, "store_unavailable")
    assert "games.db was deleted or replaced" in api.whole_log()
    assert path.read_bytes() == before
