"""What a level must be, and what is claimed of the campaign. The oracle does the proving."""

import re

import pytest
from pydantic import ValidationError

from flipgames.errors.validation import faults_in
from tests.support.samples import GAP, MIRROR, campaign
from tools.transcripts.gap_oracle import find, letters_in, shortest, ways_from

ROOMS = campaign("gap-flip")


def test_there_are_ten_small_named_rooms_whose_par_never_falls():
    assert len({room["name"] for room in ROOMS}) == len(ROOMS) == 10
    for room in ROOMS:
        assert max(len(room["start"]), len(room["start"][0])) <= 8
        assert len(letters_in(room["start"])) <= 4
    pars = [room["par"] for room in ROOMS]
    assert pars == sorted(pars)
    assert pars[0] <= 2
    assert pars[-1] >= 14


@pytest.mark.parametrize("room", ROOMS, ids=lambda room: room["name"])
def test_par_is_the_fewest_flips(room):
    assert len(shortest(room["start"], room["goal"])) == room["par"]


def needs_help(room):
    """Some token reaches its goal neither alone in the room nor while the others stand still."""

    def is_stuck(letter):
        start, goal = (
            [re.sub(f"[^#{letter}]", ".", row) for row in room[p]] for p in ("start", "goal")
        )
        others = [re.sub(f"[^.{letter}]", "#", row) for row in room["start"]]
        among = [
            "".join(
                g if g == letter else o.replace(letter, ".") for g, o in zip(*rows, strict=True)
            )
            for rows in zip(goal, others, strict=True)
        ]
        return shortest(start, goal) is None and shortest(others, among) is None

    return any(map(is_stuck, letters_in(room["start"])))


def must_leave_a_goal(room):
    def is_off_goal(picture, letter):
        return find(picture, letter) != find(room["goal"], letter)

    return tuple(room["goal"]) not in dict(ways_from(room["start"], is_off_goal))


def test_from_the_fourth_room_on_a_token_needs_another():
    assert [needs_help(room) for room in ROOMS] == [False] * 3 + [True] * 7


def test_three_rooms_need_a_token_to_leave_its_goal_and_two_of_them_start_with_none_on_one():
    rooms = [room for room in ROOMS[:9] if must_leave_a_goal(room)]
    assert [room["name"] for room in rooms] == ["There and Back", "Too Soon", "Carousel"]
    for room in rooms[1:]:
        assert all(
            find(room["start"], x) != find(room["goal"], x) for x in letters_in(room["goal"])
        )


@pytest.mark.parametrize(
    ("start", "goal", "pointer", "detail"),
    [
        (["A.", "."], [".A", ".."], "/start/1", "This row has 1 cells and the first has 2."),
        (["A."], [".A."], "/goal/0", "This row has 3 cells and the first has 2."),
        (["A."], [".A", ".."], "/goal", "The goal has 2 rows and the start has 1."),
        (["A.", ".#"], [".A", "#."], "/goal/1", "The walls in this row differ from the start's."),
        ([".."], [".."], "/start", "A room needs a token: a letter from A to H."),
        (["AB."], [".A."], "/goal", "Token B is missing from the goal."),
        (["A.."], [".AC"], "/start", "Token C is missing from the start."),
        (["A.", "A."], [".A", ".."], "/start/1", "Token A appears twice."),
        (["A."], ["a."], "/goal", "The room starts solved; move a token or a goal."),
        (
            ["A.I"],
            [".A."],
            "/start/0",
            "Cell 3 is 'I'; use # for wall, . for floor or a letter A to H.",
        ),
        (
            ["A ."],
            [".A."],
            "/start/0",
            "Cell 2 is a space; use # for wall, . for floor or a letter A to H.",
        ),
        (
            ["A.\x1b"],
            [".A."],
            "/start/0",
            "Cell 3 is '\\x1b'; use # for wall, . for floor or a letter A to H.",
        ),
        (["A" + "." * 16], [".A"], "/start/0", "A row has 1 to 16 cells, and this has 17."),
        ([" "], [".A"], "/start/0", "A row has 1 to 16 cells, and this has 0."),
        (["A"] + ["."] * 16, [".A"], "/start", "Too many items; the most is 16."),
        ([], [".A"], "/start", "Too few items; the least is 1."),
    ],
)
def test_a_bad_room_names_its_row_and_cause(start, goal, pointer, detail):
    level = {"start": start, "goal": goal}
    with pytest.raises(ValidationError) as caught:
        GAP.models.level(**level)
    fault = faults_in(level, caught.value.errors())[0]
    assert (fault.pointer, fault.detail) == (pointer, detail)


@pytest.mark.parametrize("letter", ["\n", "\x00", "\x1b", "\x9b", "\u202e", "\uffff"])
def test_a_name_must_be_printable(letter):
    with pytest.raises(ValidationError, match=f"printable, and U\\+{ord(letter):04X} is not"):
        GAP.models.level(**MIRROR, name=f"a{letter}b")


def test_a_name_may_be_in_any_script_up_to_80_letters():
    assert GAP.models.level(**MIRROR, name=" Tür 门 🧩 ").name == "Tür 门 🧩"
    assert GAP.models.level(**MIRROR, name="x" * 80).name
    with pytest.raises(ValidationError):
        GAP.models.level(**MIRROR, name="x" * 81)
