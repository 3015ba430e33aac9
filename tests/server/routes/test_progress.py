from tests.support.samples import MIRROR, G, P


def progress(api, session):
    return [tuple(level.values()) for level in api.get(f"{session}/progress").json()["levels"]]


def test_a_solved_room_is_cleared_until_it_is_undone(api):
    session = api.new(P, levels=[{**MIRROR, "name": "One", "par": 1}, MIRROR, MIRROR])
    api.post(f"{session}/batch", json={"actions": ["A h"] * 3 + ["next-room", "A v", "A h"]})
    first, last = ("One", "cleared", 3, 1), (None, "ahead", 0, None)
    assert progress(api, session) == [first, (None, "cleared", 1, None), last]
    api.act(session, "undo")
    assert progress(api, session) == [first, (None, "playing", 0, None), last]


def test_a_collision_is_a_move_and_a_corridors_par_is_its_length(api):
    session = api.new(G, levels=[{"obstacles": ["ceiling", "floor"]}] * 3)
    actions = ["advance", "advance", "advance", "flip-advance", "advance", "flip-advance"]
    api.post(f"{session}/batch", json={"actions": [*actions, "flip-advance"]})
    assert [level[1:] for level in progress(api, session)] == [
        ("cleared", 3, 2),
        ("cleared", 2, 2),
        ("playing", 1, 2),
    ]
