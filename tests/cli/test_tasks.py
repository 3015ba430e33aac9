import json

import pytest

from flipgames import sim
from flipgames.agents import reward
from tests.support.processes import flipgames
from tests.support.samples import ROOT

ROOM = {"start": ["A.#", "B..", "...", "..."], "goal": [".A#", "..B", "...", "..."]}


@pytest.fixture
def tasks(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT / "examples/lights-out"))

    def write(*flags, name="tasks.jsonl"):
        done = flipgames("tasks", *flags, "--out", tmp_path / name)
        assert done.returncode == 0, done.stderr
        return list(map(json.loads, (tmp_path / name).read_text().splitlines())), done.stderr

    return write


def level_file(path, levels):
    path.write_text(json.dumps({"levels": levels}))
    return path


@pytest.mark.parametrize("game", ["gap-flip", "gravity-flip", "lights_out:LightsOut"])
def test_each_solution_earns_the_whole_reward(tasks, game):
    rows, _ = tasks(game, "--seeds", "0-2", "--difficulty", "medium", "--jobs", "2")
    sim.start(game)
    assert len({row["id"] for row in rows}) == 3
    for row in rows:
        assert list(row) == ["id", "game", "prompt", "level", "par", "solution", "par_proven"]
        assert row["level"]["name"] not in row["prompt"]
        assert reward(row, f"Plan: {', '.join(row['solution'])}") == 1
        assert reward(row, f"Plan: {', '.join(row['solution'][:-1])}") == 0


@pytest.mark.parametrize("game", ["gap-flip", "gravity-flip"])
def test_version_1_keeps_its_rows_and_its_wording(tasks, game):
    fixture = ROOT / f"tests/fixtures/tasks-v1-{game}.jsonl"
    rows, _ = tasks(game, "--seeds", "0", "--difficulty", "easy")
    assert rows == [json.loads(fixture.read_text()) | {"par_proven": True}]
    others, _ = tasks(game, "--seeds", "0-1", "--difficulty", "easy", "--exclude", fixture)
    assert [row["id"] for row in others] == [f"{game}-easy-1"]


def test_rows_that_say_whether_their_par_is_proven_are_read(tasks):
    fixture = ROOT / "tests/fixtures/tasks-v2-gap-flip.jsonl"
    others, _ = tasks("gap-flip", "--seeds", "0-1", "--difficulty", "easy", "--exclude", fixture)
    assert [row["id"] for row in others] == ["gap-flip-easy-1"]


def test_twins_are_left_out(tasks, tmp_path):
    def changed(change):
        return {field: change(rows) for field, rows in ROOM.items()}

    def turned(rows):
        return ["".join(column) for column in zip(*rows[::-1], strict=True)]

    twins = [
        changed(turned),
        changed(lambda rows: turned(turned(rows))),
        changed(lambda rows: turned(rows)[::-1]),
        changed(lambda rows: [row[::-1] for row in rows]),
        changed(lambda rows: [row.replace("A", "H") for row in rows]),
        {"start": ROOM["goal"], "goal": ROOM["start"]},
    ]
    other = {"start": ROOM["start"], "goal": [".A#", "B..", "...", "..."]}
    file = level_file(tmp_path / "rooms.json", [ROOM, *twins, other])
    rows, said = tasks("gap-flip", "--levels", file)
    assert [row["level"] for row in rows] == [ROOM, other]
    assert said == ("The levels ran out at 2 of 8. Left out: 6 the same as an earlier one.\n")
    test_set = level_file(tmp_path / "test.json", twins[:1])
    rows, said = tasks("gap-flip", "--levels", file, "--exclude", test_set)
    assert [row["level"] for row in rows] == [other] and "7 excluded" in said


def test_a_suite_is_kept_out(tasks):
    flags = "--seeds", "23-26", "--difficulty", "easy", "--exclude", "standard-v1"
    assert [row["id"][-2:] for row in tasks("gap-flip", *flags)[0]] == ["25", "26"]


def test_a_task_file_is_read_as_editors_save_it(tasks, tmp_path):
    flags = "gap-flip", "--difficulty", "easy", "--seeds"
    tasks(*flags, "0-1", name="test.json")
    saved = tmp_path / "test.json"
    saved.write_bytes(b"\xef\xbb\xbf" + saved.read_bytes().replace(b"\n", b"\r\n\r\n"))
    assert len(tasks(*flags, "0-2", "--exclude", saved)[0]) == 1


def test_a_failure_leaves_the_old_file(tmp_path):
    out, bad = tmp_path / "old.jsonl", tmp_path / "bad.jsonl"
    out.write_text("old")
    bad.write_text('{"id": "one"}')
    for excluded, status, cause in [
        ("quick-v1", 1, "ran out at 0 of"),
        (bad, 2, "line 1 is not a task. game: Field required"),
        (ROOT / "tests/fixtures/tasks-v1-gravity-flip.jsonl", 2, "another game"),
    ]:
        flags = "--suite", "quick-v1", "--exclude", excluded, "--out", out
        done = flipgames("tasks", "gap-flip", *flags)
        assert (done.returncode, out.read_text()) == (status, "old") and cause in done.stderr
