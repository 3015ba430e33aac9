"""Gymnasium on games with their own score, chance and typed actions."""

import pytest
from gymnasium.utils.env_checker import check_env

from flipgames import sim
from flipgames.gym import action_text, observe
from flipgames.gym.single import authored_env

TILES = "twenty48:Twenty48"


def rewards_of(env, info):
    """It plays the first legal action until the end."""
    rewards, is_over = [], False
    while not is_over:
        _, reward, is_over, _, info = env.step(int(info["action_mask"].argmax()))
        rewards.append(reward)
    return rewards


def test_each_reward_is_what_the_step_added_to_the_score():
    check_env(env := authored_env(TILES), skip_render_check=True)
    observation, info = env.reset(seed=3)
    position = sim.start(TILES, seed=3, difficulty="easy")
    assert (observation == observe(position)).all()
    for reward in rewards_of(env, info):
        before, (position, _) = position, position.step(position.legal_actions[0])
        assert reward == position.state.score - before.state.score
    assert (position.status, position.state.score > 100) == ("deadlocked", True)
    assert (env.step(0)[1], action_text(TILES, 0)) == (0, "up")


@pytest.mark.parametrize("levels", [{}, {"pool": 1}, {"levels": [{}]}])
def test_each_episode_has_other_draws_which_a_seed_repeats(levels):
    def episodes(seed):
        env = authored_env(TILES, **levels)
        return [tuple(rewards_of(env, env.reset(seed=one)[1])) for one in (seed, None, None)]

    assert episodes(1) == episodes(1)
    assert len({*episodes(1), *episodes(2)}) == 6


def test_a_hidden_score_is_rewarded_only_at_the_end():
    env = authored_env("minesweeper:Minesweeper", levels=[{"rows": ["o*..*"]}])
    env.reset(seed=0)
    assert [env.step(action)[1:3] for action in (2, 1)] == [(0, False), (1 / 3, True)]
    env.reset(seed=0)
    assert [env.step(action)[1] for action in (2, 3)] == [0, 1]


def test_typed_actions_and_a_missing_solver_are_refused_in_words():
    with pytest.raises(ValueError, match="actions that are a list of texts"):
        authored_env("words:Words")
    with pytest.raises(ValueError, match="2048 has"):
        authored_env(TILES, distance=True).reset()
