import gc
import pickle
import random
import tracemalloc

import pytest

from flipgames.engine.history import History


def test_it_behaves_as_a_list_does_and_old_histories_stay_as_they_were():
    rng, history, model, kept = random.Random(1), History(), [], []
    for number in range(3000):
        if rng.random() < 0.97:
            history, model = history.push(str(number)), [*model, str(number)]
        else:
            count = min(len(model), rng.choice([0, 1, 1, 2, 63, 64, 65, 130]))
            history, model = history.drop(count), model[: len(model) - count]
        assert len(history) == len(model)
        assert not model or history.last == model[-1]
        kept.append((history, model))
    assert all(list(history) == model for history, model in kept)


@pytest.mark.parametrize("length", [0, 1, 63, 64, 65, 128, 200])
def test_a_history_made_at_once_pops_down_to_nothing(length):
    actions = list(map(str, range(length)))
    history = History.of(actions)
    while actions:
        assert (len(history), history.last) == (len(actions), actions.pop())
        history = history.drop(1)
    assert (len(history), list(history.push("a"))) == (0, ["a"])


def test_equal_histories_hold_the_same_actions():
    assert History().push("a").push("b") == History.of("ab") != History.of("ba")
    assert hash(History().push("a")) == hash(History.of("a")) != hash(History.of("b"))
    assert History.of("a") != ["a"]


def test_the_longest_history_survives_a_trip_to_a_worker():
    history = History.of(["A h", "B v"] * 100_000)
    assert pickle.loads(pickle.dumps(history)) == history


@pytest.mark.parametrize("build", [History.of, lambda actions: _pushed(actions)])
def test_push_and_drop_copy_no_history(build):
    history = build(["A h"] * 50_001)
    tracemalloc.start()
    kept = history.push("A v"), history.drop(1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert [len(one) for one in kept] == [50_002, 50_000]
    assert peak < 4000


def _pushed(actions):
    history = History()
    for action in actions:
        history = history.push(action)
    return history


def test_a_long_history_takes_little_more_than_a_pointer_an_action():
    tracemalloc.start()
    history = _pushed(["A h"] * 50_000)
    gc.collect()  # Empties the interpreter's own pool of spare tuples.
    size = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert size < 12 * len(history)


def test_long_histories_compare_by_their_actions_and_can_be_shown():
    one, same, other = (History.of(["A h"] * 199_999 + [last]) for last in ("A h", "A h", "A v"))
    assert (one == same, one != same, one == other, one != other) == (True, False, False, True)
    assert repr(one) == "<History of 200000 actions>"
