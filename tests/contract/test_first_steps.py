import pytest

from tests.support.samples import G, P


@pytest.mark.parametrize(("game", "outcome"), [(G, "advanced"), (P, "flipped")])
def test_the_untouched_examples_make_good_moves(api, game, outcome):
    paths = api.get("/openapi.json").json()["paths"]

    def example(route):
        content = paths[f"{game}/sessions{route}"]["post"]["requestBody"]["content"]
        return content["application/json"]["examples"]["example"]["value"]

    session = api.new(game, **example(""))
    result = api.post(f"{session}/actions", json=example("/{session_id}/actions")).json()
    batch = api.post(f"{session}/batch", json=example("/{session_id}/batch")).json()
    assert [one["outcome"] for one in (result, *batch["outcomes"])] == [outcome] * 3


def test_the_operations_are_listed_as_people_play(api):
    paths = api.get("/openapi.json").json()["paths"]
    listed = [
        one["summary"] for path in paths if path.startswith(P) for one in paths[path].values()
    ]
    assert listed[:4] == ["Start a session", "Play an action", "Read a session", "Delete a session"]
