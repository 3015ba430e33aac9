"""The commands that score hold each level to its true par."""

import json

import pytest

from tests.cli.test_eval import lines
from tests.support.processes import flipgames
from tests.support.samples import DETOUR, MIRROR, ROOT, STAIRS, UNSOLVABLE

EVAL = "eval", "gap-flip", "optimal", "--no-baselines", "--out", "run", "--levels", "rooms.json"
TASKS = "tasks", "gap-flip", "--out", "tasks.jsonl", "--levels", "rooms.json"


@pytest.fixture
def on(tmp_path):
    """Run a command beside a file of these levels."""

    def run(levels, *command):
        (tmp_path / "rooms.json").write_text(json.dumps({"levels": levels}))
        return flipgames(*command, cwd=tmp_path)

    return run


@pytest.mark.parametrize("command", [EVAL, TASKS], ids=["eval", "tasks"])
@pytest.mark.parametrize(
    ("level", "flags", "cause"),
    [
        (STAIRS | {"par": 9}, (), "states a par of 9, but its true par is 3"),
        (UNSOLVABLE | {"par": 1}, (), "cannot be solved"),
        (STAIRS | {"par": 3}, ("--budget", 1), "is beyond the search"),
    ],
)
def test_a_level_with_no_true_par_is_refused(on, tmp_path, command, level, flags, cause):
    done = on([MIRROR, level], *command, *flags)
    assert (done.returncode, done.stderr.startswith(f"flipgames: Level 2 {cause}")) == (2, True)
    assert [path.name for path in tmp_path.iterdir()] == ["rooms.json"]


@pytest.mark.parametrize(("budget", "par"), [(100, (3, True)), (1, (5, False))])
def test_a_par_comes_from_the_search_or_else_from_the_solution(on, tmp_path, budget, par):
    levels, flags = [STAIRS | {"solution": DETOUR}], ("--budget", budget)
    assert ("not proven: 1" in on(levels, *EVAL, *flags).stderr) == (budget == 1)
    [episode] = lines(tmp_path / "run")
    assert (episode["par"], episode["par_proven"], episode["score"]) == (*par, 1)
    assert on(levels, "verify", "run", *flags).returncode == 0
    on(levels, *TASKS, *flags)
    row = json.loads((tmp_path / "tasks.jsonl").read_text())
    assert (row["par"], row["par_proven"], row["level"]) == (*par, STAIRS)


@pytest.mark.parametrize(("par", "score", "status"), [(9, 1.0, 1), (None, None, 0)])
def test_an_older_run_opens_and_resumes_with_the_true_par(on, tmp_path, par, score, status):
    on([STAIRS], *EVAL)
    settings, [episode] = (
        json.loads((tmp_path / "run/settings.json").read_text()),
        lines(tmp_path / "run"),
    )
    settings |= {"format_version": 2, "levels": [STAIRS | {"par": par} if par else STAIRS]}
    del episode["par_proven"]
    episode |= {"par": par, "score": score, "actions": DETOUR, "moves": 5}
    (tmp_path / "run/settings.json").write_text(json.dumps(settings))
    (tmp_path / "run/episodes.jsonl").write_text(json.dumps(episode) + "\n")
    assert on([STAIRS], "show", "run", 1).returncode == 0
    done = on([STAIRS], "verify", "run")
    assert (done.returncode, "its true par is 3" in done.stdout) == (status, bool(status))
    assert " 0.600 " in on([STAIRS], *EVAL, "--resume").stdout
    assert on([STAIRS], "verify", "run").returncode == 0


def test_check_writes_the_solutions_that_a_smaller_search_then_takes(on, tmp_path):
    stale = STAIRS | {"par": 1, "solution": ["A h"]}
    assert "its solution is wrong" in on([stale], "levels", "check", "rooms.json").stdout
    assert on([stale], "levels", "check", "rooms.json", "--write").returncode == 0
    levels = json.loads((tmp_path / "rooms.json").read_text())["levels"]
    assert levels == [STAIRS | {"par": 3, "solution": ["A h", "A v", "A h"]}]
    done = on(levels, "levels", "check", "rooms.json", "--budget", 1)
    assert (done.returncode, "not proven" in done.stdout) == (0, True)


def test_the_usual_limit_on_moves_never_stops_perfect_play(on):
    assert (
        " 1/1 " in on([STAIRS | {"solution": ["A h"] * 600 + DETOUR}], *EVAL, "--budget", 1).stdout
    )


def test_an_own_game_is_held_to_its_pars_too(tmp_path):
    (file := tmp_path / "ponds.json").write_text('{"levels": [{"size": [2, 2], "par": 4}]}')
    done = flipgames(
        "eval", "tests.support.thin_ice:ThinIce", "optimal", "--levels", file, cwd=ROOT
    )
    assert "its true par is 3" in done.stderr
