"""The budget is an upper bound on real memory, whatever fills it."""

import asyncio
import gc
import json
import math
import tracemalloc
from contextlib import suppress
from functools import partial
from uuid import uuid4

import pytest

from flipgames.contract.api_models import api_models
from flipgames.engine.levels import make_pack
from flipgames.errors.refusal import Refusal
from flipgames.games import GAMES
from flipgames.service import turns
from flipgames.service.backend import Backend
from flipgames.service.policy import Caller
from flipgames.service.scorecards import ScorecardPlan
from flipgames.service.sessions import ranked
from flipgames.service.settings import Settings
from flipgames.stores.base import StoredSession
from flipgames.stores.memory.store import MemoryStore
from flipgames.stores.receipts import Key
from tests.support.samples import ENDLESS, GAP, GRAVITY, MIRROR, WORST, campaign, open_run

pytestmark = pytest.mark.anyio

BUDGET = 1024 * 1024
TALL = {
    "start": [f"{x}." for x in "ABCDEFGH"] + [".."] * 8,
    "goal": [".."] * 8 + [f".{x}" for x in "ABCDEFGH"],
}


def packs_of(game, level):
    async def fill(player, number):
        levels = [{**level, "name": f"{number} {n} " + "\U0001f9e9" * 70} for n in range(50)]
        await player.store.create(str(number), StoredSession(open_run(game, *levels)))

    return fill


async def idle(player, number):
    await player.new()


async def small_packs(player, number):
    await player.new({**MIRROR, "name": str(number)}, key=str(number))


async def long_runs(player, number):
    session = await player.new()
    for _ in range(40):
        await player.batch(session, ["a H"] * 1000)


async def forks(player, number):
    if number == 0:
        await player.store.create("0", StoredSession(open_run(GAP, WORST)))
    await player.store.create(str(number + 1), await player.store.read(str(number // 2)))
    await player.batch(str(number + 1), ["undo", "E v", "H v"] + ["A h", "D h"] * 40)


async def shared_scorecards(player, number):
    async def plan():
        levels = [GAP.example_level.model_copy(update={"par": 1000 + n}) for n in range(20)]
        return ScorecardPlan(str(number), levels, 500, None, Caller(Settings()))

    answer = (await player.scorecards.create(plan, None)).answer
    for index, session in enumerate(json.loads(answer)["sessions"]):
        await player.batch(session, ["A v"] * 300 + ["A h"])
        await player.links.share(session)
        if index % 4:
            await player.sessions.delete(session)


async def contests(player, number):
    request = api_models(GAP).contest_request(levels=[MIRROR] * 3, name=str(number))
    contest = await player.contests.find((await player.contests.create(request, None, False)).id)
    for index in range(30):
        name = f"{index:02}" + "\U0001f9e9" * 78
        session = (await player.entries.enter(contest, name, None, None)).id
        await player.batch(session, ["A h", "next-room"] * (index % 3))
        if index % 4:
            await player.sessions.delete(session)


async def kept_records(player, number):
    await player.store.create(session := uuid4().hex, ranked(GAP, [GAP.example_level] * 10, 500))
    await player.sessions.delete(session)


async def keyed_batches(player, number):
    session = await player.new()
    for n in range(20):
        await player.batch(session, ["B h"] * 1000, key=f"{n:255}")


async def keyed_moves(player, number):
    session = await player.new()
    for n in range(300):
        await player.act(session, "A h", key=str(n))


async def keyed_undos(player, number):
    session = await player.new()
    for n in range(100):
        await player.batch(session, ["A h", "undo", "undo", "A h", "A h"], key=str(n))
    await player.do(session, partial(turns.load, open_run(GAP, WORST)), key="load")


FILLERS = {
    "keyed undos": keyed_undos,
    "idle": idle,
    "small packs": small_packs,
    "large rooms": packs_of(GAP, WORST),
    "tall rooms": packs_of(GAP, TALL),
    "long corridors": packs_of(GRAVITY, {"obstacles": [" Floor"] * 200}),
    "long runs": long_runs,
    "forks": forks,
    "keyed batches": keyed_batches,
    "scorecards": shared_scorecards,
    "contests": contests,
    "kept records": kept_records,
    "keyed moves": keyed_moves,
}


def traced():
    gc.collect()
    return tracemalloc.get_traced_memory()[0]


@pytest.mark.parametrize("fill", FILLERS.values(), ids=FILLERS)
async def test_it_keeps_within_its_budget_and_gives_everything_back(backend, fill):
    player = await backend("memory", memory_budget=1)
    player.read_answer = len  # No answer is looked at, and parsing is slow while it is traced.
    if fill is contests:  # The first loads the game's own levels and starts a search worker.
        await player.contests.create(api_models(GAP).contest_request(levels=[MIRROR]), None, False)
    tracemalloc.start()
    try:
        before = traced()
        with pytest.raises(Refusal, match="full"):
            for number in range(10_000):
                await fill(player, number)
        used = traced() - before
        for session in [one for shard in player.store._sessions._shards for one in shard]:
            assert await player.store.delete(session)
        player.store._cards._clock = lambda: math.inf
        while await player.store.sweep():
            pass
        left = traced() - before
    finally:
        tracemalloc.stop()
    assert BUDGET / 10 < used <= BUDGET
    assert player.store._usage.total == 0
    assert left < BUDGET / 8  # A dict keeps its table after its items have gone.


@pytest.mark.parametrize("game", GAMES, ids=lambda game: game.id)
async def test_played_sessions_give_the_garbage_collector_nothing_to_look_at(game):
    backend = Backend(Settings(), [game])
    sessions = backend.sessions[game.id]

    async def objects_after(count):
        for number in range(count):
            session = uuid4().hex
            level = game.example_level.model_copy(update={"name": session})
            start = game.start(make_pack(game, [level]))
            await backend.store.create(
                session, ranked(game, [level], 500) if number % 2 else StoredSession(start)
            )
            play = partial(turns.batch, game.actions * 2)
            await sessions.change(session, play, key=Key.of(session, bytes(8)))
        await asyncio.sleep(0.01)
        gc.collect()
        return len(gc.get_objects())

    few = await objects_after(10)
    assert await objects_after(1000) - few < 100


async def test_when_it_is_full_a_refused_move_changes_nothing_and_undo_still_works(backend):
    player = await backend("memory", memory_budget=1)
    session = await player.new()
    for size in 1000, 1:
        with suppress(Refusal):
            while True:
                version = (await player.batch(session, ["A h"] * size))["session"]["version"]
    with pytest.raises(Refusal, match="full"):
        await player.store.check_writable()
    assert (await player.act(session, "undo"))["session"]["version"] == version + 1


async def test_expired_sessions_make_room_and_are_swept_a_few_at_a_time():
    now = 0
    store = MemoryStore(
        ttl=10, scorecard_ttl=10, max_sessions=120, budget=BUDGET, clock=lambda: now
    )
    for number in range(120):
        await store.create(
            str(number), StoredSession(open_run(GAP, {**ENDLESS, "name": str(number)}))
        )
    now = 9
    assert await store.read("0")
    assert not await store.sweep()
    now = 10
    assert await store.create("new", StoredSession(open_run(GAP, MIRROR))) == "made"
    assert [await store.sweep() for _ in range(3)] == [True, True, False]
    assert (await store.count(), await store.read("1")) == (2, None)
    now = 20
    await store.sweep()
    assert (await store.count(), store._usage.total) == (0, 0)


async def test_forks_are_charged_for_their_shared_history_once(backend):
    player = await backend("memory", memory_budget=4)
    original = await player.new()
    for _ in range(99):
        await player.batch(original, ["A h"] * 1000)
    run = (await player.sessions.read(original)).run
    for number in range(1000):
        await player.store.create(str(number), StoredSession(run))
        await player.batch(str(number), ["undo"] * (number % 100) + ["A v"] * (number % 90))
    await player.sessions.delete(original)
    for number in range(999):
        await player.store.delete(str(number))
    assert player.store._usage.total > 8 * len(run.history)  # The last fork still holds it.
    await player.store.delete("999")
    assert player.store._usage.total == 0


@pytest.mark.parametrize(
    "level", [*campaign("gap-flip")[::9], WORST], ids=["first", "last", "largest"]
)
async def test_a_session_takes_under_2500_bytes_after_16_keyed_moves(backend, level):
    player, kept = await backend("memory"), open_run(GAP, level)

    async def play():
        session = await player.new(level, key=str(uuid4()))
        for number in range(16):
            token = kept.room.letters[number % len(kept.room.letters)]
            await player.act(session, f"{token} {'hvv'[number % 3]}", key=str(uuid4()))

    await play()  # This fills the process's own caches, which belong to no session.
    tracemalloc.start()
    try:
        before = traced()
        for _ in range(50):
            await play()
        used = traced() - before
    finally:
        tracemalloc.stop()
    assert used / 50 < 2500


@pytest.mark.parametrize("game", GAMES, ids=lambda game: game.id)
async def test_scorecards_are_charged_within_a_quarter_of_what_they_take(game):
    backend = Backend(Settings(), [game])
    levels = [game.example_level.model_copy(update={"name": str(n)}) for n in range(100)]

    async def plan():
        return ScorecardPlan("standard", levels, 500, None, Caller(Settings()))

    await backend.scorecards[game.id].create(plan, None)  # Later cards share its levels.
    tracemalloc.start()
    try:
        used, charged = -traced(), -backend.store._usage.total
        for _ in range(50):
            await backend.scorecards[game.id].create(plan, None)
        used, charged = used + traced(), charged + backend.store._usage.total
    finally:
        tracemalloc.stop()
    assert used <= charged <= 1.25 * used


async def test_games_in_progress_go_on_after_creation_is_refused(backend):
    player = await backend("memory", memory_budget=2)
    sessions = []
    with pytest.raises(Refusal, match="full"):
        while True:
            sessions.append(await player.new())
    for session in sessions[:20]:
        for number in range(20):
            await player.act(session, "A h", key=str(number))
    await player.store.check_writable()
