import time
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timedelta
from uuid import uuid4

import pytest

from flipgames import sim
from flipgames.stores.redis.slots import slot_of
from tests.support.api import eventually, fits, refused
from tests.support.clock import DAY, TTL, from_now
from tests.support.samples import DETOUR, MIRROR, STAIRS, G, P, on_a_cluster_too
from tests.support.streams import news, socket

PLAYER = str(uuid4())
KEY = {"Authorization": "Bearer key"}


def new_contest(api, headers=None, **body):
    answer = api.post(f"{P}/contests", json=body or {"levels": [MIRROR]}, headers=headers)
    assert answer.headers["location"] == f"{P}/contests/{answer.json()['id']}"
    return answer.headers["location"]


def enter(api, contest, *actions, headers=None, **body):
    session = api.post(f"{contest}/entries", json=body, headers=headers).headers["location"]
    if actions:
        api.post(f"{session}/batch", json={"actions": actions}).raise_for_status()
    return session


def table(api, contest, *fields):
    return [[one[field] for field in fields] for one in api.get(contest).json()["standings"]]


@on_a_cluster_too
def test_the_best_score_comes_first_and_among_equals_the_quickest(two_servers):
    api, other = two_servers
    contest = new_contest(api, levels=[MIRROR, STAIRS], name="Cup")
    slow = enter(api, contest, name="slow")
    time.sleep(0.01)
    idle = enter(other, contest, "A v")
    quick = enter(api, contest, "A h", name="<b>quick</b>")
    both = enter(other, contest, "A h", "next-room", *DETOUR, name=" both ")
    time.sleep(api.get(f"{quick}/standing").json()["seconds"] + 0.01)
    other.act(slow, "A h")
    assert table(api, contest, "rank", "name", "score", "actions") == [
        [1, "both", pytest.approx(0.8), 6],
        [2, "<b>quick</b>", 0.5, 1],
        [3, "slow", 0.5, 1],
        [4, None, 0, 0],
    ]
    answer = other.get(contest)
    for session, standing in zip(
        [both, quick, slow, idle], answer.json()["standings"], strict=True
    ):
        own = {**standing, "contest_id": answer.json()["id"], "total": 4}
        assert api.get(f"{session}/standing").json() == own
        assert api.get(f"{session}/record").json()["score"] == standing["score"]
        assert session.rpartition("/")[2] not in answer.text
    refused(api.get(f"{both}/hint"), "ranked_session")
    refused(api.get(contest.replace(P, G)), "contest_not_found")
    refused(api.get(contest.replace("contests/", "scorecards/gap-flip.")), "scorecard_not_found")


@on_a_cluster_too
def test_pages_hold_every_entry_once_when_all_play_at_the_same_time(two_servers):
    contest = new_contest(two_servers[0])

    def play(number):
        return enter(two_servers[number % 2], contest, *["A v"] * (number % 5), "A h")

    with ThreadPoolExecutor(6) as pool:
        sessions = list(pool.map(play, range(40)))
    standings, cursor = [], ""
    while cursor is not None:
        page = two_servers[0].get(contest, params={"limit": 7, "cursor": cursor}).json()
        standings, cursor = standings + page["standings"], page["next_cursor"]
    assert (page["total"], [one["rank"] for one in standings]) == (40, [*range(1, 41)])
    assert standings == sorted(standings, key=lambda one: (-one["score"], one["seconds"]))
    for session in sessions:
        own = two_servers[1].get(f"{session}/standing").json()
        assert standings[own["rank"] - 1].items() <= own.items()


@on_a_cluster_too
def test_a_player_has_one_attempt_and_a_retry_makes_nothing(two_servers):
    api, key = two_servers[0], {"Idempotency-Key": str(uuid4())}
    contest = new_contest(api, key)
    assert new_contest(two_servers[1], key) == contest

    def race(number):
        own_key = {"Idempotency-Key": str(uuid4())} if number % 3 else {}
        return enter(two_servers[number % 2], contest, headers=own_key, player=PLAYER)

    with ThreadPoolExecutor(6) as pool:
        [session] = set(pool.map(race, range(6)))
    api.act(session, "A v")
    again = api.post(f"{contest}/entries", json={"player": PLAYER, "name": "Another"})
    assert again.json() == api.get(session).json()
    assert enter(api, new_contest(api), player=PLAYER) != session
    assert len({enter(one, contest, headers=key) for one in two_servers}) == 1
    api.delete(session)
    refused(api.post(f"{contest}/entries", json={"player": PLAYER}), "already_entered")
    assert table(api, contest, "name") == [[None], [None]]
    assert PLAYER not in api.get(contest).text


def test_the_close_ends_play_and_opens_the_levels_and_replays(serve, any_store, clock):
    flags = ("--store", any_store, "--session-ttl", 4 * TTL, "--scorecard-ttl", 10 * TTL)
    api = serve(*flags)
    contest = new_contest(api, generate={"difficulty": "easy"}, closes_at=from_now(TTL))
    winner, late = enter(api, contest, player=PLAYER), enter(api, contest)
    way = sim.start("gap-flip", save=api.get(f"{winner}/save").json()).solution()
    api.post(f"{winner}/batch", json={"actions": [*way, "undo"]}).raise_for_status()
    first_answer = api.act(late, "jump", "a key").text
    before = api.get(contest).json()
    replay = f"{contest}/entries/{before['standings'][0]['entry_id']}/replay"
    assert (before["closed"], before["levels"], before["seed"]) == (False, None, None)
    assert "share" not in api.get(f"{winner}/permissions").json()["allowed"]
    for answer in api.post(f"{winner}/share"), api.get(replay):
        refused(answer, "not_permitted")

    clock.advance(2 * TTL)
    for answer in (
        api.act(late, way[0]),
        api.post(f"{late}/restart"),
        api.post(f"{contest}/entries"),
    ):
        refused(answer, "contest_closed")
    with socket(api, late) as frames:
        news(frames)
        assert frames.ask({"type": "action", "action": way[0]})["code"] == "contest_closed"
    assert api.act(late, "jump", "a key").text == first_answer
    assert enter(api, contest, player=PLAYER) == winner
    assert api.post(f"{winner}/share").is_success

    clock.advance(5 * TTL)
    refused(api.get(winner), "session_not_found")
    if any_store != "memory":
        api.kill()
        api = serve(*flags)
    now = api.get(contest).json()
    assert (now["closed"], now["standings"]) == (True, before["standings"])
    assert api.get(f"{winner}/standing").json()["rank"] == 1
    again = api.new(P, generate={"seed": now["seed"], "difficulty": "easy"}, ranked={})
    assert api.get(f"{again}/save").json()["levels"] == now["levels"]
    shown = api.get(replay).json()
    assert (len(shown["frames"]), shown["state"]["status"]) == (len(way), "solved")
    refused(api.get(f"{contest}/entries/nobody/replay"), "entry_not_found")


def test_a_contest_is_kept_whole_until_its_close_or_last_score_is_old(serve, any_store, clock):
    api = serve("--store", any_store, "--scorecard-ttl", TTL, "--session-ttl", 20 * TTL)
    endless, closing = (
        new_contest(api),
        new_contest(api, levels=[MIRROR], closes_at=from_now(5 * TTL)),
    )
    sessions = [enter(api, endless) for _ in range(8)]
    enter(api, closing, "A h")
    for session in sessions:
        clock.advance(0.7 * TTL)
        api.act(session, "A h")
    assert (table(api, endless, "score"), table(api, closing, "score")) == ([[1]] * 8, [[1]])
    clock.advance(1.1 * TTL)
    for contest in endless, closing:
        refused(api.get(contest), "contest_not_found")
    eventually(lambda: api.get(f"{sessions[0]}/standing").status_code == 404)


def test_the_key_guards_entering_and_alone_removes_an_entry(serve, any_store):
    api = serve("--store", any_store, "--api-key", "key")
    private, public = new_contest(api, KEY), new_contest(api, KEY, levels=[MIRROR], open=True)
    for contest, is_open in (private, False), (f"{P}/contests/today", False), (public, True):
        assert api.get(contest).json()["open"] == is_open
        assert api.post(f"{contest}/entries").status_code == (201 if is_open else 401)
    refused(api.post(f"{public}/entries", json={"player": "1"}), "unauthorized")
    rude = enter(
        api, public, headers=KEY | {"X-Forwarded-For": "192.0.2.1"}, name="Rude", player="1"
    )
    refused(api.post(f"{rude}/share", headers=KEY), "not_permitted")
    entry = f"{public}/entries/{api.get(f'{rude}/standing').json()['entry_id']}"
    refused(api.delete(entry), "unauthorized")
    assert api.delete(entry, headers=KEY).status_code == 204
    assert api.act(enter(api, public, headers=KEY, player="1"), "A h").json()["outcome"] == "solved"
    assert (table(api, public, "name"), api.get(public).json()["total"]) == ([[None]], 1)
    for answer in api.delete(entry, headers=KEY), api.get(f"{rude}/standing"):
        refused(answer, "entry_not_found")


def test_without_an_api_key_nobody_can_remove_a_rival(api):
    contest = new_contest(api)
    entry = api.get(f"{enter(api, contest)}/standing").json()["entry_id"]
    refused(api.delete(f"{contest}/entries/{entry}"), "not_permitted")


def test_each_day_has_a_level_that_follows_from_the_stores_secret(serve, any_store, clock):
    clock.jump_past_midnight(60)
    api, stranger = serve("--store", any_store), serve()
    other = api if any_store == "memory" else serve("--store", any_store)

    def levels(server, game=P):
        return server.get(f"{enter(server, f'{game}/contests/today')}/save").json()["levels"]

    first = levels(api)
    assert levels(other) == first != levels(stranger)
    assert levels(api, G)[0]["name"] == first[0]["name"] == "Medium"
    today = api.get(f"{P}/contests/today").json()
    day = datetime.fromisoformat(today["id"])
    tomorrow = f"{day + timedelta(1):%Y-%m-%d}"
    assert (today["total"], today["closes_at"]) == (2, f"{tomorrow}T01:00:00.000Z")
    for name in tomorrow, f"{day - timedelta(40):%Y-%m-%d}", f"{day:%Y%m%d}", "0001-01-01":
        refused(api.get(f"{P}/contests/{name}"), "contest_not_found")
    assert api.get(f"{P}/contests/{day - timedelta(2):%Y-%m-%d}").json()["closed"]
    clock.advance(DAY + 3600)
    past = other.get(f"{P}/contests/{today['id']}").json()
    assert (past["closed"], past["total"], past["levels"]) == (True, 2, first)
    assert levels(api) != first


def test_a_contests_entries_and_standings_spread_over_a_cluster(serve, cluster):
    api = serve("--store", cluster.url)
    contest = new_contest(api)
    sessions = [enter(api, contest, "A h").rpartition("/")[2] for _ in range(60)]
    assert {cluster.holder_of(slot_of(id)) for id in sessions} == set(cluster.nodes)
    assert all(node.client.keys("*:places") for node in cluster.nodes)


@pytest.mark.parametrize(
    "body",
    [
        {},
        {"suite": "quick-v1", "generate": {}},
        {"generate": {}, "closes_at": 4_000_000_000},
        {"generate": {}, "name": "two\nlines"},
        {"generate": {}, "open": "yes"},
    ],
)
def test_the_contract_and_the_server_refuse_the_same_requests(api, body):
    refused(api.post(f"{P}/contests", json=body), "invalid_request")
    assert not fits("GapFlipContestRequest", body)


@pytest.mark.parametrize("moment", ["2020-01-01T00:00:00Z", "2099-01-01T00:00:00", "2099-01-01"])
def test_a_close_that_has_passed_or_is_ambiguous_is_refused(api, moment):
    answer = api.post(f"{P}/contests", json={"generate": {}, "closes_at": moment})
    assert refused(answer, "invalid_request")["errors"][0]["pointer"] == "/closes_at"


@pytest.mark.parametrize("moment", ["", "2099-01-01T02:00:00+02:00", "9999-12-31T23:59:59-12:00"])
def test_any_close_that_is_taken_can_be_shown(api, moment):
    answer = api.post(f"{P}/contests", json={"levels": [MIRROR], "closes_at": moment})
    if moment.startswith("9999"):
        refused(answer, "invalid_request")
    else:
        shown = api.get(answer.headers["location"]).json()["closes_at"]
        assert shown == ("2099-01-01T00:00:00.000Z" if moment else None)


@pytest.mark.parametrize("name", ["x" * 81, "bell\a", "\u202eback"])
def test_a_name_is_short_and_printable(api, name):
    refused(api.post(f"{P}/contests/today/entries", json={"name": name}), "invalid_request")
