"""Every move explained."""

import random

import pytest

from flipgames.engine.generate import Generate
from flipgames.engine.levels import generate_levels, make_pack
from flipgames.engine.review import review
from flipgames.games.authored import authored
from tests.support.api import refused
from tests.support.samples import ENDLESS, GAP, GRAVITY, MIRROR, UNSOLVABLE, WORST, P, after
from tests.support.thin_ice import ThinIce

FLIP = {"type": "flip", "token": "A", "axis": "horizontal"}


@pytest.mark.parametrize("game", [GAP, GRAVITY, authored(ThinIce)], ids=lambda game: game.id)
def test_distances_and_best_actions_are_the_solvers(game):
    def distance(run):
        solution = game.solver.solve(run, 10**6)
        return len(solution.actions) if solution.status == "found" else None

    rng = random.Random(0)
    for seed in range(8):
        runs = [
            game.start(
                make_pack(
                    game,
                    game.campaign
                    or generate_levels(game, Generate(seed=seed, difficulty="easy", count=2)),
                )
            )
        ]
        while len(runs) < 40 and (legal := game.legal_actions(runs[-1])):
            good = game.solver.solve(runs[-1], 10**6).actions[:1]
            runs.append(after(game, runs[-1], rng.choice([*legal, *good * 3])))
        for run, found in zip(runs, review(game, runs, 10**6), strict=True):
            assert found.distance == distance(run)
            moves = {one: after(game, run, one) for one in game.legal_actions(run) if one != "undo"}
            best = [
                action
                for action, moved in moves.items()
                if moved.level > run.level
                or moved.status == "completed"
                or (found.distance and distance(moved) == found.distance - 1)
            ]
            assert [*found.best] == best


def test_a_session_and_its_link_replay_without_the_key(shared):
    api, key = shared("--api-key", "key"), {"Authorization": "Bearer key"}
    made = api.post(f"{P}/sessions", json={"levels": [MIRROR, ENDLESS]}, headers=key)
    session = made.headers["location"]
    api.post(f"{session}/batch", json={"actions": ["A h", "next-room", "A h", "A v", "A h"]})
    body = {"save": api.get(f"{session}/save").json(), "frames": True, "distances": True}
    whole = api.post(f"{P}/replay", json=body, headers=key).json()
    assert [whole["start_distance"], *(one["distance"] for one in whole["frames"])] == [
        1,
        0,
        1,
        2,
        1,
        0,
    ]
    down = FLIP | {"axis": "vertical"}
    assert [one["best"] for one in whole["frames"]] == [
        FLIP,
        {"type": "next-room"},
        down,
        down,
        FLIP,
    ]
    for path in session, api.post(f"{session}/share").json()["url"]:
        assert api.get(f"{path}/replay?distances=true").json() == whole
        page = api.get(f"{path}/replay?first_frame=3&distances=true").json()
        assert (page["start_distance"], page["frames"]) == (2, whole["frames"][3:])
        assert "distance" not in api.get(f"{path}/replay").text
    refused(api.get(f"{session}/replay?first_frame=-1"), "invalid_request")


def test_distances_are_refused_wherever_a_hint_would_be(api, shared):
    hintless = shared("--no-hints")
    for server, body, code in [
        (api, {"ranked": {}}, "ranked_session"),
        (api, {"forbid": ["hint"]}, "not_permitted"),
        (hintless, {}, "hints_disabled"),
    ]:
        session = server.new(P, **body)
        for path in session, server.post(f"{session}/share").json()["url"]:
            problem = refused(server.get(f"{path}/replay?distances=true"), code)
            assert code != "ranked_session" or "distances" in problem["detail"]
            assert server.get(f"{path}/replay").json()["frames"] == []
    refused(hintless.post(f"{P}/replay", json={"actions": [], "distances": True}), "hints_disabled")


@pytest.mark.parametrize("level", [WORST, UNSOLVABLE])
def test_what_is_not_known_is_null(shared, level):
    body = {"levels": [level], "actions": ["A h"], "frames": True, "distances": True}
    (frame,) = shared("--search-budget", 20_000).post(f"{P}/replay", json=body).json()["frames"]
    assert (frame["distance"], frame["best"]) == (None, None)
