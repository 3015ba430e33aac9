import gc
import pickle
import random
import tracemalloc

import pytest

from flipgames.engine.trail import Trail


def test_it_behaves_as_a_list_does_and_old_trails_stay_as_they_were():
    rng, trail, model, kept = random.Random(1), Trail(), [], []
    for number in range(3000):
        if rng.random() < 0.97:
            trail, model = trail.push(str(number)), [*model, str(number)]
        else:
            count = min(len(model), rng.choice([0, 1, 1, 2, 63, 64, 65, 130]))
            trail, model = trail.drop(count), model[: len(model) - count]
        assert len(trail) == len(model)
        assert not model or trail.last == model[-1]
        kept.append((trail, model))
    assert all(list(trail) == model for trail, model in kept)


@pytest.mark.parametrize("height", [0, 1, 63, 64, 65, 128, 200])
def test_a_trail_made_at_once_pops_down_to_nothing(height):
    actions = list(map(str, range(height)))
    trail = Trail.of(actions)
    while actions:
        assert (len(trail), trail.last) == (len(actions), actions.pop())
        trail = trail.drop(1)
    assert (len(trail), list(trail.push("a"))) == (0, ["a"])


def test_equal_trails_hold_the_same_actions():
    assert Trail().push("a").push("b") == Trail.of("ab") != Trail.of("ba")
    assert hash(Trail().push("a")) == hash(Trail.of("a")) != hash(Trail.of("b"))
    assert Trail.of("a") != ["a"]


def test_the_longest_trail_survives_a_trip_to_a_worker():
    trail = Trail.of(["A h", "B v"] * 100_000)
    assert pickle.loads(pickle.dumps(trail)) == trail


@pytest.mark.parametrize("build", [Trail.of, lambda actions: _pushed(actions)])
def test_push_and_drop_copy_no_history(build):
    trail = build(["A h"] * 50_001)
    tracemalloc.start()
    kept = trail.push("A v"), trail.drop(1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert [len(one) for one in kept] == [50_002, 50_000]
    assert peak < 4000


def _pushed(actions):
    trail = Trail()
    for action in actions:
        trail = trail.push(action)
    return trail


def test_a_long_trail_takes_little_more_than_a_pointer_an_action():
    tracemalloc.start()
    trail = _pushed(["A h"] * 50_000)
    gc.collect()  # Empties the interpreter's own pool of spare tuples.
    size = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert size < 12 * len(trail)
