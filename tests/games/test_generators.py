import json
import os
import subprocess
import sys

import pytest

from flipgames.engine.generate import Generate
from flipgames.engine.levels import generate_levels
from tests.support.samples import FIXTURES, GAP, GRAVITY, open_run
from tools.transcripts import gap_oracle as oracle

GOLDEN = json.loads((FIXTURES / "generator-v1.json").read_text())


def generated(game, seed, difficulty, count):
    levels = generate_levels(game, Generate(seed=seed, difficulty=difficulty, count=count))
    return [level.model_dump(exclude_none=True) for level in levels]


@pytest.mark.parametrize(
    "golden", GOLDEN, ids=lambda one: "{game}-{difficulty}-{seed}".format_map(one)
)
def test_a_seed_gives_the_levels_that_it_always_gave(golden):
    game = GAP if golden["game"] == "gap-flip" else GRAVITY
    count = len(golden["levels"])
    assert generated(game, golden["seed"], golden["difficulty"], count) == golden["levels"]


@pytest.mark.parametrize("hash_seed", ["1", "2"])
def test_another_process_makes_the_same(hash_seed):
    command = [sys.executable, "-m", "flipgames", "levels", "generate", "gap-flip", "--count", "2"]
    printed = subprocess.check_output(command, env={**os.environ, "PYTHONHASHSEED": hash_seed})
    assert json.loads(printed)["levels"] == generated(GAP, 0, "medium", 2)


@pytest.mark.parametrize(
    ("difficulty", "columns"), [("easy", 6), ("medium", 12), ("hard", 24), ("expert", 48)]
)
def test_corridors_have_their_length(difficulty, columns):
    assert {len(one["obstacles"]) for one in generated(GRAVITY, 1, difficulty, 10)} == {columns}


@pytest.mark.parametrize(
    ("difficulty", "pars", "tokens", "seeds"),
    [
        ("easy", range(3, 7), 1, 60),
        ("medium", range(7, 13), 2, 60),
        ("hard", range(13, 21), 3, 6),
        ("expert", range(21, 999), 3, 3),
    ],
)
def test_a_room_has_its_stated_par_and_that_is_in_its_band(difficulty, pars, tokens, seeds):
    levels = [generated(GAP, seed, difficulty, 1)[0] for seed in range(seeds)]
    assert len({tuple(level["start"]) for level in levels}) == seeds
    for level in levels:
        assert level["par"] in pars
        assert len(oracle.letters_in(level["start"])) >= tokens
        assert len(GAP.solver.solve(open_run(GAP, level), 10**6).actions) == level["par"]
    assert len(oracle.shortest(levels[0]["start"], levels[0]["goal"])) == levels[0]["par"]


def test_asking_for_more_leaves_the_first_as_they_were():
    assert generated(GAP, 4, "easy", 5)[:2] == generated(GAP, 4, "easy", 2)
