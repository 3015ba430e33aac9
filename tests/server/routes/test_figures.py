"""Generator 2, by every way in."""

import json

import pytest

from flipgames import sim
from flipgames.client import Client
from flipgames.engine.generate import Generate
from flipgames.engine.levels import generate_levels
from tests.support.api import fits, refused
from tests.support.processes import flipgames
from tests.support.samples import FIXTURES, GAP, G, P
from tools.transcripts import gap_oracle as oracle

FIGURES = {"width": 7, "height": 4, "walls": 6, "tokens": 2, "par": 14}


@pytest.mark.parametrize(
    "figures", [FIGURES, {"width": 1, "height": 9, "walls": 0, "tokens": 5, "par": 1}]
)
def test_a_room_has_exactly_its_figures(figures):
    for level in generate_levels(
        GAP, Generate(seed=3, difficulty="easy", count=5, version=2, **figures)
    ):
        cells = "".join(level.start)
        par = len(oracle.shortest(level.start, level.goal))
        found = (
            len(level.start[0]),
            len(level.start),
            cells.count("#"),
            sum(map(str.isalpha, cells)),
        )
        assert (*found, par, level.par) == (*figures.values(), par)


def test_a_seed_gives_the_same_levels_for_ever(api):
    for vector in json.loads((FIXTURES / "generator-v2.json").read_text()):
        request = {"seed": 7, "difficulty": "easy", "count": 2, "version": 2, **vector["figures"]}
        session = api.new(f"/v1/games/{vector['game']}", generate=request)
        assert api.get(f"{session}/save").json()["levels"] == vector["levels"]


def test_every_way_in_gives_the_same_room(api, tmp_path):
    flags = [word for name, value in FIGURES.items() for word in (f"--{name}", value)]
    (level,) = json.loads(flipgames("levels", "generate", "gap-flip", *flags).stdout)["levels"]
    with Client(api.url) as client:
        game = client.gap_flip
        assert game.create(seed=0, **FIGURES).state == sim.start("gap-flip", **FIGURES).state
        (session,) = game.create_scorecard(seed=0, **FIGURES).sessions
        assert game.save(session)["levels"] == [level | {"name": "Medium"}]
    flipgames("eval", "gap-flip", "optimal", "--seeds", 0, *flags, "--out", tmp_path)
    flipgames("show", tmp_path, 1, "--save", tmp_path / "save.json")
    assert json.loads((tmp_path / "save.json").read_text())["levels"] == [level]
    assert "--width: " in flipgames("solve", "gap-flip", "--width", 17).stderr


@pytest.mark.parametrize(
    ("game", "figures", "pointer", "advice"),
    [
        (P, {"width": 3, "height": 3, "par": 90}, "par", "lower par, fewer walls or a larger"),
        (P, {"width": 16, "height": 16, "tokens": 8, "par": 40}, "par", "too many positions"),
        (P, {"width": 2, "height": 2, "walls": 2}, "walls", "leave no free cell"),
        (P, {"obstacles": 3}, "obstacles", "Leave out obstacles"),
        (G, {"par": 3}, "par", "takes obstacles"),
    ],
)
def test_what_cannot_be_made_says_what_to_change(shared, game, figures, pointer, advice):
    api, body = shared("--search-budget", 20_000), {"generate": {"seed": 0, **figures}}
    for route in "sessions", "scorecards":
        problem = refused(api.post(f"{game}/{route}", json=body), "no_such_level")
        assert (problem["errors"][0]["pointer"], advice in problem["detail"]) == (
            f"/generate/{pointer}",
            True,
        )


def test_version_1_takes_no_figures(api):
    body = {"generate": {"seed": 0, "version": 1, "par": 3}}
    refused(api.post(f"{P}/sessions", json=body), "invalid_request")
    assert not fits("GapFlipCreateRequest", body)


def test_a_par_that_arithmetic_rules_out_is_refused_without_a_search(api):
    generate = {"seed": 1, "width": 16, "height": 16, "walls": 254, "tokens": 1, "par": 2}
    problem = refused(api.post(f"{P}/sessions", json={"generate": generate}), "no_such_level")
    assert problem["detail"].startswith("Such a room has only 2 positions")
