import asyncio
import importlib
import json
import math
import pickle
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from socket import SHUT_RDWR

import psutil
import pytest

from flipgames.errors.refusal import Refusal
from flipgames.service.metrics import Metrics
from flipgames.service.workers.child import Returned
from flipgames.service.workers.pool import WorkerPool
from flipgames.service.workers.worker import Worker
from tests.support.api import eventually, refused
from tests.support.processes import is_running, workers_of
from tests.support.samples import ENDLESS, WORST, P, save_of
from tests.support.wire import head, post, wire

# With this budget a search of the worst room outlasts any test.
ENDLESS_SEARCH = ("--search-budget", 50_000_000)


def test_moves_and_loads_go_on_during_the_worst_search_and_the_queue_is_bounded(serve):
    api = serve("--search-workers", 1, "--search-queue", 1)
    hard, other = api.new(P, levels=[WORST]), api.new(P, levels=[ENDLESS])
    with ThreadPoolExecutor() as pool:
        hint = pool.submit(api.get, f"{hard}/hint")
        (worker,) = eventually(lambda: workers_of(api.process))
        worker.suspend()  # So that the search outlasts the moves on any machine.
        try:
            assert api.metric("flipgames_search_queue") == 1
            refused(api.get(f"{hard_rooms(api, 1)[0]}/hint"), "server_busy")
            assert all(api.act(other, "A h").is_success for _ in range(20))
            assert api.new(P, save=save_of("gap-flip", [ENDLESS], ["A h"] * 2000))
        finally:
            worker.resume()
        assert hint.result().json()["status"] == "unknown"
    assert api.metric("flipgames_search_queue") == 0


def hard_rooms(api, number):
    return [api.new(P, levels=[{**WORST, "name": str(n)}]) for n in range(number)]


def ask(stack, api, request):
    """Send a request, whose connection is dropped when `stack` closes."""
    line = stack.enter_context(wire(api))
    line.send(request)
    return line


def test_a_small_search_passes_a_full_queue_of_endless_ones(serve):
    api = serve(*ENDLESS_SEARCH, "--search-workers", 1, "--search-queue", 4)
    *queued, one_too_many = hard_rooms(api, 5)
    with ExitStack() as stack:
        for session in queued:
            ask(stack, api, head("GET", f"{session}/hint"))
        eventually(lambda: api.metric("flipgames_search_queue") == 4)
        assert api.get(f"{api.new(P)}/hint").json()["distance"] == 1
        assert api.new(P, generate={"seed": 1, "difficulty": "easy"})
        refused(api.get(f"{one_too_many}/hint"), "server_busy")
        assert api.metric("flipgames_search_queue") == 4


def test_small_searches_pass_however_many_large_ones_are_being_refused(serve):
    api = serve(*ENDLESS_SEARCH, "--search-workers", 1, "--search-queue", 4)
    with ExitStack() as stack:
        for session in hard_rooms(api, 24):
            ask(stack, api, head("GET", f"{session}/hint"))
        eventually(lambda: api.metric("flipgames_search_queue") > 12)
        hint = ask(stack, api, head("GET", f"{api.new(P)}/hint"))
        entry = ask(stack, api, post(f"{P}/contests/today/entries", {}))
        assert hint.answer().json()["distance"] == 1
        assert entry.answer().json()["version"] == 0


@pytest.mark.anyio
async def test_a_full_queue_refuses_a_bulky_job_at_once_and_a_weightless_one_never():
    pool = WorkerPool(1, 1, Metrics().searches)
    endless = asyncio.create_task(pool.run(time.sleep, 600))
    await asyncio.sleep(0)
    try:
        with pytest.raises(Refusal, match="Too much work"):
            await pool.run(len, bytes(100_000))
        assert await pool.run(len, bytes(100_000), weight=0) == 100_000
    finally:
        endless.cancel()
        await pool.close()


def test_equal_requests_share_one_search(serve):
    api = serve("--search-workers", 1, "--search-queue", 1, "--search-budget", 1000)
    api.get(f"{api.new(P)}/hint")
    (worker,) = workers_of(api.process)
    with ExitStack() as stack:
        worker.suspend()
        sessions = [api.new(P, levels=[WORST]) for _ in range(4)]
        lines = [ask(stack, api, head("GET", f"{session}/hint")) for session in sessions * 2]
        eventually(lambda: api.metric("flipgames_search_queue") == 1)
        lines.pop(0).socket.shutdown(SHUT_RDWR)  # The first caller leaves, and the rest still wait.
        assert api.get("/healthz").is_success
        worker.resume()
        assert [line.answer().json()["status"] for line in lines] == ["unknown"] * 7


def is_idle(process):
    before = process.cpu_times()
    time.sleep(0.2)
    return process.cpu_times() == before


def test_work_goes_when_its_last_caller_does_and_its_process_stays(serve):
    api = serve(*ENDLESS_SEARCH, "--search-workers", 1)
    requests = [head("GET", f"{session}/hint") for session in hard_rooms(api, 3)]
    requests.append(post(f"{P}/levels/check", {"levels": [WORST]}))
    requests.append(
        post(f"{P}/sessions", {"generate": {"seed": 1, "difficulty": "expert", "count": 10}})
    )
    with ExitStack() as stack:
        # The worker that only gives trials must start second, to be told from this one.
        ask(stack, api, requests[0])
        (searcher,) = eventually(lambda: workers_of(api.process))
        for request in requests[1:]:
            ask(stack, api, request)
        eventually(lambda: api.metric("flipgames_search_queue") == 5)
        workers = eventually(lambda: len(found := workers_of(api.process)) == 2 and found)
        with suppress(psutil.AccessDenied):
            searcher.nice(0)  # At its own low priority, it gets little time on a busy machine.
        eventually(lambda: searcher.cpu_times().user > 1.5)
    eventually(lambda: api.metric("flipgames_search_queue") == 0)
    eventually(lambda: all(map(is_idle, workers)))
    assert api.get(f"{api.new(P)}/hint").json()["distance"] == 1
    assert (workers_of(api.process), api.log.read_text()) == (workers, "")


def test_an_abandoned_load_or_replay_leaves_the_queue_and_changes_nothing(serve):
    api = serve("--search-workers", 1, "--search-queue", 8)
    session = api.new(P)
    long = [save_of("gap-flip", [ENDLESS], ["A h"] * (2000 + n)) for n in range(3)]
    with ExitStack() as stack:
        ask(stack, api, post(f"{P}/replay", {"actions": ["A h"] * 2000}))
        ask(stack, api, post(f"{P}/sessions", {"save": long[0]}))
        for worker in eventually(lambda: len(found := workers_of(api.process)) == 2 and found):
            worker.suspend()  # They take far longer to start than this takes to see them.
        ask(stack, api, post(f"{session}/load", {"save": long[1]}))
        eventually(lambda: api.metric("flipgames_replay_queue") == 3)
    eventually(lambda: api.metric("flipgames_replay_queue") == 0)
    for worker in workers_of(api.process):
        worker.resume()
    assert api.get(api.new(P, save=long[2])).json()["state"]["moves"] == 2002
    assert (api.get(session).json()["version"], api.metric("flipgames_sessions")) == (0, 2)


def test_a_killed_worker_costs_nothing_but_time(serve):
    api = serve("--search-workers", 1)
    with ThreadPoolExecutor() as pool:
        hint = pool.submit(api.get, f"{api.new(P, levels=[WORST])}/hint")
        eventually(lambda: workers_of(api.process))[0].kill()
        assert hint.result().json()["status"] == "unknown"
    (idle,) = workers_of(api.process)
    idle.kill()
    assert api.get(f"{api.new(P)}/hint").json()["distance"] == 1


def test_no_process_outlives_a_server_that_is_killed(serve, tmp_path):
    api = serve("--store", f"sqlite:///{tmp_path / 'games.db'}", "--workers", 2)
    api.get(f"{api.new(P)}/hint")
    children = psutil.Process(api.process.pid).children(recursive=True)
    assert len(children) >= 3
    api.process.kill()
    eventually(lambda: not any(map(is_running, children)))


def test_a_large_body_is_read_in_a_worker_as_a_small_one_is_on_the_loop(serve):
    api, flips = serve(), [{"type": "flip", "token": "a", "axis": "horizontal"}] * 1001
    session = api.new(P, levels=[ENDLESS])

    def post(path, body, padding, key="key"):
        headers = {"Content-Type": "application/json", "Idempotency-Key": key}
        return api.post(path, content=json.dumps(body) + " " * padding, headers=headers)

    first = post(f"{session}/actions", {"action": "A h"}, 0)
    assert not workers_of(api.process)
    assert post(f"{session}/actions", {"action": "A h"}, 300_000).content == first.content
    assert workers_of(api.process)
    for path, body in [
        (
            f"{P}/replay",
            {"levels": [ENDLESS], "actions": flips, "frames": True, "first_frame": 999},
        ),
        (f"{P}/replay", {"save": save_of("gap-flip", [ENDLESS], ["A h"] * 1001)}),
        (f"{P}/replay", {"actions": [*flips, 5]}),
        (f"{session}/load", {"save": save_of("gap-flip", [ENDLESS], ["A h"] * 1001 + ["B h"])}),
    ]:
        assert post(path, body, 300_000, "other").content == post(path, body, 0, "other").content


def test_stopping_jobs_that_have_already_ended_never_blocks():
    worker = Worker()

    async def stop_again_and_again():
        for _ in range(2):
            assert (await worker.run(pickle.dumps(int), math.inf)).value == 0
            for _ in range(100_000):
                worker.stop()
        await worker.close()

    with ThreadPoolExecutor() as pool:
        try:
            pool.submit(asyncio.run, stop_again_and_again()).result(60)
        finally:
            worker.kill()


def threads_outside_python():
    importlib.import_module("numpy")
    return psutil.Process().num_threads() - threading.active_count()


@pytest.mark.anyio
async def test_numpy_starts_no_threads_in_a_worker(monkeypatch):
    monkeypatch.delenv("OPENBLAS_NUM_THREADS", raising=False)
    worker = Worker()
    try:
        assert await worker.run(pickle.dumps(threads_outside_python), math.inf) == Returned(0)
    finally:
        await worker.close()


@pytest.mark.anyio
async def test_a_small_job_is_not_overtaken_by_those_that_come_after_it():
    pool = WorkerPool(1, 32, Metrics().searches)
    endless = asyncio.create_task(pool.run(time.sleep, 600))
    try:
        times = await asyncio.gather(*(pool.run(when_run, number) for number in range(6)))
    finally:
        endless.cancel()
        await pool.close()
    assert times == sorted(times)


def when_run(number):
    return time.time_ns()
