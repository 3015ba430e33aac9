from contextlib import ExitStack

import pytest

from tests.support.api import eventually, refused
from tests.support.processes import workers_of
from tests.support.samples import ENDLESS, P
from tests.support.streams import socket


@pytest.mark.parametrize("shared_store", ["sqlite"], indirect=True)
def test_metrics_add_up_over_workers_and_forget_a_dead_ones_streams(serve, shared_store):
    api = serve("--store", shared_store, "--workers", 2, "--access-log")
    api.headers["Connection"] = "close"
    session = api.new(P, levels=[ENDLESS])
    workers = workers_of(api.process)
    with ExitStack() as stack:
        for resting in workers:  # So that the other one must answer.
            resting.suspend()
            try:
                next(stack.enter_context(socket(api, session)))
                api.act(session, "A h")
                api.post(f"{session}/batch", json={"actions": ["A h", "A h", "B h"]})
            finally:
                resting.resume()
        assert api.metric('flipgames_outcomes_total{game="gap-flip",outcome="flipped"}') == 6
        assert api.metric('flipgames_outcomes_total{game="gap-flip",outcome="unknown_token"}') == 2
        requests = 'flipgames_request_duration_seconds_count{operation="gap_flip_act",status="200"}'
        assert api.metric(requests) == 2
        assert (api.metric("flipgames_sessions"), api.metric("flipgames_streams")) == (1, 2)
        workers[0].kill()
        eventually(lambda: api.metric("flipgames_streams") == 1)


def test_the_front_end_can_be_turned_off(serve, api):
    assert api.get("/", follow_redirects=True).url.path == "/play/"
    assert api.get("/play", follow_redirects=True).url.path == "/play/"
    headless = serve("--no-play")
    refused(headless.get("/play/"), "not_found")
    assert headless.get("/", follow_redirects=True).url.path == "/docs"
