import json
import math
import shutil
import signal
import subprocess
import sys
from functools import partial

import psutil
import pytest

from flipgames.scoring.intervals import wilson_interval
from tests.support.api import eventually
from tests.support.processes import flipgames, is_running, need
from tests.support.samples import FIXTURES, G

BOTS = """
import asyncio
import os
import pathlib
import time

def safe(state):
    return "flip-advance" if state.corridor[state.column] == state.side else "advance"

async def chatty(session, prompt, feedback):
    await asyncio.sleep(0)
    if session.id == "easy-0" and session.version == 0 and not pathlib.Path("told").exists():
        if feedback:
            assert feedback in prompt and "did not choose" in feedback
            pathlib.Path("told").touch()
        return "advance or flip-advance? \\ud800"
    if session.id == "easy-1" and not feedback:
        return "Let me think."
    return f"Hmm.\\n**Action:** {safe(session.state)}"

def stalling(session):
    with open("asked", "a") as file:
        print(session.id, file=file)
    if session.id == "easy-2" and not pathlib.Path("go").exists():
        time.sleep(600)
    return safe(session.state)

def moody(session):
    print("thinking")
    seed = int(session.state.name.split()[1].split(".")[0])
    if seed == 0:
        raise KeyError("oops")
    while seed == 1:
        pass
    if seed == 2:
        os._exit(3)
    if seed == 3:
        return None
    state = session.state
    safe = state.corridor[state.column] != state.side
    if seed == 4:
        return "flip-advance" if safe else "advance"
    return "advance" if safe else "flip-advance"
"""


def test_a_bot_that_raises_hangs_or_dies_loses_that_episode_only(tmp_path):
    (tmp_path / "bots.py").write_text(BOTS)
    flags = (
        "--seeds",
        "0-5",
        "--difficulty",
        "easy",
        "--timeout",
        2,
        "--max-moves",
        30,
        "--no-baselines",
    )
    card = json.loads(
        flipgames("eval", "gravity-flip", "bots:moody", *flags, "--json", cwd=tmp_path).stdout
    )
    results = [episode["result"] for episode in card["episodes"]]
    assert results == ["error", "timeout", "error", "out_of_moves", "out_of_moves", "solved"]
    assert card["episodes"][0]["error"].startswith("KeyError: 'oops' (")
    score = {"episodes": 6, "solved": 1, "moves": 6, "par": 6, "moves_per_par": 1.0, "errors": 3}
    score |= {"score": 1 / 6, "score_interval": [0.0301, 0.5635], "progress": 1 / 6}
    score |= {"knows_secrets": False, "second_chances": 0}
    score |= {"solved_share": 0.1667, "unreadable_share": 0.7143, "cut_off_share": 0.0}
    assert card["scores"] == [{"difficulty": "easy", "bot": "bots:moody", **score}]


@pytest.mark.parametrize("game", ["gravity-flip", "gap-flip"])
def test_the_baselines_repeat_and_bracket_the_scale(game):
    command = ("eval", game, "random", "--seeds", "0-9", "--difficulty", "easy")
    table = flipgames(*command).stdout
    assert flipgames(*command).stdout == table
    random, optimal = (line.split() for line in table.splitlines()[1:])
    assert (optimal[1], optimal[2], optimal[5]) == ("optimal", "10/10", "1.00")
    assert random[2] != "10/10"


@pytest.mark.parametrize(
    ("bot", "cause"),
    [
        ("nowhere:bot", "No module named"),
        ("json", "module:function"),
        ("json:nothing", "no attribute"),
    ],
)
def test_a_bot_that_cannot_be_loaded_is_named(bot, cause):
    done = flipgames("eval", "gap-flip", bot)
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr


EASY = ("--difficulty", "easy", "--no-baselines")


@pytest.fixture
def evaluate(tmp_path):
    (tmp_path / "bots.py").write_text(BOTS)
    return lambda *arguments: flipgames("eval", "gravity-flip", *arguments, cwd=tmp_path)


def lines(folder):
    return [json.loads(line) for line in (folder / "episodes.jsonl").read_text().splitlines()]


def test_a_reply_is_asked_for_again_and_then_costs_one_move(evaluate, tmp_path):
    done = evaluate("--seeds", "0-1", "bots:chatty", *EASY, "--retries", 1, "--out", "run")
    lost_a_move, retried = lines(tmp_path / "run")
    assert (lost_a_move["score"], lost_a_move["actions"][0]) == (6 / 7, None)
    assert lost_a_move["replies"][0] == ["advance or flip-advance? ?"] * 2
    assert (retried["score"], [len(said) for said in retried["replies"]]) == (1, [2] * 6)
    assert "could not be read: 1" in done.stderr


def test_the_same_play_scores_the_same_on_a_scorecard(evaluate, tmp_path, api):
    flags = ("--suite", "Quick-V1", "--max-moves", 20, "--jobs", 3, "--json", "--out", "run")
    flags += ("--retries", 1)
    result = json.loads(evaluate("bots:chatty", *flags).stdout)
    assert 0 < result["totals"][0]["score"] < result["totals"][2]["score"] == 0.5
    for total in result["totals"]:
        card = api.post(f"{G}/scorecards", json={"suite": "quick-v1", "max_actions": 20}).json()
        for episode in lines(tmp_path / "run"):
            if episode["bot"] == total["bot"]:
                session = f"{G}/sessions/{card['sessions'][episode['level'] - 1]}"
                api.post(f"{session}/batch", json={"actions": episode["actions"]})
        assert api.get(f"{G}/scorecards/{card['id']}").json()["score"] == total["score"]


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_run_that_is_stopped_goes_on_where_it_was(evaluate, tmp_path, how):
    flags = ("bots:stalling", "--seeds", "0-3", *EASY, "--move-timeout", "600", "--out", "run")
    command = [sys.executable, "-m", "flipgames", "eval", "gravity-flip", *flags]
    # A shell's background job ignores Ctrl+C, and its children would too.
    listening = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    options = {"cwd": tmp_path, "stderr": subprocess.PIPE, "text": True, "preexec_fn": listening}
    with subprocess.Popen(command, **options) as process:
        eventually(
            lambda: (tmp_path / "asked").exists() and "easy-2" in (tmp_path / "asked").read_text()
        )
        assert "Another run is writing" in evaluate(*flags, "--resume").stderr
        children = psutil.Process(process.pid).children(recursive=True)
        process.send_signal(how)
        said = process.communicate(timeout=60)[1]
    eventually(lambda: not any(map(is_running, children)))
    if how != signal.SIGKILL:
        assert (process.returncode, said) == (
            128 + how,
            "Stopped; 2 of 4 episodes are in run. Add --resume to go on.\n",
        )
    with (tmp_path / "run" / "episodes.jsonl").open("a") as file:
        file.write('{"bot":"bots:sta')
    (tmp_path / "asked").unlink()
    (tmp_path / "go").touch()
    assert "Add --resume" in evaluate(*flags).stderr
    assert "other settings: max-moves" in evaluate(*flags, "--resume", "--max-moves", 9).stderr
    assert "in 2 of 4" in flipgames("verify", tmp_path / "run").stdout
    assert "4/4" in evaluate(*flags, "--resume", "--jobs", 2).stdout
    assert {*(tmp_path / "asked").read_text().split()} == {"easy-2", "easy-3"}
    assert "in 4 of 4" in flipgames("verify", tmp_path / "run").stdout


def test_a_move_timeout_ends_a_hang_and_lifts_the_episodes_limit(evaluate, tmp_path):
    evaluate("bots:stalling", "--seeds", "2-3", *EASY, "--move-timeout", 2, "--out", "run")
    assert [one["error"] for one in lines(tmp_path / "run")] == ["No reply after 2 seconds", None]
    assert json.loads((tmp_path / "run" / "settings.json").read_text())["timeout"] is None


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"score": 1.0}, "score is recorded as 1.0"),
        ({"result": "solved"}, "result is recorded as solved"),
        ({"actions": ["A h"] * 99}, "after its end"),
        ({"progress": 0.99}, "progress is"),
        ({"par": 99}, "par is"),
        ({"seed": 7}, "seed is"),
        ({"level": 99}, "not in the run"),
        ({"bot": "optimal"}, "twice"),
    ],
)
def test_a_stored_run_verifies_until_it_is_changed(tmp_path, change, cause):
    folder = shutil.copytree(FIXTURES / "eval-v1", tmp_path / "run")
    first, *others = lines(folder)

    def verify(episode):
        text = "\r\n".join(map(json.dumps, [episode, *others]))
        (folder / "episodes.jsonl").write_text(text, encoding="utf-8-sig")
        return flipgames("verify", folder)

    if "score" in change:
        assert verify(first).returncode == 0
    done = verify(first | change)
    assert (done.returncode, cause in done.stdout) == (1, True), done


def test_a_bot_in_any_language_sees_what_a_server_would_show(evaluate, tmp_path, api):
    (tmp_path / "my bot.mjs").write_text(
        'import { createInterface } from "node:readline";\n'
        "for await (const line of createInterface({ input: process.stdin })) {\n"
        "  const { state, id, version } = JSON.parse(line).session;\n"
        '  if (id === "easy-0" && version === 0) console.error(line);\n'
        '  if (id === "easy-1") process.exit(1);\n'
        "  const isBlocked = state.corridor[state.column] === state.side;\n"
        '  const action = isBlocked ? "flip and advance" : "advance";\n'
        "  console.log(version % 2 ? action : JSON.stringify(`Hmm.\\nAction: ${action}`));\n"
        "}\n"
    )
    done = evaluate("--cmd", f"{need('node')} 'my bot.mjs'", "--seeds", "0-2", *EASY, "--json")
    assert [one["score"] for one in json.loads(done.stdout)["episodes"]] == [1, 0, 1]
    session = api.new(G, generate={"seed": 0, "difficulty": "easy"})
    assert json.loads(done.stderr) == {
        "session": {**api.get(session).json(), "id": "easy-0"},
        "prompt": api.get(f"{session}/board?format=prompt").text,
        "feedback": None,
    }


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ((), "Name a BOT"),
        (("--cmd", "no-such-program"), "Cannot run no-such-program"),
        (("random", "--suite", "quick-v1", "--seeds", "3"), "only one of"),
        (("random", "--resume"), "--out"),
    ],
)
def test_a_run_that_cannot_start_says_why(evaluate, flags, cause):
    done = evaluate(*flags)
    assert (done.returncode, cause in done.stderr, "Traceback" in done.stderr) == (2, True, False)


def test_the_interval_is_wilsons():
    # These are worked from the formula with z = 1.96.
    assert wilson_interval(0.5, 100) == (0.4038, 0.5962)
    assert (wilson_interval(0, 20), wilson_interval(1, 20)) == ((0, 0.1611), (0.8389, 1))


def test_the_interval_covers_as_often_as_the_manual_says():
    def coverage(score):
        wins = [
            n for n in range(21) if (ends := wilson_interval(n / 20, 20))[0] <= score <= ends[1]
        ]
        return sum(math.comb(20, n) * score**n * (1 - score) ** (20 - n) for n in wins)

    found = [coverage(step / 5000) for step in range(1, 5000)]
    assert (round(min(found), 2), round(sum(found) / len(found), 2)) == (0.84, 0.95)


def test_progress_tells_apart_bots_that_solve_nothing(tmp_path):
    (tmp_path / "bots.py").write_text(
        "from flipgames import sim\n"
        "WAY = sim.start('gap-flip', seed=0, par=10).solution()\n"
        "def near(session): return WAY[session.version] if session.version < 7 else WAY[6]\n"
        "def idle(session): return 'undo'\n"
    )
    flags = "--seeds", 0, "--par", 10, "--max-moves", 10, "--no-baselines", "--json"
    done = flipgames("eval", "gap-flip", "bots:near", "bots:idle", *flags, cwd=tmp_path)
    totals = json.loads(done.stdout)["totals"]
    assert [(one["score"], one["progress"]) for one in totals] == [(0, 0.7), (0, 0)]
