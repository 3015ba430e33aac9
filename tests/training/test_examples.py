"""The training examples, with their real libraries."""

import json

import pytest

from tests.support.processes import flipgames, run
from tests.support.samples import MIRROR, ROOT
from tests.training.scripted import MAX_MOVES, SEEDS

GAMES = "gap-flip", "gravity-flip"


def scripted(*arguments):
    if not (python := ROOT / ".venv-training" / "bin" / "python").exists():
        pytest.skip("the training libraries are not installed; run make training-tools")
    offline = {"HF_HUB_OFFLINE": "1", "NO_PROXY": "127.0.0.1", "DO_NOT_TRACK": "1"}
    printed = run(python, "-m", "tests.training.scripted", *arguments, cwd=ROOT, **offline)
    return json.loads(printed.splitlines()[-1])


@pytest.mark.parametrize("example", ["with_openenv", "with_verifiers"])
def test_an_environment_gives_evals_scores(example):
    flags = "--seeds", f"0-{SEEDS[-1]}", "--difficulty", "easy", "--max-moves", MAX_MOVES
    for game, scores in zip(GAMES, scripted(example, *GAMES), strict=True):
        bot = "tests.training.scripted:choose"
        done = flipgames("eval", game, bot, *flags, "--no-baselines", "--json", cwd=ROOT)
        expected = [episode["score"] for episode in json.loads(done.stdout)["episodes"]]
        assert scores == pytest.approx(expected, abs=1e-4)
        assert len({*expected}) > 1


def test_the_trl_recipe_loads_mixed_games_and_names_that_look_like_dates(tmp_path):
    levels, files = tmp_path / "rooms.json", [tmp_path / f"{game}.jsonl" for game in GAMES]
    levels.write_text(json.dumps({"levels": [MIRROR | {"name": "2026-01-01"}]}))
    flipgames("tasks", "gap-flip", "--levels", levels, "--out", files[0])
    flipgames("tasks", "gravity-flip", "--seeds", 0, "--difficulty", "easy", "--out", files[1])
    (mixed := tmp_path / "mixed.jsonl").write_text("".join(file.read_text() for file in files))
    assert scripted("with_trl", mixed) == [[1, 1]]
