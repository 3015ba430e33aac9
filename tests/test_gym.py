import hashlib
import json
import random
from itertools import product

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence

import flipgames.gym
from tests.support.samples import MIRROR, WORST, G, P, random_room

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


def fingerprint(name):
    env, digest = gymnasium.make(name), hashlib.sha256()
    rng, step = np.random.RandomState(0), env.reset(seed=5)
    for _ in range(1000):
        info = step[-1]
        digest.update(step[0].tobytes() + info["action_mask"].tobytes())
        digest.update(repr((step[1:-1], info["level_seed"], info.get("outcome"))).encode())
        step = env.reset() if any(step[2:4]) else env.step(rng.randint(env.action_space.n))
    return digest.hexdigest()[:16]


def test_the_default_episodes_are_those_of_the_first_release():
    assert [fingerprint(name) for name in (GRAVITY, GAP)] == [
        "2353565e9c06bfb1",
        "ba96a7868c858cb1",
    ]


def test_own_levels_are_drawn_from_or_picked(tmp_path):
    rooms = [{"start": ["B.."], "goal": ["..B"]}, {"start": ["A.."], "goal": [".A."]}]
    (tmp_path / "rooms.json").write_text(json.dumps({"levels": rooms}), encoding="utf-16")
    for levels in rooms, tmp_path / "rooms.json", str(tmp_path / "rooms.json"):
        env = gymnasium.make(GAP, levels=levels)
        assert {env.reset(seed=seed)[1]["level"] for seed in range(20)} == {0, 1}
        assert env.reset(options={"level": np.int64(1)})[1]["par"] == -1
        planes, info = env.reset(options={"level": 0})
        assert (info["par"], planes[2, 0, 0], planes[5, 0, 2]) == (1, 1, 1)
        assert env.step(2)[1:3] == (1.0, True)


def test_a_pool_keeps_off_the_seeds_of_tests_and_each_level_is_made_once(monkeypatch):
    made, generate = [], flipgames.gym.levels.generate_levels
    monkeypatch.setattr(
        flipgames.gym.levels, "generate_levels", lambda *a: made.append(a[1].seed) or generate(*a)
    )
    envs = [gymnasium.make(GRAVITY, pool=3, difficulty="medium") for _ in range(2)]
    episodes = [env.reset(seed=seed) for seed in range(20) for env in envs]
    assert sorted(made) == [10**9, 10**9 + 1, 10**9 + 2]
    for planes, info in episodes:
        fresh, _ = gymnasium.make(GRAVITY, difficulty="medium").reset(seed=info["level_seed"])
        assert ((planes == fresh).all(), info["level_seed"], info["par"]) == (
            True,
            10**9 + info["level"],
            12,
        )


@pytest.mark.parametrize("make", [gymnasium.make, gymnasium.make_vec])
@pytest.mark.parametrize(
    ("name", "arguments", "options", "cause"),
    [
        (GAP, {}, {"difficulty": "hard"}, "Unknown option 'difficulty'"),
        (GAP, {}, {"level": 0}, "needs levels= or pool="),
        (GAP, {"pool": 2}, {"level": 2}, "from 0 to 1"),
        (GAP, {"pool": 2}, {"level": -1}, "from 0 to 1"),
        (GAP, {"pool": 0}, {}, "from 1"),
        (GAP, {"pool": 2, "levels": [MIRROR]}, {}, "either"),
        (GAP, {"levels": [MIRROR, WORST]}, {}, "Level 1 is too large: it is 16 by 16"),
        (GAP, {"levels": [{"start": ["D."], "goal": [".D"]}]}, {}, "token D"),
        (GRAVITY, {"levels": [{"obstacles": ["floor"] * 49}]}, {}, "49 obstacles"),
    ],
)
def test_what_cannot_be_done_is_refused_with_its_cause(make, name, arguments, options, cause):
    with pytest.raises(ValueError, match=cause):
        make(name, **arguments).reset(options=options)


def test_masks_are_reached_through_the_wrappers_as_sb3_contrib_reaches_them():
    env = gymnasium.wrappers.FlattenObservation(gymnasium.make(GAP))
    _, info = env.reset(seed=0)
    assert (env.get_wrapper_attr("action_masks")() == info["action_mask"]).all()


@pytest.mark.parametrize("name", [GRAVITY, GAP])
def test_a_frame_shows_the_move(name):
    env = gymnasium.make(name, render_mode="rgb_array", pool=1)
    check_env(env.unwrapped)
    _, info = env.reset()
    first = env.render()
    env.step(np.flatnonzero(info["action_mask"])[-1])
    assert (first.dtype, first.shape[2], first.shape) == (np.uint8, 3, env.render().shape)
    assert (first != env.render()).any()


def small_room(number):
    """It has some of the tokens A to C, and not always the first."""
    room = random_room(random.Random(number), 2 + number % 6, 2 + number // 6, 1 + number % 3)
    found = sorted({*"".join(room["start"])} - {*".#"})
    letters = dict(zip(map(ord, found), "CABCA"[number // 3 % 3 :], strict=False))
    return {field: [row.translate(letters) for row in rows] for field, rows in room.items()}


ROOMS = [small_room(number) for number in range(36)]
CORRIDORS = [
    {"obstacles": sides} for n in (1, 2, 3) for sides in product(("floor", "ceiling"), repeat=n)
]


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        (GAP, {"levels": ROOMS, "max_episode_steps": 12}),
        (GAP, {"pool": 5}),
        (GAP, {"max_episode_steps": 150, "render_mode": "ansi"}),
        (GRAVITY, {"levels": [*CORRIDORS, {"obstacles": ["floor"] * 48}], "max_episode_steps": 5}),
        (GRAVITY, {"pool": 1, "render_mode": "ansi"}),
        (GRAVITY, {}),
    ],
)
def test_the_vector_environment_agrees_with_the_single_one_step_for_step(name, arguments):
    native, plain = (gymnasium.make_vec(name, 12, mode, **arguments) for mode in (None, "sync"))
    assert not isinstance(native, gymnasium.vector.SyncVectorEnv)
    assert (native.observation_space, native.action_space) == (
        plain.observation_space,
        plain.action_space,
    )
    rng = np.random.default_rng(0)

    def both(call):
        ours, theirs = call(native), call(plain)
        assert data_equivalence(ours, theirs, exact=True), (ours, theirs)

    both(lambda env: env.reset(seed=7))
    for number in range(700):
        actions = rng.integers(native.single_action_space.n, size=12)
        both(lambda env, actions=actions: env.step(actions))
        if "render_mode" in arguments:
            both(lambda env: env.render())
        if number == 600:
            level = {"level": 0} if arguments.keys() & {"pool", "levels"} else {}
            both(lambda env: env.reset(options={"reset_mask": np.arange(12) % 2 == 0, **level}))  # noqa: B023
        if number == 650:
            both(lambda env: env.reset(seed=[None, 3] * 6))


def test_the_vector_environment_refuses_bad_steps():
    env = gymnasium.make_vec(GAP, 2, pool=1)
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step([0, 0])
    env.reset()
    for actions in [0], [0, 6], [-1, 0], [0.5, 1]:
        with pytest.raises(ValueError, match="2 integers from 0 to 5"):
            env.step(actions)
