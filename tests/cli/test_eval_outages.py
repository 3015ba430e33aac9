"""An interruption changes no episode, and a second chance is counted."""

import asyncio
import json
import re
import shutil
import signal
import subprocess
import sys
from contextlib import suppress

import pytest

from flipgames.agents import Unavailable
from flipgames.files.installed import game_named
from flipgames.scoring.episodes import play_episode
from flipgames.scoring.evaluation import started
from flipgames.scoring.judge import Judge
from flipgames.scoring.log import Log
from tests.cli.test_eval import EASY, lines
from tests.support.api import eventually
from tests.support.processes import flipgames
from tests.support.samples import FIXTURES

BOTS = """
import os, pathlib, random, time
from flipgames.agents import Unavailable

weather = random.Random(0)

def sampling(session, prompt, feedback, notes):
    if os.path.exists("rate") and weather.random() < float(pathlib.Path("rate").read_text()):
        raise Unavailable("down")
    notes["told"] = feedback
    return random.choice(["", "Hmm.", *session.legal_actions * 2])

def stalling(session, prompt, feedback, notes):
    with open("calls", "a") as file:
        file.write(".")
    if os.path.getsize("calls") == 4:
        time.sleep(600)
    return sampling(session, prompt, feedback, notes)

def slow(session):
    if session.version == 1 and not os.path.exists("was down"):
        pathlib.Path("was down").touch()
        raise Unavailable("down")
    time.sleep(600 if session.version else 0)
    state = session.state
    return "flip-advance" if state.corridor[state.column] == state.side else "advance"

def as_a_dict(session):
    if os.path.exists("down"):
        raise Unavailable("down")
    return session["legal_actions"][0]
"""


@pytest.fixture
def evaluate(tmp_path):
    (tmp_path / "bots.py").write_text(BOTS)
    return lambda *flags: flipgames("eval", "gravity-flip", *flags, *EASY, cwd=tmp_path)


def untimed(folder):
    return [one | {"seconds": None} for one in lines(folder)]


@pytest.mark.parametrize("game", ["gravity-flip", "twenty48:Twenty48"])
def test_with_outages_at_any_calls_the_episodes_are_those_of_a_run_with_none(
    tmp_path, monkeypatch, game
):
    (tmp_path / "bots.py").write_text(BOTS)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", ":".join(sys.path))
    flags = "--seeds", "0-3", "--max-moves", 15, "--retries", 1, *EASY, "--out", "calm"
    assert flipgames("eval", game, "bots:sampling", *flags, cwd=tmp_path).returncode == 0
    plan, outages = Log(tmp_path / "calm").read_plan(), []
    rules = game_named(game)

    async def play_the_rest(bot, log):
        outages.append(log.folder)
        done = {one.level for one in log.open(plan, resume=True, retry_errors=False)}
        for puzzle in plan.puzzles():
            if puzzle.level not in done:
                judge = Judge(rules, plan.max_moves, puzzle, plan.maker(puzzle).level())
                log.add(await play_episode(bot, judge, plan, log.unfinished(bot.name, puzzle)))
        return True

    async def play():
        async with started(plan) as team:
            for rate in "0.05", "0.3", "0.6":
                (tmp_path / "rate").write_text(rate)
                (tmp_path / rate).mkdir()
                while True:
                    with suppress(Unavailable):
                        if await play_the_rest(team["bots:sampling"], Log(tmp_path / rate)):
                            break

    asyncio.run(play())
    assert len(outages) > 30
    calm = [one | {"progress": None} for one in untimed(tmp_path / "calm")]
    assert [untimed(folder) for folder in {*outages}] == [calm] * 3
    assert not [*tmp_path.glob("*/unfinished/*")]


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGKILL])
def test_a_run_that_is_killed_in_its_first_episode_goes_on_from_its_last_answer(
    evaluate, tmp_path, how
):
    flags = "bots:stalling", "--seeds", "0", "--move-timeout", "600", "--out"
    command = sys.executable, "-m", "flipgames", "eval", "gravity-flip", *flags, "run", *EASY
    calls = tmp_path / "calls"
    with subprocess.Popen(command, cwd=tmp_path) as process:
        eventually(lambda: calls.exists() and calls.stat().st_size == 4)
        process.send_signal(how)
    (kept,) = tmp_path.glob("run/unfinished/*")
    kept.write_bytes(kept.read_bytes() + b'{"text":"adv')
    assert "Add --resume" in evaluate(*flags, "run").stderr
    evaluate(*flags, "run", "--resume")
    (episode,) = untimed(tmp_path / "run")
    assert calls.stat().st_size == 1 + sum(map(len, episode["replies"]))
    evaluate(*flags, "calm")
    assert untimed(tmp_path / "calm") == [episode]


def test_an_outage_earns_no_more_time(evaluate, tmp_path):
    flags = "bots:slow", "--seeds", 0, "--timeout", 1000, "--out", "run", "--resume"
    assert evaluate(*flags).returncode == 3
    (kept,) = tmp_path.glob("run/unfinished/*")
    kept.write_text(re.sub(r'"seconds":[\d.]+', '"seconds":999.9', kept.read_text()))
    evaluate(*flags)
    assert [(one["result"], one["moves"]) for one in lines(tmp_path / "run")] == [("timeout", 1)]


def test_a_bot_that_always_raises_fails_the_run_with_its_first_traceback(tmp_path):
    (tmp_path / "bots.py").write_text(BOTS)
    flags = "--seeds", "0-1", "--difficulty", "easy", "--json"
    done = flipgames("eval", "gravity-flip", "bots:as_a_dict", *flags, cwd=tmp_path)
    assert (done.returncode, done.stderr.count("Traceback")) == (1, 1)
    assert 'return session["legal_actions"][0]' in done.stderr
    assert json.loads(done.stdout)["totals"][0]["errors"] == 2


def test_second_chances_are_counted_even_across_an_outage(evaluate, tmp_path):
    flags = "bots:as_a_dict", "--seeds", "0-1", "--out", "run", "--resume"
    assert "second chance" not in evaluate(*flags).stderr
    (tmp_path / "down").touch()
    assert evaluate(*flags, "--retry-errors").returncode == 3
    (tmp_path / "down").unlink()
    assert json.loads(evaluate(*flags, "--json").stdout)["totals"][0]["second_chances"] == 2
    told = "Episodes that had a second chance, with --retry-errors: 2"
    assert told in evaluate(*flags, "--retry-errors").stderr
    assert [one["second_chances"] for one in lines(tmp_path / "run")] == [2, 2]
    assert told in flipgames("verify", tmp_path / "run").stderr
    assert "2 in A and 2 in B" in flipgames("compare", "run", "run", cwd=tmp_path).stderr


def test_a_stored_run_goes_on_in_the_middle_of_a_move(tmp_path):
    folder = shutil.copytree(FIXTURES / "eval-v4", tmp_path / "run")
    assert "in 1 of 2" in flipgames("verify", folder).stdout
    (tmp_path / "bot.py").write_text("def play(session, feedback):\n    return 'advance'\n")
    flags = "--seeds", "0-1", "--max-moves", 20, *EASY, "--out", folder, "--resume"
    assert flipgames("eval", "gravity-flip", "bot:play", *flags, cwd=tmp_path).returncode == 0
    assert lines(folder)[1]["replies"][:2] == [["flip-advance"], ["Hmm.", "advance"]]
    assert "in 2 of 2" in flipgames("verify", folder).stdout
