"""Each numbered rule in docs/games/rules.md, and the oracle on every reachable state."""

import copy
import re

import pytest
from pydantic import ValidationError

from flipgames.engine.search import Solution
from tests.support.samples import GRAVITY, after, campaign, open_run, restored, state_of, step
from tools.transcripts.gravity_oracle import GravityOracle

A, F = "advance", "flip-advance"
LEVELS = [{"obstacles": ["ceiling", "floor", "floor"]}, {"obstacles": ["floor", "ceiling"]}]
START = open_run(GRAVITY, *LEVELS)
DEADLOCKED = after(GRAVITY, START, F, A, A)
COMPLETED = after(GRAVITY, START, A, F, A, A, F, F)


def state(*actions):
    return state_of(GRAVITY, after(GRAVITY, START, *actions))


def has(actual, **expected):
    assert {name: actual[name] for name in expected} == expected


def test_rule_1_a_corridor_is_an_empty_column_and_then_one_obstacle_in_each():
    has(state(), corridor=[None, "ceiling", "floor", "floor"], column_count=4)
    assert state(A, F)["corridor"] == state()["corridor"]


def test_rule_2_a_level_opens_on_the_floor():
    for opening in state(), state(F, A, F, A):
        has(opening, column=1, side="floor", gravity="down", path=["floor"], failures=[])


def test_rule_3_advance_keeps_the_side_and_a_flip_reverses_it():
    has(state(A), column=2, side="floor", gravity="down", path=["floor", "floor"])
    has(state(A, F), column=3, side="ceiling", gravity="up", path=["floor", "floor", "ceiling"])


def test_rule_4_a_collision_moves_nothing():
    assert step(GRAVITY, START, F)[1] == "collided"
    assert {**state(F), "failures": []} == state()


def test_rule_5_only_a_second_different_collision_deadlocks():
    hit = after(GRAVITY, START, F)
    assert state(F)["failures"] == [{"level": 1, "column": 1, "action": F}]
    assert step(GRAVITY, hit, "Flip + Advance") == (hit, "collided_again")
    assert step(GRAVITY, after(GRAVITY, hit, A), A) == (DEADLOCKED, "deadlocked")
    assert state(F, A, A)["status"] == "deadlocked"
    has(state(F, A, F, A, A, F, F), status="completed", score=400)


def test_rule_6_the_last_column_scores_and_opens_the_next_level():
    assert step(GRAVITY, after(GRAVITY, START, A, F), A)[1] == "level_cleared"
    has(state(A, F, A), level=2, score=200, status="playing")
    final = state_of(GRAVITY, COMPLETED)
    has(final, status="completed", level=2, column=3, path=["floor", "ceiling", "floor"])
    assert final["failures"] == [{"level": 2, "column": 1, "action": A}]


def test_rule_7_the_campaign_is_24_steps_and_1000_points():
    levels = campaign("gravity-flip")
    assert [len(level["obstacles"]) for level in levels] == [4, 4, 5, 5, 6]
    assert len({tuple(level["obstacles"]) for level in levels}) == 5
    run = open_run(GRAVITY, *levels)
    for level in levels:
        way = GravityOracle([level]).solution()
        assert set(way) == {A, F}
        run = after(GRAVITY, run, *way)
    assert (run.status, run.score, len(run.history)) == ("completed", 1000, 24)


@pytest.mark.parametrize(
    "text", [" Flip + Advance ", "flip+advance", "FLIP-ADVANCE", "\tflip +advance\n"]
)
def test_rule_8_case_spaces_and_the_plus_form_make_no_difference(text):
    assert GRAVITY.read_action(text) == F
    assert GRAVITY.read_action(" ADVANCE ") == A


@pytest.mark.parametrize(
    "value",
    [
        "flip",
        "flip advance",
        "",
        " ",
        "+",
        "advance+flip",
        "flip+advance+",
        None,
        1,
        True,
        [A],
        {A: A},
    ],
)
def test_rules_8_and_9_anything_else_changes_nothing(value):
    assert step(GRAVITY, START, value) == (START, "unknown_action")
    assert GRAVITY.reduce(START, "jump") == (START, "unknown_action")


@pytest.mark.parametrize("run", [DEADLOCKED, COMPLETED])
@pytest.mark.parametrize("value", [A, F, "jump", None])
def test_rule_9_a_finished_run_is_frozen(run, value):
    assert step(GRAVITY, run, value) == (run, "frozen")


def test_rule_10_restart_gives_the_opening_and_a_save_keeps_collisions():
    assert GRAVITY.restart(DEADLOCKED) == GRAVITY.restart(COMPLETED) == START
    assert step(GRAVITY, START, "restart")[1] == step(GRAVITY, START, "undo")[1] == "unknown_action"
    assert restored(GRAVITY, START.pack, DEADLOCKED.history) == DEADLOCKED


def test_rule_11_both_actions_are_legal_even_after_one_has_collided():
    assert (
        GRAVITY.describe(START).legal_actions
        == GRAVITY.describe(after(GRAVITY, START, F)).legal_actions
        == [A, F]
    )
    assert (
        GRAVITY.describe(DEADLOCKED).legal_actions
        == GRAVITY.describe(COMPLETED).legal_actions
        == []
    )


def test_the_oracle_agrees_on_every_reachable_state():
    levels = campaign("gravity-flip")
    waiting, seen = [(open_run(GRAVITY, *levels), GravityOracle(levels))], set()
    while waiting:
        run, oracle = waiting.pop()
        assert (state_of(GRAVITY, run), GRAVITY.describe(run).legal_actions) == (
            oracle.state(),
            oracle.legal(),
        )
        assert list(run.history) == oracle.standing
        if repr(oracle.state()) in seen:
            continue
        seen.add(repr(oracle.state()))
        way = Solution("found", tuple(oracle.solution()))
        assert GRAVITY.solver.solve(run, 0) == (
            Solution("unsolvable") if run.status == "deadlocked" else way
        )
        for action in A, F, None:
            twin = copy.deepcopy(oracle)
            moved, outcome = GRAVITY.reduce(run, action)
            assert outcome == twin.play(action)
            assert GRAVITY.narrate(run, action, moved, outcome)[1] == twin.effect
            waiting.append((moved, twin))
    # A level of n steps has n clean states, n(n+1)/2 with one failure and n(n-1)/2 deadlocks.
    assert len(seen) == sum(n + n * n for n in (4, 4, 5, 5, 6)) + 7


@pytest.mark.parametrize(
    ("actions", "message", "status_text"),
    [
        (
            [A],
            "The runner entered column 2 on the floor.",
            "Level 1 of 2, column 2 of 4, on the floor, gravity down, score 0.",
        ),
        (
            [A, F, A],
            "Level 1 cleared",
            "Level 2 of 2, column 1 of 3, on the floor, gravity down, score 200.",
        ),
        (
            [F, A, A],
            "The floor of column 3 is blocked",
            "Deadlocked on level 1 of 2, column 2 of 4",
        ),
        ([F, A, A, A], "The run is deadlocked", "Deadlocked"),
        ([A, F, None], "advance and flip-advance", "on the ceiling, gravity up"),
    ],
)
def test_steps_are_told_in_words(actions, message, status_text):
    before = after(GRAVITY, START, *actions[:-1])
    run, outcome = GRAVITY.reduce(before, actions[-1])
    assert message in GRAVITY.narrate(before, actions[-1], run, outcome)[0]
    assert status_text in GRAVITY.describe(run).status_text


def test_an_obstacle_is_read_exactly_when_its_published_pattern_fits():
    level = GRAVITY.models.level
    pattern = level.model_json_schema()["properties"]["obstacles"]["items"]["pattern"]
    for text in "floor", " FLOOR\r\n", "\xa0Floor\t":
        assert re.search(pattern, text)
        assert level(obstacles=[text]).obstacles == ["floor"]
    for value in "\u2003floor", "Xfloor", "flo or", 5, None:
        assert not re.search(pattern, str(value))
        with pytest.raises(ValidationError):
            level(obstacles=[value])
