"""Both games from start to finish, over a real socket."""

import json

import pytest

from tests.support.api import refused
from tests.support.samples import (
    ENDLESS,
    MIRROR,
    UNSOLVABLE,
    WORST,
    G,
    P,
    campaign,
    largest_save,
    save_of,
)
from tools.transcripts.gravity_oracle import GravityOracle


def test_gravity_flip_to_1000_points(api):
    session, oracle = api.new(G), GravityOracle(api.get(G).json()["levels"])
    while oracle.status == "playing":
        action = oracle.solution()[0]
        result = api.act(session, action).json()
        assert (result["outcome"], result["session"]["state"]) == (
            oracle.play(action),
            oracle.state(),
        )
    assert (result["session"]["version"], result["session"]["state"]["score"]) == (24, 1000)


def test_gap_flip_through_ten_rooms_by_hints_and_legal_actions(api):
    session = api.new(P)
    for room in campaign("gap-flip"):
        hint = api.get(f"{session}/hint").json()
        assert (hint["status"], hint["distance"]) == ("found", room["par"])
        results = [api.act(session, action).json() for action in hint["actions"]]
        assert results[-1]["outcome"] == "solved"
        result = api.act(session, results[-1]["session"]["legal_actions"][-1]).json()
    assert (result["outcome"], result["session"]["legal_actions"]) == ("completed", [])


def test_a_save_opens_on_a_fresh_server_with_another_campaign(api, serve, tmp_path):
    session = api.new(P)
    api.post(f"{session}/batch", json={"actions": ["A h", "next-room", "A v"]})
    (tmp_path / "gap-flip.json").write_text(json.dumps({"levels": [MIRROR]}))
    fresh = serve("--levels", tmp_path)
    assert fresh.get(P).json()["levels"] == [MIRROR | {"par": 1}]
    assert fresh.get(G).json()["levels"] == campaign("gravity-flip")
    loaded = fresh.new(P, save=api.get(f"{session}/save").json())
    assert fresh.get(loaded).json()["state"] == api.get(session).json()["state"]
    assert fresh.act(loaded, "undo").json()["outcome"] == "undone"


@pytest.mark.parametrize("indent", [None, 2, 4])
def test_the_largest_save_loads_again_also_pretty_printed(api, indent):
    save = largest_save()
    body = {
        "content": json.dumps({"save": save}, indent=indent),
        "headers": {"Content-Type": "application/json"},
    }
    session = api.post(f"{P}/sessions", **body).headers["location"]
    assert api.act(session, "A h").json()["outcome"] == "limit_reached"
    assert api.get(f"{session}/save").json() == save
    api.post(f"{session}/restart")
    assert api.post(f"{session}/load", **body).json()["session"]["state"]["moves"] == 1000
    api.delete(session)


def test_a_long_save_and_a_long_replay_come_back_from_a_worker(api):
    actions = ["A h"] * 1500 + ["B h"]
    problem = refused(
        api.post(f"{P}/sessions", json={"save": save_of("gap-flip", [ENDLESS], actions)}),
        "invalid_save",
    )
    assert problem["errors"][0]["pointer"] == "/save/actions/1500"
    replay = api.post(
        f"{P}/replay", json={"levels": [ENDLESS], "actions": [*actions, {"type": "undo"}]}
    ).json()
    assert [one["outcome"] for one in replay["outcomes"][-3:]] == [
        "flipped",
        "unknown_token",
        "undone",
    ]
    assert replay["state"]["moves"] == 1499


def test_unsolvable_is_told_from_unknown(serve):
    api = serve("--search-budget", 2000)
    levels = [{**MIRROR, "par": 5}, UNSOLVABLE, WORST]
    assert api.post(f"{P}/levels/check", json={"levels": levels}).json()["levels"] == [
        {"status": "solvable", "par": 1, "par_proven": True, "stated_par": 5},
        {"status": "unsolvable", "par": None, "par_proven": False, "stated_par": None},
        {"status": "unknown", "par": None, "par_proven": False, "stated_par": None},
    ]
    hint = api.get(f"{api.new(P, levels=[WORST])}/hint").json()
    assert hint == {"status": "unknown", "distance": None, "actions": []}


def test_ids_are_128_bits_and_never_repeat(api):
    ids = {api.new(G).rpartition("/")[2] for _ in range(50)}
    assert (len(ids), set(map(len, ids))) == (50, {22})


def test_the_board_is_text_or_a_picture_that_runs_nothing(api):
    session = api.new(P, levels=[{**MIRROR, "name": "<script>"}])
    text, picture = api.get(f"{session}/board"), api.get(f"{session}/board?format=svg")
    assert "# . A . . . ." in text.text
    assert text.headers["x-content-type-options"] == "nosniff"
    assert "&lt;script&gt;" in picture.text
    assert picture.headers["content-security-policy"] == "default-src 'none'"


def test_head_is_get_without_the_body(api):
    session = api.new(G)
    for path in "/healthz", session, f"{session}/events":
        head = api.head(path)
        assert (head.status_code, head.content) == (200, b"")
    assert api.head(session).headers["content-length"] == api.get(session).headers["content-length"]
