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
