import json

import pytest

from tests.support.processes import flipgames

BOTS = """
import os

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
    assert results == ["error", "timeout", "error", "error", "out_of_moves", "solved"]
    assert card["episodes"][0]["error"].startswith("KeyError: 'oops' (")
    score = {"episodes": 6, "solved": 1, "moves": 6, "par": 6, "moves_per_par": 1.0, "errors": 4}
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
