"""The training examples, with their real libraries."""

import json

import pytest

from examples.training.episode import Episode
from flipgames.scoring.judge import STUCK_AFTER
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


def test_the_environment_gives_evals_scores():
    flags = "--seeds", f"0-{SEEDS[-1]}", "--difficulty", "easy", "--max-moves", MAX_MOVES
    for game, scores in zip(GAMES, scripted("with_openenv", *GAMES), strict=True):
        bot = "tests.training.scripted:choose"
        done = flipgames("eval", game, bot, *flags, "--no-baselines", "--json", cwd=ROOT)
        expected = [episode["score"] for episode in json.loads(done.stdout)["episodes"]]
        assert scores == pytest.approx(expected, abs=1e-4)
        assert len({*expected}) > 1


def test_the_trl_recipe_trains_on_mixed_games_and_names_that_look_like_dates(tmp_path):
    levels, files = tmp_path / "rooms.json", [tmp_path / f"{game}.jsonl" for game in GAMES]
    levels.write_text(json.dumps({"levels": [MIRROR | {"name": "2026-01-01"}]}))
    flipgames("tasks", "gap-flip", "--levels", levels, "--out", files[0])
    flipgames("tasks", "gravity-flip", "--seeds", 0, "--difficulty", "easy", "--out", files[1])
    (mixed := tmp_path / "mixed.jsonl").write_text("".join(file.read_text() for file in files))
    assert scripted("with_trl_and_a_step", mixed) == [[1, 1, 1]]


def test_an_episode_has_the_games_own_score_once_it_has_ended():
    def played(seed):
        episode = Episode("twenty48:Twenty48", seed)
        while not episode.is_over:
            assert episode.score is None
            episode.answer(f"Action: {episode.position.legal_actions[0]}")
        assert episode.score == episode.position.state.score > 0
        return episode.position.state.position

    assert played(1) == played(1)
    assert played(None) != played(None)


def test_an_episode_takes_typed_actions_and_ends_when_eval_would_call_it_stuck():
    episode = Episode("words:Words", 0)
    episode.answer("Action: guess tests")
    while not episode.is_over:
        episode.answer("Action: guess zzzzz")
    assert (episode.moves, episode.score) == (1 + STUCK_AFTER, None)
