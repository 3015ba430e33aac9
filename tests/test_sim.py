import json
import pickle
import random
import subprocess
import sys

import numpy as np
import pytest

from flipgames import sim
from flipgames.client import Client
from tests.support.samples import ENDLESS, FIXTURES, MIRROR, UNSOLVABLE, P, save_of


@pytest.mark.parametrize("game_id", ["gap-flip", "gravity-flip"])
@pytest.mark.parametrize("source", [{}, {"seed": np.int64(4), "difficulty": "Easy"}])
def test_it_plays_as_a_server_does(flipgames_url, game_id, source):
    rng, position = random.Random(1), sim.start(game_id, **source)
    with Client(flipgames_url) as client:
        game = client.game(game_id)
        session = game.create(**source)
        for _ in range(60):
            assert (position.state, position.status) == (session.state, session.state.status)
            assert len(position.legal_actions) == len(session.legal_actions)
            others = [*position.legal_actions, *session.legal_actions, "jump"]
            action = rng.choice([*game.hint(session).actions[:1] * 5, *others])
            result, (reached, outcome) = game.act(session, action), position.step(action)
            assert (outcome, reached is not position) == (result.outcome, result.changed)
            position, session = reached, result.session
        assert sim.start(game_id, save=game.save(session)).key == position.key


def after(position, *actions):
    for action in actions:
        position, _ = position.step(action)
    return position


def test_a_key_forgets_the_way_but_nothing_that_matters_from_here_on():
    room = sim.start("gap-flip", levels=[ENDLESS])
    assert room.key == after(room, "A h", "A h").key != after(room, "A h").key
    assert (room.state.moves, pickle.loads(pickle.dumps(room)).key) == (0, room.key)
    assert room.key != sim.start("gap-flip", levels=[{"start": ["A."], "goal": [".A"]}]).key
    solved = after(room, {"type": "flip", "token": "A", "axis": "vertical"})
    assert solved.key != after(solved, "finish").key
    corridor = sim.start("gravity-flip")
    assert len({after(corridor, *way).key for way in ([], ["advance"], ["flip-advance"])}) == 3
    with pytest.raises(AttributeError):
        room.status = "solved"


def test_levels_and_saves_may_be_files():
    assert sim.start("gap-flip", levels=FIXTURES / "gap-flip-levels-v1.json").state.name == "Mirror"
    save = FIXTURES / "gap-flip-save-v1.json"
    from_file, from_dict = (
        sim.start("gap-flip", save=one) for one in (str(save), json.loads(save.read_text()))
    )
    assert (from_file.state.level, from_file.key) == (3, from_dict.key)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"game_id": "chess"}, "gravity-flip or gap-flip"),
        ({"levels": [MIRROR], "seed": 0}, "only one"),
        ({"levels": []}, "one or more"),
        ({"levels": MIRROR}, "a list"),
        ({"levels": [MIRROR, {**MIRROR, "goal": ["A"]}]}, r"levels\[1\]: At /goal/0: This row"),
        ({"levels": "nowhere.json"}, "nowhere.json"),
        ({"save": save_of("gap-flip", [MIRROR], ["A v"])}, "Action 1 of the save"),
        ({"save": save_of("gravity-flip", [MIRROR], [])}, "/save/game"),
        ({"seed": -1}, "/seed"),
        ({"difficulty": "nightmare"}, "'easy', 'medium'"),
    ],
)
def test_a_bad_argument_is_named(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        sim.start(**{"game_id": "gap-flip", **arguments})


def test_it_imports_no_web_framework():
    program = "import sys, flipgames.sim; flipgames.sim.start('gap-flip'); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert not {"fastapi", "starlette", "uvicorn", "httpx", "websockets"} & {*modules}


def test_a_position_that_outlives_the_package_ends_quietly():
    kept = "[flipgames.sim.start('gap-flip'), *sys.modules.values()]"
    program = f"import sys, flipgames.sim; sys.kept = {kept}"
    done = subprocess.run([sys.executable, "-c", program], capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")


def test_a_position_gives_the_servers_prompt_and_a_shortest_solution(api):
    position, session = sim.start("gap-flip", seed=3), api.new(P, generate={"seed": 3})
    assert position.prompt == api.get(f"{session}/board?format=prompt").text
    assert len(position.solution()) == position.state.par
    with pytest.raises(TimeoutError, match="raise the budget"):
        position.solution(budget=1)
    assert sim.start("gap-flip", levels=[UNSOLVABLE]).solution() is None
