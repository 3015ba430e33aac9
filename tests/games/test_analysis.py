"""What a level's designer is told."""

import json

from lights_out import LightsOut

from flipgames.engine.search import Analysis, Budget
from flipgames.games.authored import authored
from flipgames.games.gap_flip.room import draw, x_and_y
from tests.games.test_space import layers_by_the_reducer, runs
from tests.support.api import refused
from tests.support.processes import flipgames
from tests.support.samples import GAP, MIRROR, UNSOLVABLE, WORST, P, open_run


def unlikeness(cells, goal):
    pairs = zip(map(x_and_y, cells), map(x_and_y, goal), strict=True)
    steps = [abs(x - to_x) + abs(y - to_y) for (x, y), (to_x, to_y) in pairs]
    return sum(map(bool, steps)), sum(steps), cells


def test_an_analysis_is_what_the_reducer_gives():
    kinds = set()
    for run in runs(3, 120, (3, 4), (1, 3)):
        room, layers = run.room, list(layers_by_the_reducer(run))
        ways = {cells: count for layer in layers for cells, count in layer.items()}
        farthest = len(layers) - 1, draw(room.grid, room.letters, min(layers[-1]))
        expected = Analysis(len(ways), ways.get(room.goal, 0), farthest if layers[1:] else None)
        if room.goal not in ways:
            tokens = enumerate(room.letters)
            stuck = [one for at, one in tokens if all(cells[at] != room.goal[at] for cells in ways)]
            others = sorted(unlikeness(cells, room.goal) for cells in ways if cells != run.cells)
            nearest = draw(room.grid, room.letters, others[0][2]) if others else None
            expected = expected._replace(stuck=stuck, nearest=nearest)
        assert GAP.solver.analyse(run, Budget(10**6)) == expected
        kinds.add((min(expected.solutions, 2), bool(expected.stuck)))
    assert kinds == {(0, True), (0, False), (1, False), (2, False)}


def test_an_authored_game_has_its_counts():
    game = authored(LightsOut)
    start = open_run(game, game.campaign[1])
    assert game.solver.analyse(start, Budget(10**6)) == Analysis(2**9, 4 * 3 * 2)
    assert game.solver.analyse(start, Budget(100)) == Analysis()


def test_what_the_budget_cut_short_is_null(shared):
    near = {
        **WORST,
        "goal": [WORST["start"][0].replace("D" + "." * 12, "." * 12 + "D"), *WORST["start"][1:]],
    }
    body = {"levels": [UNSOLVABLE, near], "analysis": True}
    answer = shared("--search-budget", 20_000).post(f"{P}/levels/check", json=body).json()
    small, large = (level["analysis"] for level in answer["levels"])
    farthest = {"distance": 1, "goal": ["...A"]}
    assert small == {
        "positions": 2,
        "solutions": 0,
        "farthest": farthest,
        "stuck": ["A"],
        "nearest": ["...A"],
    }
    assert large == dict.fromkeys(small) | {"solutions": 1}


def test_proven_pars_are_written_and_all_else_is_kept(tmp_path, api):
    levels = [
        {"name": "Crème", **MIRROR, "par": 7},
        UNSOLVABLE,
        {"start": ["a.."], "goal": ["..a"]},
    ]
    document = {"title": "Drafts", "author": "Zoë", "levels": levels}
    (file := tmp_path / "rooms.json").write_text(json.dumps(document), encoding="utf-16")
    file.chmod(0o640)
    assert flipgames("levels", "check", file, "--write").returncode == 1
    for level in levels[0], levels[2]:
        level.update(par=1, solution=["A h"])
    assert (json.loads(file.read_bytes()), file.stat().st_mode & 0o777) == (document, 0o640)
    assert [*tmp_path.iterdir()] == [file]
    api.new(P, **document)


def test_unequal_indents_are_refused_and_equal_ones_are_harmless(tmp_path, api):
    shaped = {"start": ["A..", "  ..."], "goal": ["..A", "  ..."]}
    even = {"start": ["  A.. ", "  ..."], "goal": ["..A", "...\t"]}
    (file := tmp_path / "rooms.json").write_text(json.dumps({"levels": [even, shaped]}))
    for command in ("levels", "check"), ("solve", "gap-flip", "--levels"):
        done = flipgames(*command, file)
        assert done.returncode == 2
        assert "level 2, start row 2: This row is indented differently" in done.stderr
    problem = refused(api.post(f"{P}/sessions", json={"levels": [shaped]}), "invalid_level")
    assert problem["errors"][0]["pointer"] == "/levels/0/start/1"
    saved = api.get(f"{api.new(P, levels=[even])}/save").json()["levels"]
    assert saved == [{"start": ["A..", "..."], "goal": ["..A", "..."]}]
