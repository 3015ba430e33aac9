import asyncio
import shutil
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import psutil
import pytest

from flipgames.stores.sqlite import file
from flipgames.stores.sqlite.connections import Role, connections_to
from flipgames.stores.sqlite.file import connect
from flipgames.stores.sqlite.thread import ConnectionThread
from tests.stores.test_formats import stored
from tests.support.api import eventually, refused
from tests.support.clock import TTL
from tests.support.processes import flipgames
from tests.support.samples import ENDLESS, FIXTURES, MIRROR, P, save_of

WEEK = 7 * 24 * 60 * 60


@pytest.fixture
def path(tmp_path):
    return tmp_path / "my games #1.db"


def prepare(path):
    file.prepare(path, TTL, TTL)


def sql(path, statement):
    path.touch()
    with closing(connect(path)) as db:
        return db.execute(statement).fetchall()


def foreign(path):
    sql(path, "CREATE TABLE sessions (recipe)")


def newer(path):
    prepare(path)
    sql(path, "PRAGMA user_version = 99")


def text(path):
    path.write_text("These are my notes, not a database.\n" * 50)


def damaged(path):
    prepare(path)
    data = path.read_bytes()
    path.write_bytes(data[:8192] + b"\xff" * 8192 + data[16384:])


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (foreign, "another program's"),
        (newer, "newer release"),
        (text, "not an SQLite database"),
        (damaged, "damaged"),
    ],
)
def test_a_file_that_is_not_ours_to_use_is_named_and_left_untouched(path, spoil, cause):
    spoil(path)
    before = path.read_bytes()
    done = flipgames("serve", "--port", 0, "--store", f"sqlite:///{path}")
    assert done.returncode == 2
    assert done.stderr.startswith(f"flipgames: {path} ")
    assert cause in done.stderr
    assert path.read_bytes() == before


def test_a_missing_folder_is_named(tmp_path):
    done = flipgames("serve", "--port", 0, "--store", "sqlite:///no/such.db", cwd=tmp_path)
    assert done.stderr == "flipgames: no/such.db cannot be opened: No such file or directory.\n"


def test_servers_may_start_together_on_a_new_private_wal_file(path):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(prepare, [path] * 4))
    assert sql(path, "PRAGMA journal_mode") == [("wal",)]
    assert sql(path, "SELECT count(*) FROM store") == [(1,)]
    assert path.stat().st_mode & 0o077 == 0


@pytest.mark.anyio
@pytest.mark.parametrize(("setting", "level"), [({}, 2), ({"sqlite_sync": "normal"}, 1)])
async def test_each_commit_is_flushed_unless_that_is_turned_off(backend, path, setting, level):
    writes = (await backend(f"sqlite:///{path}", **setting)).store._writer
    assert await writes.run(lambda db: db.execute("PRAGMA synchronous").fetchone()) == (level,)
    assert await writes.run(lambda db: db.execute("PRAGMA fullfsync").fetchone()) == (1,)


@pytest.mark.anyio
async def test_moves_that_arrive_together_share_a_commit(backend, path):
    player, commits = await backend(f"sqlite:///{path}"), []
    sessions = [await player.new() for _ in range(32)]
    await player.store._writer.run(lambda db: db.set_commit_hook(lambda: bool(commits.append(1))))
    await asyncio.gather(*(player.act(session, "A h") for session in sessions))
    assert 1 <= len(commits) <= 4


def test_a_locked_file_refuses_writes_and_holds_up_nothing_else(serve, path):
    api = serve("--store", f"sqlite:///{path}")
    session = api.new(P)
    with closing(connect(path)) as other, ThreadPoolExecutor() as pool:
        other.execute("BEGIN IMMEDIATE")
        moves = [pool.submit(api.act, session, "A h") for _ in range(4)]
        assert api.get(session).json()["version"] == 0
        assert api.get("/healthz").is_success
        assert not any(move.done() for move in moves)
        for move in moves:
            refused(move.result(), "store_unavailable")
        refused(api.get("/readyz"), "store_unavailable")
    assert api.act(session, "A h").json()["session"]["version"] == 1


@pytest.mark.skipif(not psutil.LINUX, reason="needs a limit on file size")
def test_a_disk_with_no_room_refuses_writes_and_loses_nothing(serve, path):
    api = serve("--store", f"sqlite:///{path}")
    session = api.new(P, levels=[ENDLESS])
    psutil.Process(api.process.pid).rlimit(psutil.RLIMIT_FSIZE, (300_000, -1))
    answers = [api.act(session, "A h") for _ in range(60)]
    refused(answers[-1], "store_unavailable")
    refused(api.get("/readyz"), "store_unavailable")
    assert "\nflipgames_store_writable 0.0" in api.get("/metrics").text
    stood = sum(answer.is_success for answer in answers)
    assert api.get(session).json()["state"]["moves"] == stood > 0
    psutil.Process(api.process.pid).rlimit(psutil.RLIMIT_FSIZE, (-1, -1))
    assert api.act(session, "A h").json()["session"]["version"] == stood + 1
    assert (api.get("/readyz").status_code, api.metric("flipgames_store_writable")) == (200, 1)


def test_sessions_share_levels_and_leave_no_rows_behind(serve, path, clock):
    api = serve("--store", f"sqlite:///{path}", "--session-ttl", TTL)
    first, second = api.new(P), api.new(P)
    api.act(first, "A h", key="key")
    assert sql(path, "SELECT count(*) FROM packs") == [(1,)]
    for session in first, second:
        api.post(f"{session}/load", json={"save": save_of("gap-flip", [MIRROR], [])})
    assert sql(path, "SELECT count(*) FROM packs") == [(1,)]
    api.delete(first)
    clock.advance(2 * TTL)
    tables = ("sessions", "packs", "journal", "receipts")
    eventually(lambda: not any(sql(path, f"SELECT * FROM {table}") for table in tables))
    assert api.metric("flipgames_sessions") == 0


@pytest.mark.parametrize(
    ("store", "copy", "cause"),
    [
        ("sqlite:///games.db", "notes.db", "notes.db: It already exists"),
        ("sqlite:///games.db", "no/copy.db", "no/copy.db: No such file or directory"),
        ("sqlite:///none.db", "copy.db", "none.db: There is no such store"),
        ("sqlite:///notes.db", "copy.db", "notes.db cannot be copied: file is not a database"),
        ("sqlite:///foreign.db", "copy.db", "not a flipgames store"),
        ("redis://127.0.0.1", "copy.db", "BGSAVE"),
    ],
)
def test_a_backup_that_cannot_be_made_says_why_and_leaves_nothing(tmp_path, store, copy, cause):
    prepare(tmp_path / "games.db")
    text(tmp_path / "notes.db")
    foreign(tmp_path / "foreign.db")
    before = {one: one.read_bytes() for one in tmp_path.iterdir()}
    done = flipgames("backup", "--store", store, copy, cwd=tmp_path)
    assert (done.returncode, cause in done.stderr) == (2, True), done.stderr
    assert {one: one.read_bytes() for one in tmp_path.iterdir()} == before


@pytest.mark.skipif(not psutil.LINUX, reason="needs a limit on file size")
def test_nothing_expires_while_the_disk_is_full(serve, path):
    servers = [serve("--store", f"sqlite:///{path}", "--session-ttl", 3) for _ in range(2)]
    read, idle = servers[0].new(P), servers[0].new(P)

    def limit_files_to(size):
        for server in servers:
            psutil.Process(server.process.pid).rlimit(psutil.RLIMIT_FSIZE, (size, -1))

    limit_files_to(4096)
    time.sleep(4)
    for server in servers:
        refused(server.get("/readyz"), "store_unavailable")
        assert server.get(read).is_success and server.metric("flipgames_sessions") == 2
    limit_files_to(-1)
    eventually(lambda: servers[1].get(read).is_success and server.metric("flipgames_sessions") == 1)
    refused(servers[0].get(idle), "session_not_found")
    assert servers[0].act(read, "A h").is_success
    assert servers[0].whole_log().count("SQLite failed") == 2


def wait_for_a_tick(path):
    before = sql(path, "SELECT clock FROM store")
    eventually(lambda: sql(path, "SELECT clock FROM store") != before)


def test_only_time_in_which_the_store_is_served_counts(serve, path, clock):
    flags = "--session-ttl", 100, "--scorecard-ttl", 100
    api, copy = serve("--store", f"sqlite:///{path}", *flags), path.with_name("copy.db")
    kept = api.new(P), api.post(f"{P}/scorecards", json={"levels": [MIRROR]}).headers["location"]
    flipgames("backup", "--store", f"sqlite:///{path}", copy)
    clock.jump(WEEK)
    restored = serve("--store", f"sqlite:///{copy}", *flags)
    for server, its_path in (api, path), (restored, copy):
        for _ in range(2):
            wait_for_a_tick(its_path)
        assert [server.get(one).status_code for one in kept] == [200, 200]


def test_servers_do_not_count_the_same_time_twice(serve, path):
    began = time.monotonic()
    for _ in range(3):
        serve("--store", f"sqlite:///{path}", "--session-ttl", 5)
    eventually(lambda: sql(path, "SELECT clock FROM store")[0][0] > 3)
    assert time.monotonic() - began > 3


def test_an_old_backup_of_an_earlier_format_restores_whole(serve, path):
    shutil.copy(FIXTURES / "sqlite-v4.sqlite", path)
    counts = "SELECT sessions, scorecards FROM store"
    for table in "sessions", "scorecards":
        sql(path, f"UPDATE {table} SET expires = unixepoch() - {10 * WEEK}")
    before, api = sql(path, counts), serve("--store", f"sqlite:///{path}", "--session-ttl", 100)
    for _ in range(2):
        wait_for_a_tick(path)
    assert sql(path, counts) == before != [(0, 0)]
    assert api.get(stored("sqlite", 4)[0]["path"]).is_success


def test_the_sqlite_in_use_has_no_wal_reset_bug(serve, path):
    prepare(path)
    # The file's header names the version of SQLite that last wrote it.
    assert int.from_bytes(path.read_bytes()[96:100]) >= 3_051_003
    assert serve("--store", f"sqlite:///{path}", "--workers", 2).whole_log() == ""


@pytest.mark.anyio
async def test_a_long_journal_is_swept_in_pieces_and_is_gone_from_the_first(backend, path):
    player = await backend(f"sqlite:///{path}")
    session = await player.new()
    for _ in range(30):
        await player.batch(session, ["A h"] * 1000)
    with closing(connect(path)) as db:
        db.execute("UPDATE sessions SET expires = 0")
        rows = []
        while await player.store.sweep():
            # This is a renewal that another process still owed.
            db.execute("UPDATE sessions SET expires = 1e12 WHERE id = ?", [session])
            assert await player.store.read(session) is None
            rows.append(db.execute("SELECT count(*) FROM journal").fetchone()[0])
    assert (rows[0] > 0, await player.store.count()) == (True, 0)


@pytest.mark.anyio
async def test_each_write_waits_its_own_two_seconds_for_a_lock(path):
    prepare(path)
    writer = ConnectionThread(connections := connections_to(path), Role("writer"))
    with closing(connect(path)) as other:
        other.execute("BEGIN IMMEDIATE")
        first = writer.run(id)
        await asyncio.sleep(0.05)
        second = writer.run(id)
        await asyncio.sleep(1.5)
        third = writer.run(id)
        await asyncio.wait([first, second])
    assert first.exception().code == second.exception().code == "store_unavailable"
    assert await third
    connections.close()
