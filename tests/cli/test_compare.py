import json
import random
import shutil

import pytest

from flipgames.scoring.comparison import paired_difference
from flipgames.scoring.intervals import _critical_t
from tests.support.processes import flipgames
from tests.support.samples import FIXTURES, P


@pytest.mark.parametrize(("degrees", "t"), [(1, 12.706), (2, 4.303), (19, 2.093), (1000, 1.962)])
def test_critical_values_are_those_of_the_tables(degrees, t):
    assert round(_critical_t(degrees), 3) == t


def test_equal_scores_do_not_prove_that_there_is_no_difference():
    assert paired_difference([0] * 20) == pytest.approx((0, -0.168, 0.168), abs=1e-3)
    assert paired_difference([1] * 20) == pytest.approx((1, 0.663, 1), abs=1e-3)


def test_the_interval_holds_the_true_difference_about_95_times_in_100():
    rng = random.Random(0)
    trials = [[(rng.random() < 0.6) - (rng.random() < 0.4) for _ in range(20)] for _ in range(1000)]
    assert 930 <= sum(low <= 0.2 <= high for _, low, high in map(paired_difference, trials)) <= 970


def test_runs_are_paired_only_on_the_same_levels_and_prompt(tmp_path):
    def run(*line):
        return flipgames(*line, cwd=tmp_path)

    run("eval", "gravity-flip", "optimal", "--suite", "quick-v1", "--out", "a")
    run("eval", "gravity-flip", "random", "--seeds", "0-4", "--max-moves", 60, "--out", "b")
    done = run("compare", "a", "b", "--json")
    found = json.loads(done.stdout)
    assert (
        0 < found["low"] < found["difference"] == pytest.approx(1 - found["b"])
        and found["high"] <= 1
    )
    assert done.stderr == "The runs differ in --max-moves too.\n"
    assert "A less B is +0.000" in run("compare", "a", "b", "--bot-b", "optimal").stdout
    assert "on other levels" in run("compare", "a", FIXTURES / "eval-v1").stderr
    settings = shutil.copytree(tmp_path / "a", tmp_path / "c") / "settings.json"
    settings.write_text(json.dumps(json.loads(settings.read_text()) | {"prompt_version": 2}))
    assert "another prompt" in run("compare", "a", "c").stderr


def test_an_episode_is_shown_with_its_replies_and_saved(tmp_path, api):
    (tmp_path / "bot.py").write_text(
        "def play(session, feedback):\n"
        "    return 'Action: A h' if feedback else 'Hm\\x1b[2J\\nno idea'\n"
    )
    flags = "--seeds", 0, "--difficulty", "easy", "--max-moves", 3, "--out", "run"
    flipgames("eval", "gap-flip", "bot:play", *flags, cwd=tmp_path)
    shown = flipgames("show", "run", 1, "--save", "save.json", cwd=tmp_path).stdout
    assert shown.startswith("bot:play, easy seed 0\n\nEasy 0.1 (par ")
    assert "\n> Hm?[2J\n> no idea\n> Action: A h\nMove 3: A h. " in shown
    assert shown.endswith("Result: out_of_moves, score 0.000.\n")
    save = json.loads((tmp_path / "save.json").read_text())
    assert api.get(f"{api.new(P, save=save)}/board").text in shown.rpartition("Move 3")[2]
    assert "It has only 3 episodes" in flipgames("show", tmp_path / "run", 4).stderr
