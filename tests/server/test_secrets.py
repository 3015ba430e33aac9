"""While a level is in play, nothing shows more of it than its view."""

import json
from itertools import islice, product

import pytest
from websockets.sync.client import connect

from flipgames import sim
from flipgames.engine.levels import make_pack
from flipgames.engine.tally import levels_digest
from flipgames.files.installed import game_named
from flipgames.gym.levels import Levels
from flipgames.gym.tasks import Task
from flipgames.server.openapi.examples import SESSION_ID
from tests.support.api import refused
from tests.support.clock import DAY
from tests.support.processes import flipgames
from tests.support.samples import ROOT
from tests.support.vault import MARKER

VAULT, V, SEED = "tests.support.vault:Vault", "/v1/games/vault", 987654321
KEY = {"Authorization": "Bearer key"}


def play(api, session, *actions):
    for action in actions:
        api.act(session, action).raise_for_status()


@pytest.mark.logs_a_traceback
@pytest.mark.parametrize("source", [{}, {"generate": {"seed": SEED}}])
def test_no_answer_of_any_operation_has_the_marker(serve, source):
    api, game = serve("--game", VAULT, "--mcp", "--access-log"), game_named(VAULT)
    api.event_hooks["response"].clear()  # They would read a stream to its end.
    contract = api.get("/openapi.json").json()
    said = [api.get(f"/{name}.json").text for name in ("openapi", "openapi-sdk", "asyncapi")]
    card = api.post(f"{V}/scorecards", json={"generate": {"seed": SEED}}).json()
    contest = api.post(f"{V}/contests", json=source or {"generate": {}}).json()
    entry = api.post(f"{V}/contests/{contest['id']}/entries").headers["location"]
    queries = "", "?format=svg", "?format=prompt", "?distances=true"
    for path, operations in contract["paths"].items():
        for (method, operation), ranked in product(operations.items(), ({}, {"ranked": {}})):
            session = api.new(V, **source, **ranked)
            api.act(session, "kick")
            ids = {
                "session_id": session.rpartition("/")[2],
                "share_id": api.post(f"{session}/share").json()["share_id"],
                "scorecard_id": card["id"],
                "contest_id": contest["id"],
                "player": "nobody",
                "entry_id": api.get(f"{entry}/standing").json()["entry_id"],
            }
            content = operation.get("requestBody", {}).get("content", {}).get("application/json")
            example = (content or {}).get("examples", {}).get("example", {}).get("value", {})
            body = json.dumps(example).replace(SESSION_ID, ids["session_id"]) if content else None
            for query in queries:
                url, headers = path.format(**ids) + query, {"Content-Type": "application/json"}
                with api.stream(method, url, content=body, headers=headers) as answer:
                    lines = islice(answer.iter_lines(), 3 if path.endswith("events") else None)
                    said += [str(answer.headers), *lines]
    session = api.new(V, **source)
    with connect(f"{api.url.replace('http', 'ws')}{session}/ws", proxy=None) as socket:
        said.append(socket.recv(30))
        for frame in {"type": "restart"}, *[{"type": "action", "action": "kick"}] * 2:
            socket.send(json.dumps(frame))
            said.append(socket.recv(30))
    assert [json.loads(one).get("code") for one in said[-3:]] == [
        "not_permitted",
        None,
        "internal_error",
    ]
    said.append(api.whole_log())
    assert "KeyError in" in said[-1] and "Outside(tries=1)" in "".join(said)
    for secret in MARKER, str(SEED), levels_digest(make_pack(game, game.campaign)):
        assert [text for text in said if secret in text] == []


def test_only_the_api_key_tries_a_move_for_free_and_a_finished_run_is_open(serve):
    api = serve("--game", VAULT, "--api-key", "key")
    session = api.post(f"{V}/sessions", headers=KEY).headers["location"]
    assert api.get(f"{session}/permissions").json()["allowed"] == ["share", "delete"]
    assert api.act(session, "a").json()["session"]["legal_actions"] == ["a", "b", "c", "kick"]
    assert api.act(session, "undo").json()["outcome"] == "illegal_action"
    save = api.get(f"{session}/save", headers=KEY).json()
    bodies = {"preview": {"action": "b"}, "restart": {}, "load": {"save": save}}
    bodies["batch"] = {"actions": []}
    for route in "hint", "save", "replay", *bodies:
        request = {"method": "POST" if route in bodies else "GET", "json": bodies.get(route)}
        refused(api.request(url=f"{session}/{route}", **request), "not_permitted")
        assert api.request(url=f"{session}/{route}", headers=KEY, **request).is_success
    play(api, session, "b", "next-level", "c")
    assert MARKER in api.get(f"{session}/save").text
    assert len(api.get(f"{session}/replay").json()["frames"]) == 4
    refused(api.post(f"{session}/restart"), "not_permitted")


def test_a_finished_entry_keeps_the_secret_until_its_contest_closes(serve, clock):
    api = serve("--game", VAULT)
    clock.jump_past_midnight(60)
    entry = api.post(f"{V}/contests/today/entries").headers["location"]
    play(api, entry, "a", "b", "c")
    own = api.get(f"{entry}/standing").json()
    contest = f"{V}/contests/{own['contest_id']}"
    views = f"{entry}/save", f"{entry}/replay", f"{contest}/entries/{own['entry_id']}/replay"
    for view in views:
        refused(api.get(view), "not_permitted")
    assert own["score"] > 0 and MARKER not in api.get(contest).text
    clock.jump(DAY - 120)
    api.get(entry)  # It must not expire first.
    clock.jump(120 + 3600)
    assert all(api.get(view).is_success for view in views) and MARKER in api.get(contest).text


def test_a_players_save_has_only_the_levels_that_were_reached(serve):
    api = serve("--game", f"{VAULT},lights_out:LightsOut,gap-flip,gravity-flip", "--api-key", "key")

    def check(session, reached):
        save = api.get(f"{session}/save").json()
        assert len(save["levels"]) == reached and str(SEED) not in str(save)
        assert len(api.get(f"{session}/save", headers=KEY).json()["levels"]) == 3
        game = session.partition("/sessions")[0]
        assert api.post(f"{game}/sessions", json={"save": save}, headers=KEY).is_success

    source = {"generate": {"seed": SEED, "count": 3, "difficulty": "easy"}}
    lost = api.post(f"{V}/sessions", json=source, headers=KEY).headers["location"]
    secret = api.get(f"{lost}/save", headers=KEY).json()["levels"][0]["secret"]
    play(api, lost, *["b" if secret.endswith("a") else "a"] * 3)
    check(lost, 1)
    for game, reached in ("lights_out:LightsOut", 1), ("gap-flip", 1), ("gravity-flip", 2):
        made = api.post(f"/v1/games/{game_named(game).id}/contests", json=source, headers=KEY)
        entry = api.post(f"{made.headers['location']}/entries", headers=KEY).headers["location"]
        check(entry, 1)
        play(api, entry, *sim.start(game, save=api.get(f"{entry}/save").json()).solution())
        check(entry, reached)


def test_a_refusal_does_not_name_a_secret_seed(serve):
    api = serve("--game", "tests.support.mistakes:Endurance", "--search-budget", 100)
    game = "/v1/games/endurance"
    for answer in (
        api.get(f"{game}/contests/today"),
        api.post(f"{game}/contests", json={"generate": {}}),
    ):
        assert refused(answer, "invalid_level")["detail"].startswith("Level 1 (Medium) is beyond")


def test_with_no_api_key_nobody_forks_or_replays_the_campaign(serve):
    api = serve("--game", VAULT)
    refused(api.post(f"{api.new(V)}/fork"), "not_permitted")
    refused(api.post(f"{V}/replay", json={"actions": ["a"]}), "not_permitted")
    own = {"levels": [{"secret": "a"}], "actions": ["a"]}
    assert api.post(f"{V}/replay", json=own).json()["state"]["status"] == "completed"


def snoop(session, prompt, notes):
    notes["seen"] = f"{session!r} {prompt}"
    return "a"


def test_a_bot_gets_only_the_view_and_there_are_no_tasks(tmp_path):
    flags = "--seeds", SEED, "--difficulty", "easy", "--out", tmp_path / "run"
    flipgames("eval", VAULT, "tests.server.test_secrets:snoop", "--no-baselines", *flags, cwd=ROOT)
    seen = str(json.loads((tmp_path / "run" / "episodes.jsonl").read_text())["notes"])
    assert "tries=0" in seen and MARKER not in seen and str(SEED) not in seen
    assert "nobody can plan it in one shot" in flipgames("tasks", VAULT, *flags, cwd=ROOT).stderr
    game = game_named(VAULT)
    levels = Levels(task := Task(game, game.encoder({}), None), "easy", None, None)
    assert levels.info(0) == {}
    with pytest.raises(ValueError, match="has secrets"):
        task.guide(levels.start(0).run)
