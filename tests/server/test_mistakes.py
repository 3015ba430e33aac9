"""No author's mistake gives a wrong session, or stops the server for others."""

import gc
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import pytest

from flipgames.client import Client
from flipgames.engine.value import replace
from flipgames.files.installed import game_named
from flipgames.games.authored import search
from flipgames.gym.levels import Levels
from flipgames.gym.tasks import Task
from flipgames.stores.base import StoredSession
from flipgames.stores.usage import MemoryUsage
from tests.support.api import eventually, refused
from tests.support.clock import from_now
from tests.support.mistakes import Map, Sign
from tests.support.processes import flipgames, workers_of
from tests.support.samples import ENDLESS, ROOT, P, after, open_run

M, W = "tests.support.mistakes:", "/v1/games/walk"


@pytest.mark.parametrize("shared_store", ["sqlite", "redis"], indirect=True)
@pytest.mark.parametrize("change", ["LongerSteps", "ShorterRoads", "Renamed"])
def test_a_change_that_keeps_its_version_serves_no_other_position(serve, shared_store, change):
    old, new = (serve("--game", M + game, "--store", shared_store) for game in ("Walk", change))
    session, kept = (
        old.new(W, levels=[{"length": 6}], ranked={}, forbid=f) for f in ([], ["delete"])
    )
    for one in session, kept:
        before = old.post(f"{one}/batch", json={"actions": ["forth"] * 3}).json()["session"]
    for answer in new.get(kept), new.get(f"{kept}/record"), new.act(kept, "back"):
        refused(answer, "rules_changed")
    save = old.get(f"{kept}/save").json()
    refused(new.post(f"{W}/sessions", json={"save": save}), "invalid_save")
    refused(new.post(f"{W}/replay", json={"save": save}), "invalid_save")
    refused(new.delete(kept), "not_permitted")
    assert new.delete(session).status_code == 204
    refused(old.get(session), "session_not_found")
    assert old.get(kept).json() == before
    assert old.get(old.new(W, save=save)).json()["state"]["position"] == before["state"]["position"]


@pytest.mark.parametrize("change", ["LongerSteps", "Renamed"])
def test_a_contest_keeps_its_standings_and_replays_nothing_under_other_rules(
    serve, tmp_path, clock, change
):
    store = f"sqlite:///{tmp_path / 'games.db'}"
    old, new = (serve("--game", M + game, "--store", store) for game in ("Walk", change))
    closes_at = from_now(3600)
    made = old.post(f"{W}/contests", json={"levels": [{"length": 6}], "closes_at": closes_at})
    contest = made.headers["location"]
    entry = old.post(f"{contest}/entries").headers["location"]
    old.post(f"{entry}/batch", json={"actions": ["forth"] * 6})
    clock.jump(7200)
    [standing] = new.get(contest).json()["standings"]
    replay = f"{contest}/entries/{standing['entry_id']}/replay"
    assert standing["score"] == 1 and old.get(replay).is_success
    refused(new.get(replay), "rules_changed")
    refused(new.get(f"{W}/contests/today"), "contest_not_found")


def test_a_save_that_has_no_digest_or_was_edited_opens_as_it_is(serve):
    api = serve("--game", M + "Walk")
    api.post(f"{(session := api.new(W))}/batch", json={"actions": ["forth"] * 2})
    save = api.get(f"{session}/save").json()
    first = {key: value for key, value in save.items() if key != "digest"} | {"format_version": 1}
    for one, at in (first, 2), (save | {"actions": ["forth"]}, 1):
        assert api.get(api.new(W, save=one)).json()["state"]["position"]["at"] == at


def test_any_ordinary_model_makes_the_round_trip(serve, tmp_path):
    flags = "--game", M + "Ordinary", "--store", f"sqlite:///{tmp_path / 'games.db'}"
    api, other, game = serve(*flags), serve(*flags), "/v1/games/ordinary"
    names = {f"town {number}": number for number in range(200)}
    level = {"limit": None, "startAt": 1, "note": "x", "names": names, "sign": {"arrow": None}}
    session = api.new(game, levels=[level | {"towns": [*"dbca"]}] * 50)
    expected = {"At": 1, "facts": "None x 200 None", "towns": [*"abcd"]}
    copy = other.new(game, save=other.get(f"{session}/save").json())
    for one in session, copy:
        assert other.get(one).json()["state"]["position"] == expected
    assert api.get("/openapi.json").is_success


@pytest.mark.parametrize(
    ("game", "words"),
    [
        ("KeepsItOnSelf", "self.level cannot be set, since all sessions share one"),
        ("KeepsItInADict", "FAIL  Levels do not affect each other"),
        ("Slow", "FAIL  A move is quick\n        The last move takes"),
        ("Endless", "Endless.step did not end within 2 seconds"),
    ],
)
def test_the_check_names_each_mistake(game, words):
    done = flipgames("games", "check", M + game, cwd=ROOT)
    assert done.returncode and words in done.stdout + done.stderr


def test_sets_and_hidden_fields_pass_the_check():
    done = flipgames("games", "check", M + "Ordinary", cwd=ROOT)
    assert done.returncode == 0, done.stdout + done.stderr


def test_an_encoding_out_of_range_is_named():
    game = game_named(M + "OutOfRange")
    with pytest.raises(ValueError, match="Level 1 cannot be encoded: encode gave a number that"):
        Levels(Task(game, game.encoder({}), None), "easy", None, None)


def test_an_environment_searches_no_level_before_it_is_played(monkeypatch):
    game = game_named("lights_out:LightsOut")
    with monkeypatch.context() as patch:
        patch.setattr(search, "solve", None)
        task, boards = Task(game, game.encoder({}), None), [{"rows": [".#.", "###", ".#."]}]
        levels = Levels(task, "easy", boards, None)
    assert levels.start(0).par == 1


def test_others_play_on_during_a_slow_batch_which_counts_once(serve):
    api = serve("--game", f"{M}Slow,gap-flip")
    slow, other = api.new("/v1/games/slow", ranked={}), api.new(P, levels=[ENDLESS])
    with ThreadPoolExecutor() as pool:
        batch = pool.submit(api.post, f"{slow}/batch", json={"actions": ["back"] * 200})
        eventually(lambda: api.metric("flipgames_replay_queue") == 1)
        assert api.act(other, "A h").is_success
        assert api.get(slow).json()["version"] == 0
        assert batch.result().json()["session"]["state"]["position"]["at"] == -200
    assert api.get(f"{slow}/record").json()["actions"] == 200


@pytest.mark.logs_a_traceback
def test_an_endless_step_is_a_500_whose_log_says_where(serve):
    api = serve("--game", M + "Endless", "--search-workers", 1)
    session = api.new("/v1/games/endless")
    api.act(session, "forth")
    refused(api.act(session, "back"), "internal_error")
    refused(api.get(f"{session}/hint"), "internal_error")
    assert api.act(session, "forth").json()["session"]["version"] == 2
    assert api.get(f"{session}/hint").json()["actions"] == ["forth"]
    log = api.whole_log()
    assert "Endless.step did not end within 2 seconds" in log
    assert "In level 1 of endless, at move 2 of: forth, back" in log
    assert "In a search of endless, at move 1 of: back" in log


def traced(work):
    gc.collect()
    tracemalloc.start()
    try:
        return work(), *tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()


def test_a_search_of_large_positions_gives_up_within_its_memory(monkeypatch):
    monkeypatch.setattr(search, "MAX_SEARCH_BYTES", limit := 20_000_000)
    game = game_named(M + "Heavy")
    solution, _, peak = traced(lambda: game.solver.solve(open_run(game, {"length": 14_000}), 10**9))
    assert solution.status == "unknown"
    assert limit / 2 < peak < 2 * limit


@pytest.mark.parametrize("forks", [0, 50])
@pytest.mark.parametrize(
    ("name", "level", "actions"),
    [
        (M + "Heavy", {"length": 14_000}, ["forth"] * 300),
        (M + "Walk", {"length": 9}, ["back"] * 40),
        ("tests.support.thin_ice:ThinIce", {"size": [40, 40]}, ["East"] * 39),
        ("lights_out:LightsOut", {"rows": ["#####"] * 5}, ["a1", "c3"] * 500),
    ],
)
def test_memory_is_counted_to_within_a_factor_of_two(name, level, actions, forks):
    game, usage = game_named(name), MemoryUsage()
    after(game, open_run(game, level), *actions[:2])

    def play():
        records = [StoredSession(open_run(game, level)) for _ in range(3)]
        for index, record in enumerate(records):
            usage.add(record)
            for action in actions:
                records[index] = replace(record, run=after(game, record.run, action))
                usage.replace(record, record := records[index])
        for _ in range(forks):
            records.append(StoredSession(after(game, records[0].run, "undo", actions[-1])))
            usage.add(records[-1])
        gc.collect()
        return records

    records, used, _ = traced(play)
    assert used / 2 < usage.total < 2 * used
    for record in records:
        usage.remove(record)
    assert usage.total == 0


def test_a_solver_that_ignores_its_budget_is_taken_to_have_given_up(serve):
    api = serve("--game", M + "Greedy")
    assert api.get(f"{api.new('/v1/games/greedy')}/hint").json()["status"] == "unknown"
    assert "Greedy.solve took more than 512 MiB" in api.whole_log()


def test_what_a_solver_has_cached_spoils_no_later_hint(serve):
    api = serve("--game", M + "Caching", "--search-workers", 1)
    distances = [
        api.get(f"{api.new('/v1/games/caching', levels=[{'length': length}])}/hint").json()[
            "distance"
        ]
        for length in (600, 1, 200, 400, 2)
    ]
    assert distances == [None, 1, 200, 400, 2]
    assert all(one.memory_info().rss < 400 * 2**20 for one in workers_of(api.process))


def test_the_python_client_sends_a_level_as_it_is(serve):
    level = Map(limit=None, startAt=-1, note="kept", sign=Sign(arrow=None))
    with Client(serve("--game", M + "Ordinary").url) as client:
        game = client.game(M + "Ordinary")
        session = game.create(levels=[level])
        episode = game.get(game.create_scorecard(levels=[level]).sessions[0])
        entry = game.enter(game.create_contest(levels=[level]))
        for one in session, episode, entry, game.replay([], levels=[level]):
            assert one.state.words == "None kept 0 None"
        assert game.check_levels([level])[0].par == 3
