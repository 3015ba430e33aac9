"""Finding games in installed packages, and `flipgames games check`."""

import os
import shutil

import pytest

from tests.support.processes import flipgames
from tests.support.samples import ROOT

FAULTY = """
import itertools
from flipgames.puzzle import Puzzle
from lights_out import Board, Lights, LightsOut

class Quick(LightsOut):
    generate = Puzzle.generate

class Thief(LightsOut):
    id, title = "gap-flip", "Thief"

class Twin(LightsOut):
    title = "Twin"

luck = itertools.cycle(["a1", "b1", "c1", "d1", "a2", "b2", "c2"])

class Lucky(Quick):
    def step(self, state, action):
        return super().step(state, next(luck) if action == "c3" else action)

class Hashed(Quick):
    def words(self, state):
        return " ".join({*self.actions})

class Overreaching(Quick):
    def legal_actions(self, state):
        return ["a1", "z9"] if state.rows[0][0] == "#" else super().legal_actions(state)

class Hopeless(Quick):
    campaign = [Board(rows=["#...", "....", "....", "...."])]

class Boastful(Quick):
    campaign = [Board(rows=["#.#", "...", "#.#"], par=3)]

class Mistaken(Quick):
    campaign = [Board(rows=[".#.", "###", ".#."], solution=["a1"])]

    def score(self, state):
        return 0

class Shapeless(Quick):
    def encode(self, state):
        return [1] * "".join(state.rows).count("#")
"""


@pytest.fixture
def run(tmp_path):
    """Run a command beside a package that has these entry points."""
    shutil.copy(ROOT / "examples" / "lights-out" / "lights_out.py", tmp_path)
    (tmp_path / "faulty.py").write_text(FAULTY)
    (tmp_path / "crashing.py").write_text("raise SystemExit('No licence')")
    (package := tmp_path / "mine-1.dist-info").mkdir()
    (package / "METADATA").write_text("Metadata-Version: 2.1\nName: mine\nVersion: 1\n")

    def command(line, *entry_points):
        (package / "entry_points.txt").write_text("\n".join(["[flipgames.games]", *entry_points]))
        environment = {**os.environ, "PYTHONPATH": str(tmp_path)}
        environment.pop("PYTHONHASHSEED", None)
        return flipgames(*line.split(), env=environment)

    return command


def test_a_package_that_is_broken_or_takes_an_id_is_named_and_stops_no_other(run):
    entries = "lights-out = lights_out:LightsOut", "crash = crashing:Game", "thief = faulty:Thief"
    listed = run("games list", *entries)
    assert listed.stdout.split()[::3] == ["gravity-flip", "gap-flip", "lights-out"]
    crash = "The game crash (crashing:Game) cannot be loaded: SystemExit: No licence."
    theft = "The game thief (faulty:Thief) has the id gap-flip, which Gap Flip has taken."
    assert listed.stderr == f"{crash} It is left out.\n{theft} It is left out.\n"
    asked = run("serve --port 0 --game crash", *entries)
    assert (asked.returncode, asked.stderr) == (2, f"flipgames: {crash}\n")
    assert "which Lights Out has taken" in run("solve faulty:Twin", *entries).stderr


def test_neither_of_two_packages_with_one_id_is_served(run):
    listed = run("games list", "one = lights_out:LightsOut", "two = faulty:Twin")
    assert "lights-out" not in listed.stdout
    assert "has the id lights-out" in listed.stderr


@pytest.mark.parametrize(
    "game", ["gravity-flip", "gap-flip", "lights_out:LightsOut", "tests.support.thin_ice:ThinIce"]
)
def test_sound_games_pass(run, game):
    checked = run(f"games check {game}")
    assert (checked.returncode, checked.stdout.count("ok  ")) == (0, 8), checked.stdout


@pytest.mark.parametrize(
    ("game", "promise", "cause"),
    [
        (
            "Lucky",
            "A move is pure",
            "two results in one position.\n        In level 1 of the campaign, after: ",
        ),
        ("Lucky", "A save replays", "Its save gives another position"),
        ("Hashed", "Play is the same in every process", "Another process shows another position"),
        ("Overreaching", "Legal actions can be played", "'z9', which is not in actions"),
        ("Hopeless", "Every level can be won, in its par", "No moves win this level"),
        (
            "Boastful",
            "Every level can be won, in its par",
            "Its par is 3, but these are the fewest",
        ),
        ("Mistaken", "Every solution wins", "not won after its last move"),
        ("Shapeless", "Every position can be shown", "encode gave the shape"),
    ],
)
def test_a_failure_names_its_promise_and_its_moves(run, game, promise, cause):
    checked = run(f"games check faulty:{game}")
    assert checked.returncode == 1
    assert cause in checked.stdout.partition(f"FAIL  {promise}\n")[2], checked.stdout
