"""What could spoil a run, and going on with one."""

import asyncio
import json
import os
import shutil
import sys

import psutil
import pytest

from flipgames.scoring.processes import BotProcess, split_command
from tests.cli.test_eval import EASY, lines
from tests.support.api import eventually
from tests.support.processes import flipgames, is_running
from tests.support.samples import FIXTURES

BOTS = """
import json, os, pathlib, subprocess, sys
from flipgames.agents import Unavailable

def safe(state):
    return "flip-advance" if state["corridor"][state["column"]] == state["side"] else "advance"

def flaky(session):
    if session.id.endswith("-1") and os.path.exists("trouble"):
        raise {"outage": Unavailable, "bug": KeyError}[pathlib.Path("trouble").read_text()]("down")
    return safe(session.state.model_dump())

def wordy(session, feedback):
    size = 4_000_000 if session.version == 0 and not feedback else 900_000
    return "so " * (size // 3) + "\\nAction: " + safe(session.state.model_dump())

if __name__ == "__main__":
    for line in sys.stdin:
        session = json.loads(line)["session"]
        if sys.argv[1] == "escape":
            child = subprocess.Popen(["sleep", "900"], start_new_session=True)
            pathlib.Path("child").write_text(str(child.pid))
            child.wait()
        if session["id"] == "easy-1":
            sys.exit(75)
        print(json.dumps({"reply": safe(session["state"]), "notes": {"tokens": 3}}), flush=True)
"""


@pytest.fixture
def evaluate(tmp_path):
    (tmp_path / "bots.py").write_text(BOTS)
    return lambda *flags: flipgames("eval", "gravity-flip", *flags, "--out", "run", cwd=tmp_path)


def test_an_outage_is_played_again_and_so_is_an_error_on_request(evaluate, tmp_path):
    flags, trouble = ("bots:flaky", "--seeds", "0-2", *EASY, "--resume"), tmp_path / "trouble"
    trouble.write_text("outage")
    assert evaluate(*flags).returncode == 3
    assert [one["seed"] for one in lines(tmp_path / "run")] == [0]
    trouble.write_text("bug")
    assert " 2/3 " in evaluate(*flags).stdout
    trouble.unlink()
    assert " 2/3 " in evaluate(*flags).stdout
    assert " 3/3 " in evaluate(*flags, "--retry-errors").stdout
    assert [one["seed"] for one in lines(tmp_path / "run")] == [0, 2, 1]


def test_a_program_attaches_notes_and_reports_an_outage_by_its_status(evaluate, tmp_path):
    flags = "--cmd", f"{sys.executable} bots.py play", "--seeds", "0-1", *EASY, "--resume"
    done = evaluate(*flags, "--label", "first")
    assert (done.returncode, "exited with 75" in done.stderr) == (3, True)
    assert [one["notes"] for one in lines(tmp_path / "run")] == [[[{"tokens": 3}]] * 6]
    assert "other settings: label" in evaluate(*flags, "--label", "second").stderr


def test_seeds_can_be_extended_but_not_taken_away(evaluate, tmp_path):
    flags = "bots:flaky", "--difficulty", "medium", *EASY, "--resume", "--seeds"
    evaluate(*flags, "3-4")
    before = lines(tmp_path / "run")
    assert "other settings: seeds" in evaluate(*flags, "4-9").stderr
    assert " 8/8 " in evaluate(*flags, "2-5").stdout
    kept = lines(tmp_path / "run")[:4]
    assert kept == [one | {"level": n} for one, n in zip(before, [2, 3, 6, 7], strict=True)]
    assert "in 8 of 8" in flipgames("verify", tmp_path / "run").stdout


@pytest.mark.parametrize("version", [1, 2, 3])
def test_a_stored_run_of_each_format_verifies_and_resumes(tmp_path, version):
    folder = shutil.copytree(FIXTURES / f"eval-v{version}", tmp_path / "run")
    plan, before = json.loads((folder / "settings.json").read_text()), lines(folder)
    assert flipgames("verify", folder).returncode == 0
    flags = [
        *plan["bots"],
        "--seeds",
        "{}-{}".format(*plan["seeds"]),
        "--max-moves",
        plan["max_moves"],
    ]
    flags += [word for name in plan["difficulty"] for word in ("--difficulty", name)]
    done = flipgames("eval", plan["game"], *flags, "--out", folder, "--resume")
    assert done.returncode == 0, done.stderr
    assert all(new.items() >= old.items() for old, new in zip(before, lines(folder), strict=True))


def test_a_child_that_left_its_group_ends_with_its_episode(evaluate, tmp_path):
    # If the child lived, it would hold the pipes open for longer than this test may take.
    evaluate("--cmd", f"{sys.executable} bots.py escape", "--seeds", 0, *EASY, "--timeout", 5)
    assert lines(tmp_path / "run")[0]["result"] == "timeout"
    child = int((tmp_path / "child").read_text())
    eventually(lambda: not (psutil.pid_exists(child) and is_running(psutil.Process(child))))


def test_only_a_reply_that_is_too_long_is_lost_and_the_record_stays_bounded(evaluate, tmp_path):
    flags = "--seeds", 0, "--difficulty", "hard", "--no-baselines", "--move-timeout", 60
    done = evaluate("bots:wordy", *flags)
    (episode,) = lines(tmp_path / "run")
    assert (episode["score"], episode["notes"][0]) == (1, [{"too_long": True}, None])
    assert done.stderr == "Replies that were over 1 MiB: 1\n"
    assert [len(move[-1]) > 1000 for move in episode["replies"]] == [True] * 18 + [False] * 6


def test_a_group_that_macos_refuses_to_signal_is_no_error(monkeypatch):
    def refuse(*_):
        raise PermissionError

    async def start_and_stop():
        await (bot := BotProcess("sleep 900")).start()
        child = psutil.Process(bot._process.pid)
        await bot.stop()
        return child

    monkeypatch.setattr(os, "killpg", refuse)
    assert not is_running(asyncio.run(start_and_stop()))


def test_a_backslash_is_part_of_a_path_on_windows():
    line = r'bots\bot.exe "C:\My files\a#1"'
    assert split_command(line, is_windows=True) == [r"bots\bot.exe", r"C:\My files\a#1"]
    assert split_command(r"my\ bot #1", is_windows=False) == ["my bot", "#1"]


def test_levels_whose_par_is_beyond_the_limit_are_named(evaluate):
    done = evaluate("optimal", "--seeds", "0-1", "--difficulty", "medium", *EASY, "--max-moves", 6)
    assert (
        done.stderr
        == "No bot can clear these within --max-moves 6: medium seed 0, medium seed 1.\n"
    )


def test_local_commands_take_more_levels_than_a_session(evaluate, tmp_path):
    file = tmp_path / "gravity-flip.json"
    flipgames("levels", "generate", "gravity-flip", "--count", 500, "-o", file)
    assert " 500/500 " in evaluate("optimal", "--no-baselines", "--levels", file).stdout
    assert flipgames("levels", "check", file).stdout.count("solvable") == 500
    for command in (
        ("play", "gravity-flip", "--levels", file),
        ("serve", "--port", 0, "--levels", tmp_path),
    ):
        assert "A session has at most 100 levels, and this has 500" in flipgames(*command).stderr
