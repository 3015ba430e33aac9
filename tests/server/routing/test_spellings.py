"""Requests as typed languages and people write them. The contract agrees with the server."""

import json

import pytest

from flipgames.files.reading import read_levels
from flipgames.games import GAMES
from tests.support.api import fits, refused
from tests.support.samples import ENDLESS, MIRROR, P, save_of
from tests.support.streams import socket

UNDO = {"type": "undo", "token": None, "axis": None}


@pytest.mark.parametrize(
    ("body", "name"),
    [
        ({"levels": None, "generate": None, "save": None}, "Mirror"),
        ({"levels": [{**ENDLESS, "name": None, "par": None}], "generate": None}, None),
        (
            {
                "levels": None,
                "generate": {"seed": 1, "difficulty": None, "count": None, "version": None},
                "save": None,
            },
            "Medium 1.1",
        ),
    ],
)
def test_null_in_a_create_means_left_out(api, body, name):
    assert fits("GapFlipCreateRequest", body)
    assert api.get(api.new(P, **body)).json()["state"]["name"] == name


def test_null_in_an_action_or_a_frame_means_left_out(api):
    session = api.new(P, levels=[ENDLESS])
    body = {"action": UNDO, "expected_version": None}
    assert fits("GapFlipActionRequest", body)
    assert api.post(f"{session}/actions", json=body).json()["outcome"] == "nothing_to_undo"
    batch = api.post(f"{session}/batch", json={"actions": ["A h", UNDO]}).json()
    assert batch["outcomes"][1]["outcome"] == "undone"
    restart = {"type": "restart", "action": None, "expected_version": None, "request_id": None}
    assert fits("GapFlipClientFrame", restart)
    with socket(api, session) as frames:
        next(frames)
        assert frames.ask(restart)["outcome"] == "restarted"
        assert frames.ask({**restart, "action": "A h"})["code"] == "invalid_request"


@pytest.mark.parametrize(
    ("action", "pointer"),
    [
        ({**UNDO, "tokn": None}, "/action/tokn"),
        ({**UNDO, "token": "A"}, "/action/token"),
        ({"type": "flip", "token": "A", "axis": None}, "/action/axis"),
    ],
)
def test_null_excuses_no_misspelt_misplaced_or_required_field(api, action, pointer):
    assert not fits("GapFlipActionRequest", {"action": action})
    problem = refused(api.act(api.new(P), action), "invalid_request")
    assert problem["errors"][0]["pointer"] == pointer


@pytest.mark.parametrize(
    "body", [{"levls": None}, {"levels": [MIRROR], "generate": {"seed": 1}, "save": None}]
)
def test_a_create_still_takes_one_known_source(api, body):
    assert not fits("GapFlipCreateRequest", body)
    refused(api.post(f"{P}/sessions", json=body), "invalid_request")


@pytest.mark.parametrize("difficulty", ["Easy", " EASY\n"])
def test_a_difficulty_may_be_in_any_letter_case(api, difficulty):
    generate = {"seed": 1, "difficulty": difficulty}
    assert fits("Generate", generate)
    assert api.get(api.new(P, generate=generate)).json()["state"]["name"] == "Easy 1.1"


def test_an_unknown_difficulty_is_told_the_known_ones(api):
    generate = {"seed": 1, "difficulty": "Simple"}
    assert not fits("Generate", generate)
    problem = refused(api.post(f"{P}/sessions", json={"generate": generate}), "invalid_request")
    assert "'easy', 'medium', 'hard' or 'expert'" in problem["detail"]


@pytest.mark.parametrize("extra", [{"format_version": 1}, {"$schema": "level-file.schema.json"}])
def test_a_level_file_is_a_body_as_it_is(api, tmp_path, extra):
    file = {**extra, "levels": [{**MIRROR, "name": "Mine"}]}
    assert fits("GapFlipCreateRequest", file)
    assert api.get(api.new(P, **file)).json()["state"]["name"] == "Mine"
    assert api.post(f"{P}/levels/check", json=file).json()["levels"][0]["par"] == 1
    (tmp_path / "mine.json").write_text(json.dumps(file))
    assert read_levels(tmp_path / "mine.json", GAMES)[1][0].name == "Mine"


def test_a_newer_level_file_is_called_that(api):
    answer = api.post(f"{P}/sessions", json={"format_version": 2, "rooms": []})
    assert "newer" in refused(answer, "invalid_level")["detail"]


@pytest.mark.parametrize(
    ("route", "body", "field"),
    [
        (f"{P}/sessions", save_of("gap-flip", [MIRROR], []), "save"),
        ("{}/load", save_of("gap-flip", [MIRROR], []), "save"),
        ("{}/actions", {"type": "flip", "token": "A", "axis": "horizontal"}, "action"),
        ("{}/actions", "A h", "action"),
        ("{}/preview", UNDO, "action"),
        ("{}/batch", ["A h"], "actions"),
        (f"{P}/sessions", [MIRROR], "levels"),
        (f"{P}/sessions", {"seed": 1}, "generate"),
    ],
)
def test_a_bare_value_is_shown_how_to_wrap_it_and_that_works(api, route, body, field):
    path = route.format(api.new(P))
    problem = refused(api.post(path, json=body), "invalid_request")
    assert f'{{"{field}": ...}}' in problem["detail"]
    assert [error["detail"] for error in problem["errors"]] == [problem["detail"]]
    assert api.post(path, json={field: body}).is_success


def test_no_wrapping_is_advised_that_would_not_help(api):
    session = api.new(P)
    for route, body in ("restart", "A h"), ("actions", {"type": "action", "action": "A h"}):
        assert (
            "Wrap"
            not in refused(api.post(f"{session}/{route}", json=body), "invalid_request")["detail"]
        )
