"""One suite over all three stores, and then what the two shared ones add."""

import asyncio
import random
from functools import partial
from itertools import product
from unittest.mock import AsyncMock

import pytest

from flipgames.errors.refusal import Refusal
from flipgames.service import turns
from flipgames.stores import receipts
from flipgames.stores.base import StoredSession
from flipgames.stores.journal import store as journal_store
from tests.support.api import eventually, refused
from tests.support.clock import TTL
from tests.support.samples import ENDLESS, GAP, MIRROR, WORST, G, P, after, campaign, open_run
from tests.support.streams import events, news
from tools.transcripts.gap_oracle import GapOracle

pytestmark = pytest.mark.anyio


async def code_of(request):
    with pytest.raises(Refusal) as caught:
        await request
    return caught.value.code


async def test_a_session_is_made_read_changed_and_deleted(backend, any_store):
    player = await backend(any_store)
    session = await player.new()
    assert await player.store.create(session, StoredSession(open_run(GAP, MIRROR))) == "exists"
    assert (await player.act(session, "A h"))["session"]["version"] == 1
    assert (await player.act(session, "B h"))["session"]["version"] == 1
    assert (await player.history(session), await player.store.count()) == (["A h"], 1)
    await player.store.check_writable()
    assert await player.store.delete(session)
    assert not await player.store.delete(session)
    assert await code_of(player.act(session, "A h")) == "session_not_found"


async def test_racing_changes_are_all_applied(backend, any_store):
    player = await backend(any_store)
    session = await player.new()
    results = await asyncio.gather(*(player.act(session, "A h") for _ in range(50)))
    assert sorted(result["session"]["version"] for result in results) == list(range(1, 51))


async def test_the_last_256_keys_are_remembered_no_ops_too(backend, any_store):
    player = await backend(any_store)
    session = await player.new(key="origin")
    first = await player.act(session, "A h", key="first")
    no_ops = [await player.act(session, "B h", key=f"no-op {n}") for n in range(255)]
    assert await code_of(player.act(session, "A h", key="error", version=9)) == "version_conflict"
    await player.act(session, "A v")
    assert await player.act(session, "A h", key="first", version=0) == first
    assert await player.act(session, "B h", key="no-op 0") == no_ops[0]
    await player.act(session, "B h", key="one more")
    assert (await player.act(session, "A h", key="first"))["session"]["version"] == 3
    assert await player.new(key="origin") == session


def test_an_idle_session_expires_and_any_use_renews_it(serve, any_store, clock):
    api = serve("--store", any_store, "--session-ttl", TTL)
    idle, read, played, tried = (api.new(P, levels=[ENDLESS]) for _ in range(4))
    for _ in range(3):
        clock.advance(0.6 * TTL)
        for answer in api.get(read), api.act(tried, "B h"), api.act(played, "A h"):
            assert answer.is_success
    refused(api.get(idle), "session_not_found")
    eventually(lambda: api.metric("flipgames_sessions") == 3)


@pytest.mark.parametrize("any_store", ["memory", "sqlite"], indirect=True)
async def test_a_full_store_refuses_and_drops_nobody(backend, any_store):
    player = await backend(any_store, max_sessions=2)
    first, second = await player.new(), await player.new()
    assert await code_of(player.new()) == "server_full"
    assert (await player.act(first, "A h"))["changed"]
    await player.sessions.delete(second)
    assert await player.new()


@pytest.mark.parametrize("cache_budget", [1, 128])
async def test_servers_that_take_turns_at_random_never_show_a_stale_state(
    backend, shared_store, cache_budget
):
    players = [await backend(shared_store, cache_budget=cache_budget) for _ in range(3)]
    rng, levels = random.Random(2), campaign("gap-flip")[:4]
    session, oracle, version = await players[0].new(*levels), GapOracle(levels), 0
    for number in range(400):
        player, roll = rng.choice(players), rng.random()
        if roll < 0.03:
            levels = campaign("gap-flip")[rng.randrange(3) :][:4]
            oracle = GapOracle(levels)
            result = await player.do(session, partial(turns.load, open_run(GAP, *levels)))
        elif roll < 0.08:
            oracle.restart()
            result = await player.do(session, turns.restart)
        else:
            action = rng.choice(["A h", "A v", "B h", "B v", "undo", "next-room"])
            key = rng.choice([None, str(number)])
            result = await player.act(session, action, key=key, version=version)
            assert result["outcome"] == oracle.play(action)
            if key:
                assert await rng.choice(players).act(session, action, key=key) == result
        version += result["changed"]
        assert (result["session"]["version"], result["session"]["state"]) == (
            version,
            oracle.state(),
        )
        if roll > 0.9:
            assert await rng.choice(players).history(session) == oracle.standing
        if roll > 0.95:  # Enough to push the session out of a small cache.
            for n in range(3):
                await player.new(*[{**WORST, "name": f"{number} {n}"}] * 100)
            assert player.store._cache._usage.total <= cache_budget * 1024 * 1024


async def test_an_id_that_is_used_again_is_not_mistaken_for_its_past(backend, shared_store):
    one, two = await backend(shared_store), await backend(shared_store)
    session = await one.new(key="same")
    await one.act(session, "A h")
    await two.sessions.delete(session)
    assert await two.new(key="same") == session
    await two.act(session, "A v")
    await one.act(session, "A h")
    assert await one.history(session) == await two.history(session) == ["A v", "A h"]


async def test_a_move_appends_and_a_journal_stays_in_proportion_to_its_run(backend, shared_store):
    player = await backend(shared_store)
    session = await player.new()

    async def size():
        return len((await player.store.fetch(session, None)).tail.journal)

    for _ in range(5):
        await player.batch(session, ["A h"] * 1000)
    before = await size()
    await player.act(session, "undo")
    assert await size() - before == len("undo\n@12345678\n")
    for _ in range(200):
        await player.batch(session, ["A h", "undo"] * 500)
    assert await size() < 320_000  # All those actions come to 900,000 bytes.
    cold = await backend(shared_store)
    record = await cold.sessions.read(session)
    assert (record.version, record.run) == (
        206,
        after(GAP, open_run(GAP, ENDLESS), *["A h"] * 4999),
    )


async def test_after_a_restart_every_player_is_answered(backend, shared_store):
    before = await backend(shared_store)
    sessions = [await before.new({**ENDLESS, "name": str(n)}) for n in range(100)]
    for session, _ in product(sessions, range(3)):
        await before.batch(session, ["A h"] * 700)
    restarted = await backend(shared_store)
    results = await asyncio.gather(*(restarted.act(session, "A h") for session in sessions))
    assert {result["session"]["state"]["moves"] for result in results} == {2101}


@pytest.mark.parametrize("batches", [3, 30], ids=["in slices", "in a worker"])
async def test_a_session_is_rebuilt_once_however_many_ask(
    backend, shared_store, monkeypatch, batches
):
    before = await backend(shared_store)
    session = await before.new()
    for _ in range(batches):
        await before.batch(session, ["A h"] * 700)
    restarted = await backend(shared_store)
    rebuilds = restarted.store._replayer
    monkeypatch.setattr(rebuilds, "play_journal", AsyncMock(wraps=rebuilds.play_journal))
    histories = await asyncio.gather(*(restarted.history(session) for _ in range(60)))
    assert (set(map(len, histories)), rebuilds.play_journal.await_count) == ({700 * batches}, 1)


async def test_servers_agree_on_the_window_of_keys_however_far_each_is_behind(
    backend, shared_store
):
    players = [await backend(shared_store) for _ in range(3)]
    session, rng, window, version = await players[0].new(), random.Random(5), {}, 0
    for _ in range(1500):
        # The last player is seldom asked, so it falls more than a window behind.
        player = rng.choices(players, [300, 100, 1])[0]
        key = rng.choice([None, str(rng.randrange(400)), str(rng.randrange(400))])
        result = await player.act(session, "A h", key=key)
        if key in window:
            assert result == window[key]
            continue
        version += 1
        assert result["session"]["version"] == version
        if key:
            window = dict([*window.items(), (key, result)][-256:])
    for player in [*players, await backend(shared_store)]:
        assert {key: await player.act(session, "A h", key=key) for key in window} == window


@pytest.mark.parametrize("seed", range(3))
async def test_each_of_the_last_256_keys_gets_its_first_answer_whatever_came_after(
    backend, any_store, seed, monkeypatch
):
    monkeypatch.setattr(journal_store, "_JOURNAL_BYTES", 500)  # So it is often shortened.
    monkeypatch.setattr(journal_store, "_JOURNAL_BYTES_PER_ACTION", 4)
    players = [await backend(any_store, sqlite_sync="normal")]
    players += [] if any_store == "memory" else [await backend(any_store, sqlite_sync="normal")]
    rng, rooms = random.Random(seed), campaign("gap-flip")
    session, window = await players[0].new(*rooms[-2:]), {}
    flips = ["A h", "A v", "B h", "B v", "C h", "next-room", "jump"]

    def random_play():
        roll, actions = rng.random(), rng.choice([flips, flips, ["undo"], [*flips, "undo"]])
        if roll < 0.03:
            saved = after(GAP, open_run(GAP, rng.choice(rooms[-2:])), *rng.choices(flips, k=9))
            return partial(turns.load, saved)
        if roll < 0.06:
            return turns.restart
        if roll < 0.2:
            return partial(turns.batch, rng.choices(actions, k=rng.choice([0, 3, 150])))
        return partial(turns.act, rng.choice(actions))

    for number in range(600):
        play, key = random_play(), str(number) if rng.random() < (0.9, 0.5, 0.1)[seed] else None
        answer = await rng.choice(players).do(session, play, key)
        if key:
            window = dict([*window.items(), (key, (play, answer))][-256:])
        if window and number % 5 == 0:
            key = rng.choice([*window])
            assert await rng.choice(players).do(session, window[key][0], key) == window[key][1]
    last = players[0] if any_store == "memory" else await backend(any_store)
    version = (await last.sessions.read(session)).version
    for key, (play, answer) in window.items():
        assert await last.do(session, play, key) == answer
    assert (await last.sessions.read(session)).version == version


async def test_a_retry_whose_run_was_too_long_to_keep_is_not_played_twice(
    backend, any_store, monkeypatch
):
    monkeypatch.setattr(receipts, "MAX_CUT_BYTES", 1000)
    player = await backend(any_store)
    session = await player.new()
    await player.batch(session, ["A h"] * 500)
    await player.act(session, "A h", key="lost")
    await player.do(session, turns.restart)
    kept = await player.act(session, "A h", key="kept")
    await player.act(session, "undo")
    other = player if any_store == "memory" else await backend(any_store)
    assert await code_of(other.act(session, "A h", key="lost")) == "version_conflict"
    assert await other.act(session, "A h", key="kept") == kept
    assert await other.history(session) == []


async def test_a_row_of_undos_leaves_few_cuts(backend):
    player = await backend("memory")
    session = await player.new()
    await player.batch(session, ["A h"] * 1000)
    first = await player.act(session, "A h", key="first")
    for _ in range(1001):
        await player.act(session, "undo")
    assert len((await player.sessions.read(session)).receipts.cuts) < 12
    assert await player.act(session, "A h", key="first") == first


def test_a_server_with_shorter_lifetimes_shortens_nobody_elses(serve, shared_store, clock):
    api = serve("--store", shared_store, "--session-ttl", TTL, "--scorecard-ttl", 2 * TTL)
    hasty = serve(
        "--store", shared_store, "--session-ttl", 2, "--scorecard-ttl", 2, "--game", GAP.id
    )
    card = api.post(f"{P}/scorecards", json={"levels": [MIRROR]}).json()
    played, deleted = f"{P}/sessions/{card['sessions'][0]}", api.new(P, ranked={})
    read, unserved = api.new(P), api.new(G)
    assert hasty.act(played, "A h").is_success and hasty.get(read).is_success
    assert hasty.delete(deleted).is_success
    refused(hasty.get(unserved.replace(G, P)), "session_not_found")
    clock.advance(0.9 * TTL)
    for path in played, read, unserved, f"{deleted}/record", f"{P}/scorecards/{card['id']}":
        assert api.get(path).is_success


@pytest.mark.parametrize("reason", ["expired", "deleted"])
def test_a_stream_says_why_another_server_found_its_session_gone(
    serve, shared_store, clock, reason
):
    api, other = (serve("--store", shared_store, "--session-ttl", TTL) for _ in range(2))
    session = api.new(P)
    with events(api, session) as frames:
        next(frames)
        # Only the store's clock moves, so the server cannot tell from its own.
        other.delete(session) if reason == "deleted" else clock.age_the_store(2 * TTL)
        assert news(frames) == {"type": "end", "reason": reason}
