"""Each language's ordinary HTTP client plays both campaigns."""

import json
import subprocess

import pytest

from tests.support.processes import flipgames, need, run
from tests.support.samples import ROOT


@pytest.mark.parametrize(
    ("example", "programs"),
    [("Play.java", "java javac"), ("play.mjs", "node"), ("play.sh", "bash curl jq")],
)
def test_it_plays_both_campaigns_to_the_end(flipgames_url, example, programs):
    runner, *_ = map(need, programs.split())
    command = [runner, ROOT / "examples" / example, flipgames_url]
    assert subprocess.check_output(command, text=True, timeout=300).splitlines() == [
        "Completed on level 5 of 5, column 7 of 7, on the floor, gravity down, score 1000.",
        "Room 10 of 10 solved in 14 flips, and the run is completed.",
    ]


def test_the_front_end_test_passes(tmp_path):
    need("chromium")
    assert "1 passed" in run(
        "pytest", "-p", "no:cacheprovider", ROOT / "examples" / "test_front_end.py", cwd=tmp_path
    )


def test_a_scorecard_is_played_from_another_language(serve, tmp_path):
    api, example = serve("--api-key", "key"), ROOT / "examples" / "scorecard.mjs"
    printed = run(need("node"), example, api.url, cwd=tmp_path, FLIPGAMES_API_KEY="key")
    assert printed.startswith("Score 1: ")
    assert len(api.get(printed.split()[-1]).json()["episodes"]) == 20


def test_the_gap_bot_clears_the_deep_suite():
    bot = "examples.gap_bot:choose", "--suite", "deep-v1", "--no-baselines", "--json"
    done = flipgames("eval", "gap-flip", *bot, "--timeout", 60, cwd=ROOT)
    assert json.loads(done.stdout)["totals"][0]["score"] == 1
