import json
import re

import pytest
from jsonschema import Draft202012Validator

from flipgames.errors.codes import STATUSES
from flipgames.games import GAMES
from tests.support.api import OPENAPI
from tests.support.samples import ROOT
from tools.code import generated_modules
from tools.files import published_files

SCHEMAS = ROOT / "schemas"


def test_the_published_files_are_what_the_models_and_the_oracle_give():
    made = published_files()
    published = {
        path.relative_to(SCHEMAS).as_posix(): path.read_text() for path in SCHEMAS.rglob("*.json")
    }
    drifted = [
        name for name in made.keys() | published.keys() if made.get(name) != published.get(name)
    ]
    assert not drifted, "run make schemas"


def test_a_server_publishes_the_same_document(api):
    assert api.get("/openapi.json").json() == OPENAPI
    for name in "openapi-sdk.json", "asyncapi.json":
        published, served = json.loads((SCHEMAS / name).read_text()), api.get(f"/{name}").json()
        assert served == {**published, "servers": served["servers"]}
    assert served["servers"]["websocket"]["host"] == api.base_url.netloc.decode()
    assert OPENAPI["openapi"].startswith("3.1")


def test_names_are_readable_and_everything_is_described():
    operations = [one for path in OPENAPI["paths"].values() for one in path.values()]
    assert len({one["operationId"] for one in operations}) == len(operations)
    for operation in operations:
        assert re.fullmatch(r"[a-z]+(_[a-z]+){1,4}", operation["operationId"])
        assert operation["summary"]
    for name, schema in OPENAPI["components"]["schemas"].items():
        assert name.isalpha()
        assert "description" in schema or "oneOf" in schema
    references = set(re.findall(r'"#/components/schemas/(\w+)"', json.dumps(OPENAPI)))
    assert references <= OPENAPI["components"]["schemas"].keys()


@pytest.mark.parametrize("game", [game.id for game in GAMES])
def test_the_standalone_schemas_fit_real_documents_and_no_others(api, game):
    session = api.new(f"/v1/games/{game}")
    action = api.get(session).json()["legal_actions"][0]
    result = api.act(session, action).json()
    documents = {
        f"{game}/action": action,
        f"{game}/result": result,
        f"{game}/session": result["session"],
        f"{game}/state": result["session"]["state"],
        f"{game}/save": api.get(f"{session}/save").json(),
        f"{game}/level-file": json.loads((ROOT / "levels" / f"{game}.json").read_text()),
        f"{game}/client-frame": {"type": "action", "action": action},
        f"{game}/server-frame": {"type": "result", **result},
        "problem": api.get("/nothing").json(),
    }
    for name, document in documents.items():
        schema = json.loads((SCHEMAS / f"{name}.schema.json").read_text())
        Draft202012Validator.check_schema(schema)
        Draft202012Validator(schema).validate(document)
        assert Draft202012Validator(schema).is_valid({}) == (name == "gravity-flip/action")


def test_the_transcripts_cover_every_outcome_operation_and_code_that_a_client_can_provoke():
    for game in GAMES:
        texts = [path.read_text() for path in (SCHEMAS / "transcripts" / game.id).iterdir()]
        steps = [step for text in texts for step in json.loads(text)["steps"]]
        answers = [step["expect"].get("json", {}) for step in steps]
        assert {one.get("outcome") for one in answers} == {
            *game.outcomes,
            "restarted",
            "loaded",
            None,
        }
        # A transcript cannot send broken or stalled HTTP, a proxy has its own limits on hosts and
        # headers, and the 5xx codes are the server's own troubles.
        left_out = {"malformed_request", "request_timeout", "host_not_allowed", "headers_too_large"}
        left_out.add("rate_limited")  # It would refuse the other transcripts too.
        left_out.add("read_only")  # Only a WebSocket gives it, and a probe checks that.
        left_out.add("rules_changed")  # It takes a new version of an author's game.
        codes = {code for code, status in STATUSES.items() if status < 500} - left_out
        assert {one.get("code") for one in answers} == {*codes, None}
        asked = {
            (
                s["request"]["method"].lower(),
                re.sub(r"\{\{\w+\}\}", "*", s["request"]["path"].partition("?")[0]),
            )
            for s in steps
        }
        for path, operations in OPENAPI["paths"].items():
            if game.id in path and not path.endswith(("/events", ".png")):  # Probes check those.
                assert {(method, re.sub(r"{\w+}", "*", path)) for method in operations} <= asked


@pytest.mark.parametrize(
    ("name", "state", "distance"),
    [
        ("gravity-flip/deadlocked", {"status": "deadlocked"}, None),
        ("gravity-flip/one-step-from-the-end", {"status": "playing", "level": 5}, 1),
        ("gravity-flip/completed", {"status": "completed", "score": 1000}, 0),
        ("gap-flip/one-step-from-the-end", {"status": "playing", "level": 10}, 1),
        ("gap-flip/last-room-solved", {"status": "solved", "level": 10}, 0),
        ("gap-flip/completed", {"status": "completed"}, 0),
    ],
)
def test_each_named_save_opens_in_the_state_that_it_is_named_for(api, name, state, distance):
    save = json.loads((SCHEMAS / "saves" / f"{name}.json").read_text())
    session = api.new(f"/v1/games/{save['game']}", save=save)
    assert api.get(session).json()["state"].items() >= state.items()
    assert api.get(f"{session}/hint").json()["distance"] == distance


def test_the_dicts_and_the_sync_client_are_what_the_models_and_the_async_client_give():
    for path, text in generated_modules().items():
        assert path.read_text() == text, f"Run make schemas, since {path.name} is out of date."
