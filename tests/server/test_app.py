import json
from contextlib import ExitStack

import httpx

from flipgames.cli.local import in_process
from flipgames.games import GAMES
from flipgames.server.app import app_for
from flipgames.service.settings import Settings
from tests.support.api import eventually, refused
from tests.support.processes import workers_of
from tests.support.samples import ENDLESS, P
from tests.support.streams import socket
from tests.support.toy import Tally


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


def test_a_third_game_needs_no_edit_to_routes_or_stores(any_store, tmp_path):
    (tmp_path / "tally.json").write_text(json.dumps({"levels": [{"target": 3}]}))
    app = app_for([*GAMES, Tally()], Settings(store=any_store, levels=tmp_path))
    with (
        in_process(app) as transport,
        httpx.Client(base_url="http://test", transport=transport) as http,
    ):
        assert http.get("/v1/games").json()["games"][-1]["url"] == "/v1/games/tally"
        session = http.post("/v1/games/tally/sessions").headers["location"]
        assert http.post(f"{session}/actions", json={"action": "count"}).json()["effect"] == {
            "total": 1
        }
        save, hint = http.get(f"{session}/save").json(), http.get(f"{session}/hint").json()
        ended = http.post(f"{session}/batch", json={"actions": hint["actions"]}).json()
        assert ended["session"]["state"] == {"status": "completed", "left": 0}
        assert (
            http.post(f"{session}/load", json={"save": save}).json()["session"]["state"]["left"]
            == 2
        )
        assert "TallyResult" in http.get("/openapi.json").json()["components"]["schemas"]
