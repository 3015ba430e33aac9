"""What a session allows, what it hides, and the results that a back end collects."""

from functools import partial

import pytest

from flipgames.engine.tally import Tally
from tests.support.api import refused
from tests.support.samples import GAP, MIRROR, G, P, after, on_a_cluster_too, open_run


def test_a_levels_time_stays_when_play_goes_on(two_servers):
    api, other = two_servers
    session = api.new(P, levels=[MIRROR, MIRROR], ranked={})
    api.act(session, "A h")
    first = other.get(f"{session}/record").json()
    assert [level["cleared_at"] for level in first["levels"]] == [first["last_action_at"], None]
    for action in ["undo", "A h"] * 5:
        other.act(session, action)
    later = api.get(f"{session}/record").json()
    assert later["last_action_at"] > first["last_action_at"]
    assert later["levels"] == first["levels"]


def test_a_level_that_an_earlier_release_counted_has_no_time():
    run = after(GAP, open_run(GAP, MIRROR, MIRROR), "A h", "next-room")
    tally = Tally(9, (1, 1), "", 1.0, cleared=(1,)).after(GAP, run, [after(GAP, run, "A h")], 5.0)
    assert [level.cleared_at for level in tally.levels] == [None, 5.0]


@pytest.mark.parametrize("game", [G, P])
def test_nothing_that_is_ranked_shows_its_seed(api, game):
    generate = {"seed": 987654321, "difficulty": "hard", "count": 2}
    plain = api.new(game, generate=generate)
    assert api.get(plain).json()["state"]["name"] == "Hard 987654321.1"
    levels = api.get(f"{plain}/save").json()["levels"]
    for source in {"generate": generate}, {"levels": levels}:
        card = api.post(f"{game}/scorecards", json=source).json()
        made = api.post(f"{game}/sessions", json={**source, "ranked": {}})
        shown = [made.text, api.get(f"{game}/scorecards/{card['id']}").text]
        for session in made.headers["location"], f"{game}/sessions/{card['sessions'][1]}":
            assert api.get(session).json()["state"]["name"] == "Hard"
            for path in session, api.post(f"{session}/share").json()["url"]:
                views = "", "/save", "/progress", "/record", "/board", "/board?format=svg"
                shown += [api.get(path + view).text for view in (*views, "/board?format=prompt")]
        assert "987654321" not in "".join(shown)


KEY = {"Authorization": "Bearer key"}
EVERYTHING = ["hint", "preview", "load", "fork", "share", "delete"]


def attempt(api, session, word, **options):
    bodies = {"preview": {"action": "A h"}, "load": {"save": api.get(f"{session}/save").json()}}
    if word in ("hint", "delete"):
        path = f"{session}/hint" if word == "hint" else session
        return api.request("GET" if word == "hint" else "DELETE", path, **options)
    return api.post(f"{session}/{word}", json=bodies.get(word, {}), **options)


def allowed(api, session, **options):
    return api.get(f"{session}/permissions", **options).json()["allowed"]


@pytest.mark.parametrize("word", EVERYTHING)
def test_just_what_is_forbidden_is_refused_even_after_a_load_or_a_fork(two_servers, word):
    api, other = two_servers
    session = api.new(P, forbid=[word, word])
    rest = [one for one in EVERYTHING if one != word]
    answers = {one: attempt(other, session, one) for one in rest if one != "delete"}
    assert all(answer.is_success for answer in answers.values())
    for path in [session] + ([answers["fork"].headers["location"]] if word != "fork" else []):
        assert word in refused(attempt(other, path, word, headers=KEY), "not_permitted")["detail"]
        assert allowed(api, path) == rest


def test_the_api_key_may_do_what_is_forbidden_but_not_what_is_unranked(shared):
    api = shared("--api-key", "key")
    post = partial(api.post, headers=KEY)
    plain = post(f"{P}/sessions", json={"forbid": EVERYTHING}).headers["location"]
    card = post(f"{P}/scorecards", json={"levels": [MIRROR], "forbid": EVERYTHING}).json()
    ranked = f"{P}/sessions/{card['sessions'][0]}"
    for session, for_the_key in (plain, EVERYTHING), (ranked, ["share", "delete"]):
        assert (allowed(api, session), allowed(api, session, headers=KEY)) == ([], for_the_key)
        link = post(f"{session}/share").json()["url"]
        assert allowed(api, link) == []
        refused(api.delete(f"{session}/share"), "not_permitted")
        for word in EVERYTHING:
            guess = attempt(api, session, word, headers={"Authorization": "Bearer guess"})
            refused(guess, "unauthorized" if word == "fork" else "not_permitted")
            answer = attempt(api, session, word, headers=KEY)
            assert answer.is_success if word in for_the_key else refused(answer, "ranked_session")


def test_permissions_know_of_the_servers_settings_and_of_links(api, shared):
    session = api.new(G)
    assert allowed(api, session) == EVERYTHING
    assert allowed(api, api.post(f"{session}/share").json()["url"]) == ["hint"]
    hintless = shared("--no-hints")
    assert allowed(hintless, hintless.new(G)) == EVERYTHING[1:]


@on_a_cluster_too
def test_records_come_in_order_each_with_its_own_problem(two_servers, shared):
    api, other = two_servers
    paths = [api.new(P, ranked={}), api.new(P), api.new(G, ranked={})]
    api.act(paths[0], "A h")
    ids = [path.rpartition("/")[2] for path in paths]
    records = other.post(f"{P}/records", json={"session_ids": ids * 333}).json()["records"]
    assert records[0] == {"type": "record", **api.get(f"{paths[0]}/record").json()}
    assert [one.get("code") for one in records] == [None, "not_ranked", "session_not_found"] * 333
    refused(api.post(f"{P}/records", json={"session_ids": ids * 334}), "invalid_request")
    keyed = shared("--api-key", "key")
    refused(keyed.post(f"{P}/records", json={"session_ids": []}), "unauthorized")


def test_with_an_api_key_a_player_loads_only_the_sessions_own_levels(shared):
    api = shared("--api-key", "key")
    ranked, practice = (
        api.post(f"{P}/sessions", json=body, headers=KEY).headers["location"]
        for body in ({"generate": {"seed": 5}, "ranked": {}}, {"levels": [MIRROR]})
    )
    own, other = ({"save": api.get(f"{one}/save").json()} for one in (practice, ranked))
    refused(api.post(f"{practice}/load", json=other), "unauthorized")
    assert api.get(f"{practice}/save").json() == own["save"]
    own["save"]["actions"] = ["A h"]
    assert api.post(f"{practice}/load", json=own).json()["session"]["state"]["status"] == "solved"
    assert api.post(f"{practice}/load", json=other, headers=KEY).is_success
