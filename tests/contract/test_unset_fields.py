"""Unity's serializer writes "" and [] for the fields that were not set."""

import json

import pytest
from jsonschema import Draft202012Validator

from tests.support.samples import MIRROR, ROOT, P

CONTRACT = json.loads((ROOT / "schemas/openapi.json").read_text())
SAVE = json.loads((ROOT / "schemas/saves/gap-flip/completed.json").read_text())
SEED = {"seed": 7}


def is_in_the_contract(path, body):
    content = CONTRACT["paths"][path]["post"]["requestBody"]["content"]["application/json"]
    schema = {**content["schema"], "components": CONTRACT["components"]}
    return Draft202012Validator(schema).is_valid(body)


def without_ids(answer):
    return {
        name: value for name, value in answer.json().items() if name in ("state", "level_count")
    }


@pytest.mark.parametrize(
    ("route", "body", "unset"),
    [
        ("sessions", {"generate": SEED}, {"levels": [], "forbid": [], "title": ""}),
        ("sessions", {"generate": SEED}, {"generate": {**SEED, "difficulty": ""}}),
        ("sessions", {"save": SAVE}, {"levels": []}),
        ("scorecards", {"generate": SEED}, {"suite": "", "levels": []}),
        ("scorecards", {"levels": [MIRROR]}, {"suite": ""}),
        ("replay", {"save": SAVE}, {"levels": [], "actions": []}),
        ("replay", {"actions": []}, {}),
    ],
)
def test_an_empty_value_is_left_out(api, route, body, unset):
    plain, full = (api.post(f"{P}/{route}", json=one) for one in (body, body | unset))
    assert full.is_success and without_ids(full) == without_ids(plain)
    assert is_in_the_contract(f"{P}/{route}", body | unset)


@pytest.mark.parametrize(
    ("route", "body"),
    [
        ("sessions", {"levels": []}),
        ("sessions", {"levels": "", "generate": SEED}),
        ("sessions", {"levels": [MIRROR], "generate": ""}),
        ("scorecards", {"suite": "", "levels": []}),
        ("replay", {"levels": [], "actions": ["A h"]}),
        ("replay", {}),
    ],
)
def test_one_that_may_be_meant_is_refused(api, route, body):
    assert api.post(f"{P}/{route}", json=body).status_code == 422
    assert not is_in_the_contract(f"{P}/{route}", body)


def test_a_command_may_have_a_flips_fields_empty(api):
    session = api.new(P)
    api.post(f"{session}/actions", json={"action": "A h"})
    body = {"action": {"type": "undo", "token": "", "axis": ""}}
    assert api.post(f"{session}/actions", json=body).json()["outcome"] == "undone"
    assert is_in_the_contract(f"{P}/sessions/{{session_id}}/actions", body)
