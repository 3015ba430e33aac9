import random

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence

from flipgames import sim
from flipgames.client import Client
from flipgames.gym import action_text, observe
from tests.support.samples import MIRROR

GRAVITY, GAP = "flipgames/GravityFlip-v1", "flipgames/GapFlip-v1"


def largest_room(seed):
    rng = random.Random(seed)
    floor = rng.choices("#.", [1, 5], k=256)

    def picture():
        cells = floor.copy()
        free = [at for at, cell in enumerate(floor) if cell == "."]
        for letter, at in zip("ABCDEFGH", rng.sample(free, 8), strict=True):
            cells[at] = letter
        return ["".join(cells[at : at + 16]) for at in range(0, 256, 16)]

    return {"start": picture(), "goal": picture(), "par": 9}


def assert_vectors_agree(name, **options):
    native, plain = (
        gymnasium.make_vec(name, 3, vectorization_mode=mode, max_episode_steps=15, **options)
        for mode in ("vector_entry_point", "sync")
    )
    assert data_equivalence(native.reset(seed=1), plain.reset(seed=1))
    native.action_space.seed(0)
    for _ in range(60):
        actions = native.action_space.sample()
        assert data_equivalence(native.step(actions), plain.step(actions))
    return native


def test_the_spaces_can_hold_the_largest_levels():
    rooms = assert_vectors_agree(GAP, levels=[*map(largest_room, range(3))], side=16, tokens=8)
    assert (rooms.single_observation_space.shape, rooms.single_action_space.n) == ((17, 16, 16), 16)
    corridors = assert_vectors_agree(GRAVITY, levels=[{"obstacles": ["floor"] * 200}], columns=201)
    assert corridors.single_observation_space.shape == (3, 2, 201)


def test_larger_spaces_leave_the_levels_as_they_are():
    usual, _ = gymnasium.make(GAP).reset(seed=4)
    larger, _ = gymnasium.make(GAP, side=9, tokens=4).reset(seed=4)
    assert np.array_equal(larger[[0, 1, 2, 3, 5, 6, 7], :7, :7], usual)
    assert larger.sum() == usual.sum()


def test_the_generators_figures_choose_the_levels_and_the_spaces_follow():
    figures = {"width": 8, "height": 4, "tokens": 4, "par": 5}
    observation, info = gymnasium.make(GAP, **figures).reset(seed=2)
    state = sim.start("gap-flip", seed=2, difficulty="easy", **figures).state
    assert observation.shape == (9, 8, 8) and info["par"] == 5
    for plane, token in zip(observation[1:5], state.tokens, strict=True):
        assert plane[token.position.y, token.position.x] == 1
    assert_vectors_agree(GAP, pool=3, **figures)
    assert gymnasium.make(GRAVITY, obstacles=60).reset(seed=0)[0][0].sum() == 60


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        (GAP, {"side": 17}, "side must be from 1 to 16"),
        (GAP, {"tokens": 2.5}, "tokens must be a whole number"),
        (GAP, {"side": 3}, "does not fit.* give side="),
        (GAP, {"par": 0}, "par"),
        (GAP, {"par": 3, "levels": [largest_room(0)]}, "either levels or"),
        (GAP, {"width": 2, "height": 2, "walls": 3}, "no free cell"),
        (GRAVITY, {"side": 9}, "takes no argument 'side'"),
    ],
)
def test_a_bad_option_names_its_cause(name, options, cause):
    with pytest.raises((ValueError, TypeError), match=cause):
        gymnasium.make(name, **options).reset(seed=0)


@pytest.mark.parametrize(
    ("name", "game", "sizes"), [(GAP, "gap-flip", {"tokens": 4}), (GRAVITY, "gravity-flip", {})]
)
def test_a_session_and_a_position_look_as_the_environment_does(flipgames_url, name, game, sizes):
    env = gymnasium.make(name, difficulty="medium", **sizes)
    observation, _ = env.reset(seed=3)
    env.action_space.seed(0)
    position = sim.start(game, seed=3)
    with Client(flipgames_url) as client:
        served = client.game(game)
        session = served.create(seed=3)
        for _ in range(8):
            for seen in session, session.model_dump(mode="json"), position:
                assert data_equivalence(observe(seen, **sizes), observation)
            number = env.action_space.sample()
            observation, action = env.step(number)[0], action_text(game, number, **sizes)
            session, position = served.act(session, action).session, position.step(action)[0]


@pytest.mark.parametrize("number", [-1, 6, 0.5])
def test_a_number_that_is_no_action(number):
    with pytest.raises(ValueError, match="from 0 to 5"):
        action_text("gap-flip", number)


@pytest.mark.parametrize(("name", "game"), [(GAP, "gap-flip"), (GRAVITY, "gravity-flip")])
def test_distances_and_optimal_actions_are_the_solvers(name, game):
    def distance(position):
        solution = None if position.status == "deadlocked" else position.solution()
        return -1 if solution is None else len(solution)

    env = gymnasium.make(name, difficulty="medium", distance=True)
    env.action_space.seed(0)
    for seed in range(4):
        (_, info), position, is_over = env.reset(seed=seed), sim.start(game, seed=seed), False
        for _ in range(12):
            assert info["distance"] == distance(position)
            if is_over:
                break
            nexts = [position.step(action_text(game, one))[0] for one in range(env.action_space.n)]
            is_optimal = [distance(one) == distance(position) - 1 for one in nexts]
            assert list(info["optimal_actions"]) == is_optimal
            number = env.action_space.sample()
            (_, _, is_over, _, info), position = env.step(number), nexts[number]
    assert_vectors_agree(name, pool=4, distance=True)


def test_a_room_with_no_solution_has_no_distance():
    env = gymnasium.make(GAP, levels=[{"start": ["A.."], "goal": [".A."]}], distance=True)
    _, info = env.reset()
    assert info["distance"] == -1 and not info["optimal_actions"].any()


@pytest.mark.parametrize(
    ("name", "options"),
    [(GRAVITY, {}), (GAP, {"levels": [MIRROR, largest_room(0)], "side": 16, "tokens": 8})],
)
def test_frames_have_one_size(name, options):
    envs = gymnasium.make_vec(name, 8, render_mode="rgb_array", **options)
    envs.reset(seed=0)
    frames = np.stack(envs.render())
    assert len(np.unique(frames.reshape(8, -1).sum(1))) > 1
    env = gymnasium.make(name, render_mode="rgb_array", **options)
    env.reset(seed=7)
    assert np.array_equal(env.render(), frames[7])


def test_a_vector_reset_seeds_its_own_random_numbers():
    envs = gymnasium.make_vec(GAP, 2, pool=2)
    envs.reset(seed=5)
    assert envs.np_random_seed == 5
    assert envs.np_random.random() == np.random.default_rng(5).random()
