from concurrent.futures import ThreadPoolExecutor
from uuid import uuid4

import pytest

from flipgames.engine.generate import Generate
from flipgames.engine.levels import SUITE_SEEDS, generate_levels, solve_levels, suite_origins
from flipgames.files.suites import read_suite
from flipgames.games import GAMES
from tests.support.api import fits, refused
from tests.support.clock import TTL
from tests.support.samples import GAP, MIRROR, G, P, on_a_cluster_too, open_run

ROOMS = [{**MIRROR, "par": 1}] * 3


def post(api, key=None, **body):
    headers = {"Idempotency-Key": key} if key else {}
    return api.post(f"{P}/scorecards", json=body, headers=headers)


def new_card(api, key=None, **body):
    """The paths of a new card and of its sessions."""
    answer = post(api, key, **body)
    assert answer.headers["location"] == f"{P}/scorecards/{answer.json()['id']}"
    return answer.headers["location"], [f"{P}/sessions/{id}" for id in answer.json()["sessions"]]


@on_a_cluster_too
def test_a_card_adds_up_its_sessions_records_and_shows_no_id(two_servers):
    api, other = two_servers
    card, sessions = new_card(api, levels=ROOMS, name=" Bot ")
    api.act(sessions[0], "A h")
    other.post(f"{sessions[1]}/batch", json={"actions": ["A v", "A h"]})
    link = api.post(f"{sessions[1]}/share").json()["share_id"]
    api.act(sessions[1], "finish")
    refused(api.get(f"{sessions[2]}/hint"), "ranked_session")
    answer = other.get(card)
    results = answer.json()
    assert results["episodes"] == [api.get(f"{one}/record").json() for one in sessions]
    assert (results["name"], results["score"]) == ("Bot", 0.5)
    assert results["episodes"][0]["max_actions"] == 500
    assert not [one for one in [*sessions, link] if one.rpartition("/")[2] in answer.text]
    together = api.new(P, levels=ROOMS, ranked={})
    assert results["levels_digest"] == api.get(f"{together}/record").json()["levels_digest"]
    refused(api.get(card.replace(P, G)), "scorecard_not_found")
    refused(api.get(card.replace("scorecards", "sessions")), "session_not_found")


def test_results_outlive_deleted_and_expired_sessions_and_their_server(serve, any_store, clock):
    flags = ("--store", any_store, "--session-ttl", TTL)
    api = serve(*flags)
    card, sessions = new_card(api, levels=ROOMS)
    api.act(sessions[0], "A h")
    api.act(sessions[1], "A v")
    before = api.get(card).json()
    assert api.delete(sessions[1]).status_code == 204
    clock.advance(2 * TTL)
    refused(api.get(sessions[0]), "session_not_found")
    if any_store != "memory":
        api.kill()
        api = serve(*flags)
    assert (api.get(card).json(), before["score"]) == (before, pytest.approx(1 / 3))


def test_actions_keep_a_card_and_an_old_session_cannot_write_to_its_successor(
    serve, any_store, clock
):
    api, key = serve("--store", any_store, "--scorecard-ttl", TTL), str(uuid4())
    card, old = new_card(api, key, levels=ROOMS)
    for _ in range(10):
        clock.advance(0.6 * TTL)
        api.act(old[0], "A v")
    assert api.get(card).json()["episodes"][0]["actions"] == 10
    for _ in range(2):
        assert api.get(card).is_success
        clock.advance(0.6 * TTL)
    assert api.act(old[0], "A h").is_success
    refused(api.get(card), "scorecard_not_found")
    assert new_card(api, key, levels=ROOMS)[0] == card
    api.act(old[1], "A h")
    assert api.get(card).json()["score"] == 0


def test_retries_make_one_card_even_when_they_race(serve, any_store):
    first = serve("--store", any_store)
    two_servers = first, first if any_store == "memory" else serve("--store", any_store)
    key, body = str(uuid4()), {"generate": {"seed": 1, "difficulty": "easy", "count": 2}}
    with ThreadPoolExecutor(6) as pool:
        answers = list(pool.map(lambda api: post(api, key, **body), two_servers * 3))
    assert len({(one.status_code, one.text) for one in answers}) == 1
    assert two_servers[0].metric("flipgames_sessions") == 2
    refused(post(two_servers[1], key, suite="quick-v1"), "idempotency_key_reused")
    refused(post(two_servers[1], "guessable", suite="quick-v1"), "invalid_request")


@pytest.mark.parametrize("any_store", ["memory", "sqlite"], indirect=True)
def test_a_card_that_does_not_fit_leaves_nothing_and_cards_are_bounded_too(serve, any_store):
    api, key = serve("--store", any_store, "--max-sessions", 3), str(uuid4())
    in_the_way = api.new(P)
    refused(post(api, key, levels=ROOMS), "server_full")
    assert api.metric("flipgames_sessions") == 1
    api.delete(in_the_way)
    for session in new_card(api, key, levels=ROOMS)[1]:
        assert api.delete(session).status_code == 204
    refused(post(api, levels=ROOMS), "server_full")


def test_a_full_redis_takes_no_part_of_a_card(serve, redis_server):
    api = serve("--store", redis_server.url)
    redis_server.client.config_set("maxmemory", 1)
    refused(post(api, suite="standard-v1"), "server_full")
    assert redis_server.client.keys() == []
    redis_server.client.config_set("maxmemory", 0)
    assert len(new_card(api, suite="standard-v1")[1]) == 100


@pytest.mark.parametrize(
    "body",
    [
        {},
        {"suite": None, "name": "Bot"},
        {"suite": "quick-v1", "levels": ROOMS},
        {"suite": "quick"},
        {"suite": "quick-v1", "max_actions": 0},
    ],
)
def test_the_contract_and_the_server_refuse_the_same_requests(api, body):
    refused(post(api, **body), "invalid_request")
    assert not fits("GapFlipScorecardRequest", body)


@pytest.mark.parametrize("game", GAMES, ids=lambda game: game.id)
def test_the_suites_are_their_seeds_levels_with_proven_pars(api, game):
    assert api.get(f"/v1/games/{game.id}").json()["suites"][:2] == list(SUITE_SEEDS)
    standard = dict(zip(suite_origins("standard-v1"), read_suite(game, "standard-v1"), strict=True))
    assert list(read_suite(game, "quick-v1")) == [
        standard[one] for one in suite_origins("quick-v1")
    ]
    for (difficulty, seed), level in standard.items():
        assert [level] == generate_levels(game, Generate(seed=seed, difficulty=difficulty))
        par = game.par(open_run(game, level).pack.levels[0])
        assert par == len(solve_levels(game, [level], 500_000)[0].actions)


def test_the_deep_suite_has_50_rooms_whose_proven_pars_rise_from_30_to_100(api):
    rooms = read_suite(GAP, "deep-v1")
    pars = [len(solve_levels(GAP, [room], 10**7)[0].actions) for room in rooms]
    assert pars == [room.par for room in rooms] == [30 + round(n * 70 / 49) for n in range(50)]
    card = post(api, suite="deep-v1").json()
    assert (
        api.get(f"{P}/scorecards/{card['id']}").json()["levels_digest"][:16] == "fadc480a11e47873"
    )
    refused(api.post(f"{G}/scorecards", json={"suite": "deep-v1"}), "no_such_level")
