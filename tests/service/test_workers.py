from concurrent.futures import ThreadPoolExecutor

import psutil

from tests.support.api import eventually, refused
from tests.support.processes import is_running, workers_of
from tests.support.samples import ENDLESS, WORST, P, save_of


def test_moves_and_loads_go_on_during_the_worst_search_and_the_queue_is_bounded(serve):
    api = serve("--search-workers", 1, "--search-queue", 1)
    hard, other = api.new(P, levels=[WORST]), api.new(P, levels=[ENDLESS])
    with ThreadPoolExecutor() as pool:
        hint = pool.submit(api.get, f"{hard}/hint")
        (worker,) = eventually(lambda: workers_of(api.process))
        worker.suspend()  # So that the search outlasts the moves on any machine.
        try:
            assert api.metric("flipgames_search_queue") == 1
            refused(api.get(f"{other}/hint"), "server_busy")
            assert all(api.act(other, "A h").is_success for _ in range(20))
            assert api.new(P, save=save_of("gap-flip", [ENDLESS], ["A h"] * 2000))
        finally:
            worker.resume()
        assert hint.result().json()["status"] == "unknown"
    assert api.metric("flipgames_search_queue") == 0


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
