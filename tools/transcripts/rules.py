"""Transcripts of each game's rules, by their numbers in docs/games/rules.md."""

from collections.abc import Iterator

from flipgames.conformance.sample import Sample
from flipgames.conformance.scripts.script import Script
from flipgames.engine.fields import Json
from tools.samples import ENDLESS, UNSOLVABLE, save_of
from tools.transcripts.samples import CORRIDORS, GAP, GRAVITY, ROOMS, A, F


def gravity_rules() -> Iterator[tuple[str, Script]]:
    def script(about: str) -> Script:
        return Script(about, GRAVITY, CORRIDORS)

    yield "steps-and-score", script("Rules 1, 2, 3 and 6.").act(A, F, A, F, F)
    yield (
        "collisions",
        script("Rules 4, 5, 9 and 11.").act(F, "Flip + Advance", A, A, F, "jump").restart(),
    )
    yield (
        "one-collision-a-level",
        script("Rules 5, 6 and 10.").act(F, A, F, A, A, F, F, A).save().restart(),
    )
    yield (
        "spelling",
        script("Rule 8.").act(
            " ADVANCE ", " Flip + Advance ", "advance", "flip+advance", "FLIP-ADVANCE"
        ),
    )
    yield (
        "no-ops",
        script("Rules 8, 9 and 10.").act(
            "flip", "flip advance", "", "restart", "undo", None, 1, True, [A], {"action": A}
        ),
    )
    deadlocked = script("Rule 10.").act(F, A, A).save()
    save = deadlocked.saved()
    yield "deadlock-and-load", deadlocked.load({**save, "actions": [F]}).act(F).load(save).act(F)


def gap_rules() -> Iterator[tuple[str, Script]]:
    def script(about: str, levels: list[Json] = ROOMS) -> Script:
        return Script(about, GAP, levels)

    def flip(token: str, axis: str) -> Json:
        return {"type": "flip", "token": token, "axis": axis}

    walls = [
        {
            "start": ["A..#.", ".....", "B.C.H", "#...."],
            "goal": ["...#A", "..B..", ".....", "#.C.H"],
        }
    ]
    yield (
        "corridors",
        script("Rules 1 to 4 and 9.", walls).act(
            "A h", "A v", "C h", "B h", "B v", "C v", "H v", "H h"
        ),
    )
    yield "solved-is-not-locked", script("Rule 5.").act("A h", "A h", "A h", "undo")
    yield (
        "undo-and-restart",
        script("Rule 6.")
        .act("undo", "A h", "next-room", "undo", "B h", "A h", "undo")
        .restart()
        .act("undo")
        .save(),
    )
    leaving = script("Rule 7.").act(
        "next-room",
        "finish",
        "A h",
        "finish",
        "next-room",
        "A h",
        "next-room",
        "finish",
        "undo",
        "?",
    )
    yield "leaving-rooms", leaving.save().restart().save()
    spelling = script("Objects, text, and what is neither.")
    spelling.act(
        flip("A", "horizontal"),
        {"type": "undo"},
        " a  Horizontal ",
        "a V",
        "Z h",
        flip("Z", "vertical"),
        "jump",
        "",
        "Next room",
        "A h",
        {"type": "finish"},
    )
    for bad, pointer in [
        (5, "/action"),
        (None, "/action"),
        ({"type": "jump"}, None),
        (flip("A", "diagonal"), "/action/axis"),
    ]:
        spelling.refused(
            "wrong shape",
            "POST",
            f"{spelling.path}/actions",
            422,
            "invalid_request",
            pointer,
            json={"action": bad},
        )
    yield "spelling", spelling
    written = {"actions": {"$repeat": 99_999, "of": ["A h"]}}
    limit = script("Flips stop at the limit.").load(
        save_of("gap-flip", [ENDLESS], ["A h"] * 99_999), written
    )
    yield "limit", limit.act("A h", "A h", "undo", "A v").restart()
    unsolvable = script("An unsolvable room is accepted, and a solved one is not.", [UNSOLVABLE])
    solved = {"levels": [{"start": ["A."], "goal": ["A."]}]}
    yield (
        "odd-rooms",
        unsolvable.refused(
            "starts solved",
            "POST",
            f"{unsolvable.game}/sessions",
            422,
            "invalid_level",
            json=solved,
        ),
    )


def hints(g: Sample) -> Script:
    """Each level here has only one shortest solution."""
    is_gap = g is GAP
    stairs = {"start": ["A.#", "#..", "##."], "goal": ["..#", "#..", "##A"]}
    levels = [stairs, UNSOLVABLE] if is_gap else g.levels
    s = Script("Hints are shortest, and par is exact.", g, levels, ["hints"])

    def hint() -> None:
        found = s.oracle.solution() if s.oracle.state()["status"] != "deadlocked" else None
        actions = [
            {"type": "flip", "token": a[0], "axis": "horizontal" if a[2] == "h" else "vertical"}
            if is_gap
            else a
            for a in found or []
        ]
        answer = {
            "status": "unsolvable" if found is None else "found",
            "distance": None if found is None else len(found),
        }
        s.ok("hint", "GET", f"{s.path}/hint", {**answer, "actions": actions})

    for actions in (
        [[], ["A h"], ["A v", "A h", "A v"], ["next-room"]] if is_gap else [[], [F, A], [A]]
    ):
        s.act(*actions)
        hint()
    ways = [g.oracle([level]).solution() for level in levels]
    checks = [
        {"status": "solvable" if one else "unsolvable", "par": one and len(one)} for one in ways
    ]
    return s.ok(
        "check", "POST", f"{s.game}/levels/check", {"levels": checks}, json={"levels": levels}
    )


def ranked_pars(g: Sample) -> Script:
    s = Script("A ranked session has each level's true par.", g)
    creates, pars = (
        f"{s.game}/sessions",
        [len(g.oracle([one]).solution() or ()) for one in g.levels],
    )
    s.create({"levels": g.levels, "ranked": {}}, "ranked")
    s.ok("filled in", "GET", f"{s.path}/record", {"levels": [{"par": par} for par in pars]})
    if g is GAP:
        for about, level, pointer in [
            ("a wrong par", {**g.levels[0], "par": 9}, "/levels/0/par"),
            ("an unsolvable room", UNSOLVABLE, "/levels/0"),
            ("a wrong solution", {**g.levels[0], "solution": ["A v"]}, "/levels/0/solution"),
        ]:
            body = {"levels": [level], "ranked": {}}
            s.refused(about, "POST", creates, 422, "invalid_level", pointer, json=body)
    return s
