"""What a game gets around its author's few methods."""

import json
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lights_out import PLACES, Board, Lights, LightsOut
from pydantic import ValidationError

from flipgames.agents.replies import action_in
from flipgames.contract.reading import MAX_BODY_BYTES
from flipgames.drawing.svg import draw_svg
from flipgames.engine.generate import Generate
from flipgames.engine.levels import generate_levels
from flipgames.engine.saves import MAX_ACTIONS, write_save
from flipgames.games.authored import authored, rules
from flipgames.puzzle import Cell, Level, Puzzle, State
from tests.support.samples import after, open_run, step
from tests.support.thin_ice import ThinIce

ICE, LIGHTS = authored(ThinIce), authored(LightsOut)
PUDDLE, POND, LAKE = {"size": [2, 2]}, {"size": [3, 3]}, {"size": [40, 2]}


def outcomes(game, run, *actions):
    found = []
    for action in actions:
        run, outcome = step(game, run, action)
        found.append(f"{outcome} {run.status}")
    return found


def test_levels_are_played_in_order_and_a_loss_can_be_undone():
    script = {
        "undo": "nothing_to_undo playing",
        "north": "illegal_action playing",
        "jump": "unknown_action playing",
        "next-level": "not_solved playing",
        " EAST ": "moved playing",
        "South": "moved playing",
        "West": "solved solved",
        "North": "illegal_action solved",
        "Next-Level": "next_level playing",
    }
    assert outcomes(ICE, open_run(ICE, PUDDLE, POND), *script) == [*script.values()]
    lost = after(ICE, open_run(ICE, {"size": [3, 2]}), "East", "South", "West")
    assert (lost.status, ICE.legal_actions(lost)) == ("deadlocked", ["undo"])
    assert ICE.solver.solve(lost, 1000).status == "unsolvable"
    assert outcomes(ICE, lost, "undo", "East") == ["undone playing", "moved playing"]
    won = after(ICE, open_run(ICE, PUDDLE), "East", "South", "West")
    assert outcomes(ICE, won, "undo") == ["frozen completed"]


def test_restart_goes_back_to_the_start_of_the_current_level():
    entered = after(ICE, open_run(ICE, PUDDLE, POND), "East", "South", "West", "next-level")
    assert ICE.restart(after(ICE, entered, "East", "East")) == entered


@given(st.lists(st.integers(-40, 39), max_size=8))
def test_undo_gives_back_each_earlier_position(stretches):
    runs = [run := open_run(ICE, LAKE)]
    for stretch in stretches:
        for _ in range(abs(stretch)):
            moved = step(ICE, run, "East" if stretch > 0 else "undo")[0]
            if moved is not run:
                runs = [*runs, moved] if stretch > 0 else runs[:-1]
            run = moved
            assert (ICE.describe(run), run.history) == (ICE.describe(runs[-1]), runs[-1].history)


def test_the_solver_finds_the_fewest_moves_and_keeps_to_its_budget():
    for level in generate_levels(LIGHTS, Generate(seed=1, difficulty="medium", count=3)):
        start = open_run(LIGHTS, level)
        presses = [action for action in PLACES if action in LIGHTS.legal_actions(start)]
        # The order of presses makes no difference, so trying each set of them is a proof.
        sets = (
            [a for a, on in zip(presses, bits, strict=True) if on]
            for bits in product((0, 1), repeat=9)
        )
        fewest = min(len(one) for one in sets if after(LIGHTS, start, *one).status == "completed")
        solution = LIGHTS.solver.solve(start, 10**7)
        assert level.par == len(solution.actions) == fewest
        assert LIGHTS.solver.solve(start, solution.spent - 1).status == "unknown"
    assert (
        LIGHTS.solver.solve(open_run(LIGHTS, {"rows": ["#...", *["...."] * 3]}), 10**8).status
        == "unsolvable"
    )


class Filler(Level):
    text: str


class Count(State):
    count: int


class Largest(Puzzle[Filler, Count]):
    id = title = rules = "largest"
    actions = ("w" * 32, "x" * 32)
    campaign = (Filler(text=""),)

    def start(self, level):
        return Count(count=0)

    def step(self, state, action):
        return Count(count=int(action[0] == "w"))

    def status(self, state):
        return "won" if state.count else "playing"

    def cells(self, state):
        return [[Cell("<", "#000000" if not state.count else '"/><script>')]]


def test_the_largest_save_fits_a_request_even_when_it_is_indented():
    game = authored(Largest)
    win, idle = Largest.actions
    level = {"text": "x" * (rules.MAX_LEVEL_BYTES - 40)}
    with pytest.raises(ValidationError, match="A level may have 16,384 bytes"):
        open_run(game, {"text": level["text"] + "x" * 40})
    run = after(game, open_run(game, *[level] * 100), *[idle] * (rules.MAX_MOVES_IN_RUN - 1))
    for _ in range(99):
        run = after(game, run, win, "next-level", *[idle] * (rules.MAX_MOVES_IN_LEVEL - 1))
    assert outcomes(game, run, idle, idle) == ["moved playing", "limit_reached playing"]
    assert len(run.history) < MAX_ACTIONS
    assert len(json.dumps({"save": write_save(game, run)}, indent=4)) < MAX_BODY_BYTES


def test_no_text_of_a_game_becomes_markup():
    game = authored(Largest)
    run = open_run(game, {"text": ""})
    assert ">&lt;</text>" in draw_svg(game.board_picture(run))
    with pytest.raises(ValueError, match="A cell's color must be like"):
        game.board_picture(after(game, run, Largest.actions[0]))


@pytest.mark.parametrize(
    ("reply", "action"),
    [
        ("I think so.\nAction: **B3**", "b3"),
        ('{"action": "a1"}', "a1"),
        ("Not a1.\nI will play c2.", "c2"),
        ("Action: a1 or b1", None),
        ("Action: a11", None),
        ("Action: undo", "undo"),
    ],
)
def test_a_reply_is_read(reply, action):
    assert action_in(LIGHTS, reply) == action


class Listed(State):
    rows: list[str]


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"id": "Lights Out"}, "its id must be"),
        ({"rules": ""}, "it has no rules"),
        ({"actions": ("a1", "A1")}, "'A1' is reserved or listed twice"),
        ({"actions": ("undo",)}, "'undo' is reserved"),
        ({"actions": ("@a",)}, "'@a' must be up to 32"),
        ({"actions": ("a1",)}, "legal_actions gave '..', which is not in actions"),
        ({"cells": Puzzle.cells}, "it needs words or cells"),
        ({"campaign": [Board(rows=["."])]}, "The level is won before its first move"),
        ({"start": lambda _, level: Listed(rows=level.rows)}, "start must give a Lights"),
        ({"start": lambda _, level: Lights.model_construct(rows=level.rows)}, "use tuples"),
    ],
)
def test_a_faulty_definition_is_refused_with_its_cause(fields, cause):
    with pytest.raises((TypeError, ValueError), match=cause):
        authored(type("Faulty", (LightsOut,), fields))
