import pytest

from tests.support.api import fits, refused
from tests.support.samples import ENDLESS, MIRROR, G, P, save_of

SAVE = save_of("gap-flip", [MIRROR], ["A h"])


@pytest.mark.parametrize(
    ("game", "actions"),
    [(P, ["A h", "jump", "next-room", "A v"]), (G, ["advance", "advance", "advance", 7])],
)
def test_frames_are_what_a_player_would_have_been_shown(api, game, actions):
    session = api.new(game)
    start = api.get(session).json()["state"]
    shown = [api.act(session, action).json() for action in actions]
    for result in shown:
        now = result.pop("session")
        result |= {"state": now["state"], "status_text": now["status_text"]}
    answer = api.post(f"{game}/replay", json={"actions": actions, "frames": True}).json()
    assert (answer["start"], answer["frames"], answer["next_frame"]) == (start, shown, None)
    body = {"save": api.get(f"{session}/save").json(), "frames": True}
    from_save = api.post(f"{game}/replay", json=body).json()
    assert from_save["frames"] == [one for one in shown if one["changed"]]
    assert from_save["state"] == answer["state"]
    assert api.post(f"{game}/replay", json={"actions": []}).json().keys() == {"outcomes", "state"}


def test_pages_of_frames_join_up(api):
    body = {"save": save_of("gap-flip", [ENDLESS], ["A h"] * 2001), "frames": True}
    pages, first = [], 0
    while first is not None:
        pages.append(api.post(f"{P}/replay", json={**body, "first_frame": first}).json())
        first = pages[-1]["next_frame"]
    assert [(one["start"]["moves"], len(one["frames"])) for one in pages] == [
        (0, 1000),
        (1000, 1000),
        (2000, 1),
    ]
    moves = [frame["state"]["moves"] for page in pages for frame in page["frames"]]
    assert moves == list(range(1, 2002))
    beyond = api.post(f"{P}/replay", json={**body, "first_frame": 2**40}).json()
    assert (beyond["frames"], beyond["next_frame"], beyond["start"]) == ([], None, beyond["state"])


@pytest.mark.parametrize(
    "body",
    [
        {},
        {"save": SAVE, "actions": ["A h"]},
        {"save": SAVE, "levels": [MIRROR]},
        {"save": SAVE, "frames": 1},
    ],
)
def test_the_contract_and_the_server_refuse_the_same_requests(api, body):
    refused(api.post(f"{P}/replay", json=body), "invalid_request")
    assert not fits("GapFlipReplayRequest", body)


def test_a_save_is_held_to_the_same_rules_as_in_a_load(api):
    for change, code in (
        ({"actions": ["A v"]}, "invalid_save"),
        ({"format_version": 9}, "unsupported_save_version"),
    ):
        refused(api.post(f"{P}/replay", json={"save": SAVE | change}), code)
