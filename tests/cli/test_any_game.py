"""The commands, on games with typed actions, their own score, chance and secrets."""

import json
import os
import random
import re
import sys
from statistics import fmean

import pytest

from flipgames import sim
from flipgames.agents import read_plan, reward
from flipgames.errors.fatal import UsageError
from flipgames.games.authored import authored
from flipgames.scoring.comparison import paired_difference
from flipgames.scoring.dialogue import Dialogue
from flipgames.scoring.intervals import t_interval
from flipgames.scoring.judge import Judge
from flipgames.scoring.plan import PlannedLevel
from flipgames.scoring.processes import Reply
from flipgames.scoring.tasks import check_one_shot
from tests.cli.test_eval import lines
from tests.support.processes import flipgames
from tests.support.samples import ROOT
from tests.support.typed_games import Notebook, Say

TILES, WORDS, MINES = "twenty48:Twenty48", "words:Words", "minesweeper:Minesweeper"
NOTEBOOK, COUNTDOWN, DEALT = (
    f"tests.support.typed_games:{name}" for name in ("Notebook", "Countdown", "Dealt")
)
EASY = "--difficulty", "easy"

BOTS = """
from flipgames import sim

def first(session):
    return session.legal_actions[0]

def idle(session):
    return "undo"

def flags(session):
    return "flag " + session.legal_actions[0]

def guess(session, prompt):
    assert session.legal_actions == [] and "guess <word>" in prompt
    if session.version:
        return "Vowels first.\\nAction: guess crane"
    return {"type": "guess", "word": "moist"}

def stop_at(*scores):
    return lambda session: scores[int(session.id[-1]) - 1]

low = stop_at("stop -3 false", "stop -5 true", "stop -10 false")
huge = stop_at("stop 1e100", "stop -1e100", "stop 4e99")
high = stop_at("stop 3", "stop 6", "stop 9")
quitter = stop_at("stop 3", "say hi", "say hi")

def look_up(session):
    position = sim.start("words", seed=int(session.id[6:]) - 1, difficulty="easy")
    while position.status == "playing":
        position, _ = position.step("tests")
    return position.state.position.answer
"""


@pytest.fixture
def run(tmp_path):
    (tmp_path / "bots.py").write_text(BOTS)
    (tmp_path / "pages.json").write_text(json.dumps({"levels": [{}] * 3}))
    folders = [ROOT / "examples" / name for name in ("2048", "words", "minesweeper")]
    path = os.pathsep.join(map(str, [ROOT, *folders, *sys.path]))
    return lambda *line, **more: flipgames(
        *line, cwd=tmp_path, env=os.environ | {"PYTHONPATH": path}, **more
    )


def totals(done):
    assert done.returncode == 0, done.stderr
    return {one["bot"]: one for one in json.loads(done.stdout)["totals"]}


def test_2048_is_played_to_its_end_on_other_draws_each_time(run, tmp_path):
    flags = "--seeds", "0-1", *EASY, "--difficulty", "hard", "--out", "run", "--json"
    found = totals(run("eval", TILES, "bots:first", *flags))
    assert [*found] == ["bots:first", "random"]
    played = [one for one in lines(tmp_path / "run") if one["bot"] == "bots:first"]
    scores = [one["score"] for one in played]
    assert {one["result"] for one in played} == {"lost"} and len({*scores}) == 4
    total = found["bots:first"]
    assert (total["score"], total["progress"]) == (fmean(scores), None)
    assert total["score_interval"] == [*t_interval(scores)]
    position = sim.start(TILES, seed=0, difficulty="easy")
    for action in played[0]["actions"]:
        position, _ = position.step(action)
    assert position.state.score == scores[0] > 100
    assert json.loads((tmp_path / "run/settings.json").read_text())["max_moves"] == 10_000
    assert run("verify", "run", "--game", TILES).returncode == 0
    assert f"score {scores[0]:.3f}" in run("show", "run", 1, "--game", TILES).stdout
    forged = [one | {"score": one["score"] + 4} for one in played]
    (tmp_path / "run/episodes.jsonl").write_text("\n".join(map(json.dumps, forged)))
    assert "score is recorded as" in run("verify", "run", "--game", TILES).stdout


@pytest.mark.parametrize(("game", "bot", "moves"), [(TILES, "idle", 100), (MINES, "flags", 101)])
def test_a_bot_that_gets_nowhere_is_not_asked_for_long(run, tmp_path, game, bot, moves):
    done = run("eval", game, f"bots:{bot}", "--seeds", 0, *EASY, "--out", "run", "--json")
    first = lines(tmp_path / "run")[0]
    assert (first["result"], first["moves"], first["score"]) == ("stuck", moves, None)
    assert totals(done)[f"bots:{bot}"]["score"] == 0
    assert "did not end, and so count as 0: 1" in done.stderr
    assert run("verify", "run", "--game", game).returncode == 0


def test_a_game_that_lists_no_actions_is_played_by_bots_and_by_guesses(run, tmp_path):
    run("eval", WORDS, "bots:guess", "--seeds", 0, *EASY, "--out", "run")
    bot, guessed = lines(tmp_path / "run")
    assert (bot["result"], bot["actions"]) == ("lost", ["guess moist"] + ["guess crane"] * 5)
    assert (guessed["bot"], guessed["result"], guessed["score"]) == ("random", "lost", 0)


def test_negative_and_large_scores_and_episodes_that_did_not_end(run):
    def evaluate(*bots, out):
        bots = [f"bots:{bot}" for bot in bots]
        return run("eval", NOTEBOOK, *bots, "--levels", "pages.json", "--no-baselines", *out)

    done = evaluate("low", "huge", "high", "quitter", out=("--out", "all", "--json"))
    scores = {bot[5:]: one["score"] for bot, one in totals(done).items()}
    assert scores == {"low": -6, "huge": pytest.approx(4e99 / 3), "high": 6, "quitter": None}
    assert "leave their bot with no score: 2" in done.stderr
    table = run("verify", "all", "--game", NOTEBOOK).stdout
    assert "-14.957 to 2.957" in table and "1.333e+99" in table
    assert totals(evaluate("high", "quitter", out=["--json"]))["bots:quitter"]["score"] == 1

    def compare(a, b):
        return run("compare", "all", "all", "--bot-a", f"bots:{a}", "--bot-b", f"bots:{b}")

    assert "-12.000, with a 95% interval of -28.290 to +4.290" in compare("low", "high").stdout
    assert "A scores 1.000 and B scores 6.000" in compare("quitter", "high").stdout
    assert "no spread" in compare("low", "low").stdout
    refused = compare("quitter", "low")
    assert (refused.returncode, "did not end: 2" in refused.stderr) == (2, True)


def test_a_run_in_which_nothing_ended_has_no_score(run):
    flags = "--levels", "pages.json", "--max-moves", 2, "--no-baselines", "--json", "--out"
    assert totals(run("eval", NOTEBOOK, "bots:idle", *flags, "idle"))["bots:idle"]["score"] is None
    assert totals(run("eval", NOTEBOOK, "bots:high", *flags, "high"))["bots:high"]["score"] == 6
    assert "did not end" in run("compare", "high", "idle").stderr
    for command in ("verify", "high"), ("show", "high", 1):
        assert "give --game module:class" in run(*command).stderr


def test_the_interval_of_own_scores_holds_the_truth_about_95_times_in_100():
    rng = random.Random(0)
    trials = [[rng.gauss(-500, 300) for _ in range(20)] for _ in range(500)]
    found = [paired_difference(one, is_by_par=False) for one in trials]
    assert 465 <= sum(low <= -500 <= high for _, low, high in found) <= 485


def test_secret_seeds_cannot_be_looked_up_and_are_kept_for_the_runs_that_follow(run, tmp_path):
    cheat = "eval", WORDS, "bots:look_up", *EASY, "--json"
    public = run(*cheat, "--seeds", "0-4")
    assert totals(public)["bots:look_up"]["score"] == 6
    assert "could guess these seeds" in public.stderr
    secret = run(*cheat, "--out", "a")
    assert totals(secret)["bots:look_up"]["score"] < 2 and "could guess" not in secret.stderr
    assert run("verify", "a", "--game", WORDS).returncode == 0
    assert run(*cheat, "--out", "a", "--resume").stdout == secret.stdout
    baseline = "eval", WORDS, "random", *EASY, "--out"
    run(*baseline, "b")
    assert "--seeds-from" in run("compare", "a", "b").stderr
    run(*baseline, "c", "--seeds-from", "a")
    assert "A less B is +0.000" in run("compare", "a", "c", "--bot-a", "random").stdout


def test_a_baseline_that_knows_the_mines_is_labelled_and_any_win_matches_it(run):
    done = run("eval", MINES, "optimal", "--seeds", 0, *EASY)
    assert re.search(r"optimal \(knows the secrets\) +1/1 .* 1\.000", done.stdout)
    position = sim.start(MINES, levels=[{"rows": ["o*."]}])
    for action in "flag b1", "flag b1", "c1":
        position, _ = position.step(action)
    assert position.state.score == 1


def test_the_draws_in_a_level_file_are_secret_too(run, tmp_path):
    def scores(out, *flags):
        run("eval", TILES, "random", "--levels", "pages.json", "--out", out, *flags)
        return [(one["score"], one["moves"]) for one in lines(tmp_path / out)]

    first = scores("a")
    assert len({*first}) == 3 and scores("b") != first == scores("c", "--seeds-from", "a")
    assert "other levels" in run("compare", "a", "b").stderr


def test_a_level_that_chance_deals_gets_its_par_afterwards(run, tmp_path):
    done = run("eval", DEALT, "optimal", "--seeds", "0-5", *EASY, "--out", "run", "--json")
    assert totals(done)["optimal"]["score"] == 1
    pars = [one["par"] for one in lines(tmp_path / "run") if one["bot"] == "optimal"]
    starts = [sim.start(DEALT, seed=seed, difficulty="easy") for seed in range(6)]
    assert pars == [len(one.solution()) for one in starts] and len({*pars}) > 1
    assert run("verify", "run", "--game", DEALT).returncode == 0


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (("eval", TILES, "optimal"), "2048 has no solver, so it has no hints"),
        (("tasks", NOTEBOOK, "--out", "tasks.jsonl"), "Notebook has no solver, so it has no hints"),
        (("tasks", TILES, "--out", "tasks.jsonl"), "nobody can plan it"),
        (("eval", TILES, "random", "--seeds", 1, "--seeds-from", "a"), "either --seeds"),
    ],
)
def test_what_a_game_cannot_do_is_refused_in_words(run, line, cause):
    done = run(*line)
    assert done.returncode and cause in done.stderr and "Traceback" not in done.stderr


def test_a_game_with_a_score_has_no_tasks_even_if_it_has_a_solver():
    class Solved(Notebook):
        def solve(self, state, budget):
            return ["stop 1"]

    with pytest.raises(UsageError, match="a score of its own"):
        check_one_shot(authored(Solved))


def test_typed_actions_make_tasks(run, tmp_path):
    run("tasks", COUNTDOWN, "--out", "tasks.jsonl")
    task = json.loads((tmp_path / "tasks.jsonl").read_text()) | {"game": COUNTDOWN}
    assert reward(task, f"Plan: {', '.join(task['solution'])}") == 1
    assert reward(task, "Plan:\n1. add 2\n2. add 2\n3. add 2\n4. add 1") == 3 / 4


def test_a_steps_number_is_not_taken_for_an_action():
    assert read_plan(COUNTDOWN, "Plan:\n1. 3\n2. 3\n3. 1") == ["add 3", "add 3", "add 1"]
    assert read_plan(COUNTDOWN, "Plan: 3. That is all.") == ["add 3"]


def test_play_takes_typed_actions_and_repeats_draws_by_seed(run):
    shown = run("play", WORDS, input="crane\nzzzzz\nguess plant\n").stdout
    assert "Type guess <word>" in shown and "not in the word list" in shown
    assert "with a score of 5" in shown
    position = sim.start(TILES, seed=7).step("left")[0].step("up")[0]
    assert position.state.board in run("play", TILES, "--seed", 7, input="left\nup\n").stdout


def test_a_field_of_free_text_does_not_swallow_a_labelled_reply():
    class Shout(Notebook):
        id, actions, keys = "shout", Say, {}

    game = authored(Shout)
    dialogue = Dialogue(Judge(game, 9, PlannedLevel(1), game.campaign[0]), 0, (), lambda _: None)
    for reply in "I will greet.\nAction: say hello", "hello", 'say "Action: a*b"':
        dialogue.add(Reply(reply), 0)
    assert dialogue.judge.actions == ["say hello", "say hello", 'say "Action: a*b"']
