import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import flipgames.gym  # noqa: F401
from tests.support.samples import G, P

GRAVITY, GAP = "flipgames/GravityFlip-v1", "flipgames/GapFlip-v1"


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", [GRAVITY, GAP])
@pytest.mark.parametrize("difficulty", ["easy", "expert"])
def test_gymnasiums_own_checker_passes(name, difficulty):
    check_env(gymnasium.make(name, difficulty=difficulty, render_mode="ansi").unwrapped)


@pytest.mark.parametrize(("name", "game"), [(GRAVITY, G), (GAP, P)])
def test_a_seed_is_the_servers_level_and_its_hint_wins(api, name, game):
    def index(action):
        if game == G:
            return ["advance", "flip-advance"].index(action)
        return 2 * "ABC".index(action["token"]) + (action["axis"] == "vertical")

    env = gymnasium.make(name, difficulty="hard", render_mode="ansi")
    _, info = env.reset(seed=0)
    session = api.new(game, generate={"seed": 0, "difficulty": "hard"})
    assert env.render() == api.get(f"{session}/board").text
    assert list(np.flatnonzero(info["action_mask"])) == list(
        map(index, api.get(session).json()["legal_actions"])
    )
    steps = [
        env.step(index(action))[1:3] for action in api.get(f"{session}/hint").json()["actions"]
    ]
    assert steps == [(-0.01, False)] * (len(steps) - 1) + [(1.0, True)]


def test_a_room_is_observed_as_planes(api):
    planes, _ = gymnasium.make(GAP).reset(seed=3)
    state = api.get(api.new(P, generate={"seed": 3, "difficulty": "easy"})).json()["state"]
    assert planes[0].sum() == "".join(state["grid"]).count(".")
    places = [
        [*token[field].values()][::-1]
        for field in ("position", "goal")
        for token in state["tokens"]
    ]
    assert np.argwhere(planes[1:]).tolist() == [
        [plane, *yx] for plane, yx in zip((0, 1, 3, 4), places, strict=True)
    ]


def test_a_corridor_shows_its_collisions_and_a_deadlock_costs_one():
    env = gymnasium.make(GRAVITY)
    planes, _ = env.reset(seed=0)

    def blocked():
        row, column = np.argwhere(planes[1])[0]
        return 0 if planes[0, row, column + 1] else 1

    planes, reward, over, _, info = env.step(blocked())
    assert (info["outcome"], reward, over) == ("collided", -0.01, False)
    assert (planes[2, :, 1] == planes[0, :, 1]).all()
    planes, *_ = env.step(1 - blocked())
    planes, reward, over, _, info = env.step(blocked())
    assert (reward, over, planes[2].sum(), info["action_mask"].tolist()) == (-1.0, True, 2, [0, 0])


def test_bad_arguments_are_named():
    with pytest.raises(ValueError, match="easy, medium"):
        gymnasium.make(GAP, difficulty="nightmare")
    env = gymnasium.make(GAP).unwrapped
    env.reset(seed=0)
    with pytest.raises(ValueError, match="0 to 5"):
        env.step(-1)


def test_a_difficulty_may_be_in_any_letter_case():
    one, other = (gymnasium.make("flipgames/GapFlip-v1", difficulty=d) for d in ("easy", "Easy"))
    assert (one.reset(seed=3)[0] == other.reset(seed=3)[0]).all()


def test_a_numpy_integer_is_a_seed():
    env = gymnasium.make("flipgames/GapFlip-v1")
    observation, info = env.reset(seed=np.int64(3))
    assert (observation == env.reset(seed=3)[0]).all()
    assert repr(info["level_seed"]) == "3"
