"""Each numbered rule in docs/games/rules.md, and the oracle on seeded random play."""

import random

import pytest
from pydantic import TypeAdapter, ValidationError

from flipgames.engine.saves import MAX_ACTIONS
from tests.support.samples import (
    ENDLESS,
    GAP,
    MIRROR,
    after,
    campaign,
    largest_save,
    open_run,
    random_room,
    restored,
    state_of,
    step,
)
from tools.transcripts.gap_oracle import GapOracle, ways_from

PAIR = {"start": ["#.A...B"], "goal": ["#...A.B"]}
START = open_run(GAP, MIRROR, PAIR)
LAST = after(GAP, START, "A h", "next-room")
COMPLETED = after(GAP, LAST, "A h", "finish")
WIRE = TypeAdapter(GAP.models.action)


def token(run, index=0):
    return state_of(GAP, run)["tokens"][index]


def room(*rows):
    """A room whose goal is out of the way, behind a wall."""
    width = len(rows[0])
    letters = "".join(sorted(filter(str.isalpha, "".join(rows))))
    empty = ["".join(cell if cell == "#" else "." for cell in row) for row in rows]
    start, goal = (
        [*rows, "#" * width, "." * width],
        [*empty, "#" * width, letters.ljust(width, ".")],
    )
    return open_run(GAP, {"start": start, "goal": goal})


def test_rule_1_a_token_has_a_letter_a_colour_and_a_goal():
    assert state_of(GAP, LAST)["grid"] == ["#......"]
    tokens = [(one["id"], one["color"], one["goal"]["x"]) for one in state_of(GAP, LAST)["tokens"]]
    assert tokens == [("A", "#0072b2", 4), ("B", "#d55e00", 6)]


@pytest.mark.parametrize(("row", "x"), [("A.....", 5), ("A..#..", 2), ("A...B.", 3), (".B.A..", 4)])
def test_rule_2_an_edge_a_wall_or_a_token_ends_a_corridor(row, x):
    assert token(room(row))["flips"]["horizontal"] == {"x": x, "y": 0}


def test_rule_2_corridors_do_not_wrap_in_the_largest_room():
    rows = ["." * 16] * 15
    run = open_run(GAP, {"start": [*rows, "." * 15 + "A"], "goal": ["A" + "." * 15, *rows]})
    assert token(run)["flips"] == {"horizontal": {"x": 0, "y": 15}, "vertical": {"x": 15, "y": 0}}
    assert after(GAP, run, "A h", "A v").status == "solved"


def test_rule_3_a_flip_lands_on_first_plus_last_minus_current():
    assert token(after(GAP, LAST, "A h"))["position"] == {"x": 1 + 5 - 2, "y": 0}
    assert token(after(GAP, room(".", "A", ".", ".", "."), "A v"))["position"] == {"x": 0, "y": 3}


@pytest.mark.parametrize("row", ["..A..", "#A#", "A", "#.A.B"])
def test_rule_4_equal_gaps_disable_a_flip_for_free(row):
    run = room(row)
    assert step(GAP, run, "A h") == (run, "equal_gaps")
    assert token(run)["flips"]["horizontal"] is None


def test_rule_5_goals_neither_lock_nor_block():
    solved, outcome = step(GAP, START, "A h")
    assert (outcome, solved.status) == ("solved", "solved")
    assert after(GAP, solved, "A h").status == after(GAP, solved, "undo").status == "playing"
    crossing = open_run(GAP, {"start": ["A..", "..B"], "goal": [".BA", "..."]})
    assert step(GAP, crossing, "A h")[1] == "flipped"
    assert token(after(GAP, crossing, "A h"))["matched"]


def test_rule_6_undo_and_restart_stay_in_the_room():
    moved = after(GAP, LAST, "B h", "A h")
    assert after(GAP, moved, "undo") == after(GAP, LAST, "B h")
    assert after(GAP, moved, "undo", "undo") == GAP.restart(moved) == LAST
    assert step(GAP, GAP.restart(moved), "undo") == (LAST, "nothing_to_undo")


def test_rule_7_a_room_is_left_only_when_solved_and_only_when_asked():
    solved, last_solved = after(GAP, START, "A h"), after(GAP, LAST, "A h")
    assert step(GAP, START, "next-room")[1] == step(GAP, LAST, "finish")[1] == "not_solved"
    assert step(GAP, solved, "finish") == (solved, "not_last_room")
    assert step(GAP, last_solved, "next-room") == (last_solved, "last_room")
    assert (solved.level, LAST.level, last_solved.status, COMPLETED.status) == (
        1,
        2,
        "solved",
        "completed",
    )
    assert {step(GAP, COMPLETED, a) for a in ("A h", "undo", "finish", "?")} == {
        (COMPLETED, "frozen")
    }
    assert GAP.restart(COMPLETED) == LAST


def test_rule_8_there_are_ten_rooms_and_no_move_budget():
    run = open_run(GAP, *campaign("gap-flip"))
    assert state_of(GAP, run)["level_count"] == 10
    assert after(GAP, run, *["A h"] * 5001).status == "solved"


def test_rule_9_every_landing_is_shown_beforehand():
    run = open_run(GAP, campaign("gap-flip")[-1])
    for index, shown in enumerate(state_of(GAP, run)["tokens"]):
        for axis, cell in shown["flips"].items():
            landed = token(after(GAP, run, f"{shown['id']} {axis}"), index)["position"]
            assert landed == (cell or shown["position"])


@pytest.mark.parametrize(
    ("value", "action"),
    [
        ("A horizontal", "A h"),
        (" a   V ", "A v"),
        ("Next  Room", "next-room"),
        ("UNDO", "undo"),
        ("z h", "Z h"),
        ({"type": "flip", "token": " b ", "axis": "vertical"}, "B v"),
        ({"type": "finish"}, "finish"),
        ("A h h", None),
        ("AB h", None),
        ("restart", None),
        ("", None),
    ],
)
def test_spellings(value, action):
    assert GAP.read_action(WIRE.validate_python(value)) == action


@pytest.mark.parametrize("name", ["Z", "", "AB", "a h", "next", "\N{PILE OF POO}"])
def test_any_other_token_is_unknown(name):
    action = WIRE.validate_python({"type": "flip", "token": name, "axis": "horizontal"})
    assert step(GAP, START, action) == (START, "unknown_token")


def test_flips_stop_at_the_limit_but_no_room_becomes_a_dead_end():
    start = open_run(GAP, MIRROR, ENDLESS)
    first = restored(GAP, start.pack, ["A h"] * 99_999)
    full = after(GAP, first, "A h")
    assert step(GAP, full, "A h") == (full, "limit_reached")
    assert GAP.describe(full).legal_actions == [{"type": "undo"}]
    assert after(GAP, full, "undo") == first
    assert GAP.restart(full) == start
    second = after(GAP, first, "next-room", *["A h"] * 1001)
    assert (second.moves, step(GAP, second, "A h")[1]) == (1000, "limit_reached")
    # Leaving a room is no flip, so it does not count.
    assert after(GAP, start, "A h", "next-room", *["A h"] * 100_001).moves == 99_999


def test_the_longest_run_fits_in_a_save():
    save = largest_save()
    run = restored(GAP, open_run(GAP, *save["levels"]).pack, save["actions"])
    assert step(GAP, run, "A h")[1] == "limit_reached"
    assert MAX_ACTIONS >= 100_000 + 99 * 1_000 + 100


def reachable_room(rng):
    level = random_room(rng, rng.randint(2, 6), rng.randint(2, 5), rng.randint(1, 3))
    near = [
        list(picture) for (picture, _), _ in zip(ways_from(level["start"]), range(4), strict=False)
    ]
    return {**level, "goal": near[-1]} if len(near) > 1 else reachable_room(rng)


def test_the_oracle_agrees_on_random_play():
    rng, outcomes = random.Random(3), set()
    noise = ["undo", "Next room", "finish", "a V", "h horizontal", "B h", "jump", "!restart"]
    for _ in range(60):
        levels = [reachable_room(rng) for _ in range(rng.randint(1, 3))]
        run, oracle = open_run(GAP, *levels), GapOracle(levels)
        for _ in range(120):
            if rng.random() < 0.03:
                run = GAP.restart(run)
                oracle.restart()
            value = rng.choice(oracle.legal() * 3 + noise)
            action = GAP.read_action(WIRE.validate_python(value))
            before, (run, outcome) = run, GAP.reduce(run, action)
            assert outcome == oracle.play(value)
            assert GAP.narrate(before, action, run, outcome)[1] == oracle.effect
            assert (state_of(GAP, run), GAP.describe(run).legal_actions) == (
                oracle.state(),
                oracle.legal(),
            )
            assert list(run.history) == oracle.standing
            outcomes.add(outcome)
    assert outcomes == set(GAP.outcomes) - {"limit_reached"}


def test_a_flip_twice_is_the_identity():
    rng = random.Random(5)
    for _ in range(200):
        run = open_run(
            GAP, random_room(rng, rng.randint(3, 16), rng.randint(3, 16), rng.randint(1, 8))
        )
        for flip in map(WIRE.validate_python, GAP.describe(run).legal_actions):
            assert after(GAP, run, flip).cells != run.cells == after(GAP, run, flip, flip).cells


@pytest.mark.parametrize(
    ("actions", "message", "status_text"),
    [
        (["A h"], "A flipped to (4, 0), and the room is solved.", "Room 2 of 2 solved in 1 flip."),
        (["B h"], "B flipped to (3, 0).", "Room 2 of 2: 0 of 2 matched after 1 flip."),
        (["B h", "undo"], "B went back to (6, 0).", "Room 2 of 2: 1 of 2 matched after 0 flips."),
        (
            ["C h"],
            "This room has no such token; it has A, B.",
            "Room 2 of 2: 1 of 2 matched after 0 flips.",
        ),
        (
            ["A h", "finish"],
            "The last room is finished.",
            "Room 2 of 2 solved in 1 flip, and the run is completed.",
        ),
    ],
)
def test_steps_are_told_in_words(actions, message, status_text):
    before = after(GAP, LAST, *actions[:-1])
    run, outcome = GAP.reduce(before, actions[-1])
    assert GAP.narrate(before, actions[-1], run, outcome)[0] == message
    assert GAP.describe(run).status_text == status_text


@pytest.mark.parametrize("value", [None, 5, ["undo"], {}, {"type": "jump"}, {"type": ["flip"]}])
def test_what_is_no_kind_of_action_is_told_the_kinds(value):
    with pytest.raises(ValidationError, match="whose type is flip, undo, next-room or finish"):
        WIRE.validate_python(value)


def test_a_bot_may_hand_back_a_legal_action_as_it_got_it():
    for published in GAP.describe(after(GAP, START, "A h")).legal_actions:
        action = WIRE.validate_python(published)
        assert WIRE.validate_python(action) == action


def test_the_state_shows_the_levels_own_par():
    assert state_of(GAP, open_run(GAP, {**MIRROR, "par": 7}))["par"] == 7
