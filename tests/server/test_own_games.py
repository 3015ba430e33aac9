"""Games from outside the package. `.ci/test_installed_game.py` plays an installed one every way."""

import json

import pytest
from websockets.sync.client import connect

from tests.support.api import eventually, refused
from tests.support.processes import flipgames
from tests.support.samples import ROOT, P

ICE, NEW_RULES, BRITTLE = (
    f"tests.support.thin_ice:{n}" for n in ("ThinIce", "NewRules", "Brittle")
)
T = "/v1/games/thin-ice"


@pytest.fixture
def ice(shared):
    return shared("--game", f"{ICE},{BRITTLE}")


def test_only_the_games_that_are_named_are_served(ice):
    assert [game["id"] for game in ice.get("/v1/games").json()["games"]] == ["thin-ice", "brittle"]
    detail = refused(ice.get(f"{P}/sessions/stored"), "not_found")["detail"]
    assert detail.startswith("This server does not serve that game; it has thin-ice, brittle.")


def test_a_game_with_irreversible_moves_conforms(ice):
    report = flipgames("conform", ice.url, "--game", ICE, cwd=ROOT)
    assert report.stdout.startswith("The profile full holds.\n"), report.stdout + report.stderr


def test_what_a_game_lacks_is_refused_with_the_reason(ice):
    for route in "sessions", "scorecards":
        problem = refused(
            ice.post(f"{T}/{route}", json={"generate": {"seed": 1}}), "invalid_request"
        )
        assert problem["errors"][0]["pointer"] == "/generate"
        assert problem["detail"].startswith("Thin Ice has no generator, so ")
    problem = refused(
        ice.post(f"{T}/sessions", json={"levels": [{"size": [0, 1]}]}), "invalid_level"
    )
    assert problem["detail"] == "At /levels/0: A side is from 1 to 40."
    for command in "solve --seed 1", "eval optimal --seeds 1", "levels generate":
        name, *rest = command.split(" --")[0].split()
        arguments = [name, *rest, ICE] if name == "levels" else [name, ICE, *command.split()[1:]]
        assert "Thin Ice has no generator" in flipgames(*arguments, cwd=ROOT).stderr


def test_only_actions_are_typed_as_actions_and_no_authors_name_takes_ours(ice):
    for document in "openapi.json", "openapi-sdk.json":
        schemas = ice.get(f"/{document}").json()["components"]["schemas"]
        assert "Session" not in schemas
        position = schemas["ThinIceState"]["properties"]["position"]
        assert [*position["properties"]["skater"]["properties"]] == ["x", "y"]
    typed = {
        field
        for schema in schemas.values()
        for field, kind in schema.get("properties", {}).items()
        if 'ThinIceAction"' in json.dumps(kind)
    }
    assert typed == {"action", "actions", "best", "legal_actions"}
    assert schemas["ThinIceAction"]["enum"][:2] == ["North", "South"]
    assert "thin-ice" in ice.get("/asyncapi.json").text


@pytest.mark.logs_a_traceback
@pytest.mark.parametrize("any_store", ["memory", "sqlite", "redis"], indirect=True)
def test_a_games_exception_is_a_500_that_changes_nothing(serve, any_store):
    api = serve("--game", BRITTLE, "--store", any_store)
    session = api.new("/v1/games/brittle")
    before = api.post(f"{session}/batch", json={"actions": ["East", "South"]}).json()["session"]
    refused(api.act(session, "West", key="k"), "internal_error")
    actions = ["undo", "South", "West"]
    refused(api.post(f"{session}/batch", json={"actions": actions}), "internal_error")
    with connect(f"{api.url.replace('http', 'ws')}{session}/ws", proxy=None) as live:
        live.recv(30)
        live.send(json.dumps({"type": "action", "action": "West"}))
        assert json.loads(live.recv(30))["code"] == "internal_error"
    assert api.get(session).json() == before
    steps = [{"session_id": before["id"], "action": action} for action in ("West", "undo")]
    failed, played = api.post("/v1/games/brittle/steps", json={"steps": steps}).json()["results"]
    assert (failed["code"], played["outcome"]) == ("internal_error", "undone")
    eventually(lambda: "The ice gave way" in api.log.read_text())


@pytest.mark.parametrize("shared_store", ["sqlite", "redis"], indirect=True)
def test_stored_sessions_outlast_a_change_of_rules_and_the_games_absence(serve, shared_store):
    first, changed, without = (
        serve("--game", game, "--store", shared_store) for game in (ICE, NEW_RULES, "gap-flip")
    )
    session, newer = first.new(T), changed.new(T)
    before = first.act(session, "East").json()["session"]
    for answer in changed.get(session), changed.act(session, "South"):
        assert "version 1 of Thin Ice's rules" in refused(answer, "rules_changed")["detail"]
    refused(first.get(newer), "rules_changed")
    save = first.get(f"{session}/save").json()
    refused(changed.post(f"{T}/sessions", json={"save": save}), "unsupported_save_version")
    refused(without.get(session), "not_found")
    refused(without.delete(session.replace(T, P)), "session_not_found")
    assert first.get(session).json() == before


def test_a_game_with_no_generator_is_scored_on_its_campaign(tmp_path):
    run = flipgames("eval", ICE, "optimal", "--json", "--out", tmp_path / "run", cwd=ROOT)
    assert (
        json.loads(run.stdout)["totals"][0] | {"score": 1, "par": 11}
        == json.loads(run.stdout)["totals"][0]
    )
    assert flipgames("verify", tmp_path / "run", "--game", ICE, cwd=ROOT).returncode == 0


def test_a_level_file_keeps_the_case_of_a_games_own_keys(tmp_path):
    marks = {"A": {"x": 0, "y": 0}, "a": {"x": 1, "y": 0}}
    (file := tmp_path / "pond.json").write_text(
        json.dumps({"Levels": [{"SIZE": [2, 2], "marks": marks}]})
    )
    assert "solvable  3" in flipgames("levels", "check", file, "--game", ICE, cwd=ROOT).stdout
    both = flipgames("levels", "check", file, "--game", ICE, "--game", BRITTLE, cwd=ROOT)
    assert "These levels fit thin-ice and brittle. Name the game with --game." in both.stderr


def test_a_games_own_field_named_solution_stays_part_of_its_level(serve):
    api, game = serve("--game", "tests.support.thin_ice:Spelling"), "/v1/games/spelling"
    session = api.new(game, levels=[{"solution": "abba"}], ranked={})
    assert api.get(f"{session}/save").json()["levels"] == [{"par": 4, "solution": "abba"}]
    problem = refused(api.post(f"{game}/sessions", json={"ranked": {}}), "invalid_level")
    assert problem["detail"].startswith("Level 2 states a par of 1, but its true par is 2.")


def test_an_own_games_solution_gives_its_par_and_is_never_shown(serve):
    api = serve("--game", ICE, "--search-budget", 1)
    level = {"size": [2, 2], "solution": ["east", "south", "west"]}
    session = api.new(T, levels=[level], ranked={})
    assert api.get(f"{session}/record").json()["par_proven"] is False
    assert api.get(f"{session}/save").json()["levels"] == [{"par": 3, "size": [2, 2], "marks": {}}]


def test_a_save_of_format_2_still_opens(ice):
    save = json.loads((ROOT / "tests" / "fixtures" / "save-v2-own-game.json").read_text())
    assert (save["format_version"], len(save["digest"])) == (2, 24)
    assert ice.get(f"{ice.new(T, save=save)}/save").json() == save
