"""What a session allows, what it hides, and the results that a back end collects."""

import pytest

from flipgames.engine.tally import Tally
from tests.support.samples import GAP, MIRROR, P, after, open_run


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
    tally = Tally(9, (1, 1), "", 1.0, cleared=(1,)).after(run, [after(GAP, run, "A h")], 5.0)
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
