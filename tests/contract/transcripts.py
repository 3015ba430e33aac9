"""The source of schemas/transcripts. `make schemas` writes the files.

No expected value comes from the server: states, outcomes and effects are the oracle's.
"""

import json
import sys
from pathlib import Path

from tests.support.oracle import CHANGES, GapOracle, GravityOracle, shortest
from tests.support.samples import ENDLESS, FIXTURES, MIRROR, UNSOLVABLE, campaign, save_of

TEXT = {"$type": "string"}
A, F = "advance", "flip-advance"
CORRIDORS = [
    {"name": "One", "obstacles": ["ceiling", "floor", "floor"]},
    {"obstacles": ["floor", "ceiling"]},
]
ROOMS = [{"name": "One", **MIRROR, "par": 1}, {"start": ["#.A...B"], "goal": ["#...A.B"]}]
# For each game: its oracle, two levels, and actions that clear the first.
GAMES = [(GravityOracle, CORRIDORS, [A, F, A]), (GapOracle, ROOMS, ["A h", "next-room"])]


class Script:
    """A transcript in the making, with an oracle that plays along."""

    def __init__(self, about, oracle, levels, requires=(), body=None):
        self.about, self.requires, self.steps = about, list(requires), []
        self.oracle, self.version, self.id = oracle(levels), 0, "{{id}}"
        self.game = f"/v1/games/{oracle.game}"
        self.create({"levels": levels} if body is None else body)

    @property
    def path(self):
        return f"{self.game}/sessions/{self.id}"

    def step(self, about, method, path, expect, keep=None, **request):
        step = {"about": about, "request": {"method": method, "path": path, **request}}
        self.steps.append({**step, "expect": expect, **({"keep": keep} if keep else {})})
        return self

    def ok(self, about, method, path, answer, **request):
        return self.step(about, method, path, {"status": 200, "json": answer}, **request)

    def refused(
        self, about, method, path, status, code, pointer=None, also=None, sends=None, **request
    ):
        problem = {"status": status, "code": code, "title": TEXT, "detail": TEXT, **(also or {})}
        if pointer is not None:
            problem["errors"] = [{"pointer": pointer, "detail": TEXT}]
        headers = {"content-type": {"$matches": r"^application/problem\+json"}, **(sends or {})}
        expect = {"status": status, "headers": headers, "json": problem}
        return self.step(about, method, path, expect, **request)

    def session(self):
        head = {"id": self.id, "game": self.oracle.game, "version": self.version}
        state = {"state": self.oracle.state(), "legal_actions": self.oracle.legal()}
        return {**head, **state, "status_text": TEXT}

    def create(self, body, name="id", route=None, **request):
        self.version, self.id = 0, "{{" + name + "}}"
        headers = {"location": {"$matches": f"{self.path}$"}}
        expect = {"status": 201, "headers": headers, "json": self.session()}
        route = route or f"{self.game}/sessions"
        return self.step("create", "POST", route, expect, {name: "/json/id"}, json=body, **request)

    def read(self, about="read"):
        return self.ok(about, "GET", self.path, self.session())

    def result(self, outcome, effect):
        self.version += outcome in CHANGES
        head = {"outcome": outcome, "changed": outcome in CHANGES, "message": TEXT}
        return {**head, "effect": effect, "session": self.session()}

    def played(self, action):
        outcome = self.oracle.play(action)
        return self.result(outcome, self.oracle.effect)

    def act(self, *actions, guard=None, **request):
        for action in actions:
            result, body = self.played(action), {"action": action, **(guard or {})}
            self.ok(result["outcome"], "POST", f"{self.path}/actions", result, json=body, **request)
        return self

    def outcomes(self, actions):
        return [
            {"outcome": name, "changed": name in CHANGES} for name in map(self.oracle.play, actions)
        ]

    def batch(self, actions):
        outcomes = self.outcomes(actions)
        self.version += any(one["changed"] for one in outcomes)
        answer = {"outcomes": outcomes, "session": self.session()}
        return self.ok("batch", "POST", f"{self.path}/batch", answer, json={"actions": actions})

    def restart(self):
        self.oracle.restart()
        result = self.result("restarted", None)
        return self.ok("restart", "POST", f"{self.path}/restart", result)

    def saved(self):
        return save_of(self.oracle.game, self.oracle.levels, list(self.oracle.standing))

    def save(self):
        return self.ok("save", "GET", f"{self.path}/save", self.saved())

    def load(self, save, written=None):
        self.oracle = type(self.oracle)(save["levels"])
        assert all(one["changed"] for one in self.outcomes(save["actions"]))
        body = {"save": {**save, **(written or {})}}
        return self.ok("load", "POST", f"{self.path}/load", self.result("loaded", None), json=body)

    def again(self, about, index=-1):
        self.steps.append(
            {"about": about, **{k: self.steps[index][k] for k in ("request", "expect")}}
        )
        return self


def gravity_rules():
    def script(about):
        return Script(about, GravityOracle, CORRIDORS)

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


def gap_rules():
    def script(about, levels=ROOMS):
        return Script(about, GapOracle, levels)

    def flip(token, axis):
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


def sessions(oracle, levels, way):
    s = Script("Read, preview, draw and delete.", oracle, levels).read()
    preview = Script("", oracle, levels).played(way[0])
    preview["session"]["version"] = 0
    s.ok("preview", "POST", f"{s.path}/preview", preview, json={"action": way[0]}).read(
        "nothing was stored"
    )
    for query, media_type in ("", "text/plain"), ("?format=svg", r"image/svg\+xml"):
        s.step(
            "board",
            "GET",
            f"{s.path}/board{query}",
            {"status": 200, "headers": {"content-type": {"$matches": f"^{media_type}"}}},
        )
    other = next(f"/v1/games/{one.game}" for one, *_ in GAMES if one is not oracle)
    s.refused("another game's", "DELETE", f"{other}/sessions/{s.id}", 404, "session_not_found")
    s.step("delete", "DELETE", s.path, {"status": 204})
    return s.refused("deleted", "GET", s.path, 404, "session_not_found")


def saves(oracle, levels, way):
    s = (
        Script("A save restores everything, and a bad one changes nothing.", oracle, levels)
        .act(*way, way[0])
        .save()
    )
    save = s.saved()
    s.create({"save": save}, "copy").act("undo").restart().load(save)
    for about, change, code, pointer in [
        ("a no-op", {"actions": [way[0], "jump"]}, "invalid_save", "/save/actions/1"),
        ("another game", {"game": "chess"}, "invalid_save", "/save/game"),
        ("a state", {"score": 1000}, "invalid_save", "/save/score"),
        ("a later format", {"format_version": 999}, "unsupported_save_version", None),
        ("later rules", {"rules_version": 999}, "unsupported_save_version", None),
    ]:
        s.refused(
            about, "POST", f"{s.path}/load", 422, code, pointer, json={"save": {**save, **change}}
        )
    return s.read("unchanged")


def guards(oracle, levels, way):
    s = Script("Versions and idempotency keys.", oracle, levels)
    key, actions = {"idempotency-key": "first"}, f"{s.path}/actions"
    s.act(way[0], guard={"expected_version": 0}, headers=key).again(
        "the key is checked before the version"
    ).read("applied once")
    s.refused(
        "the key with another request",
        "POST",
        actions,
        422,
        "idempotency_key_reused",
        json={"action": "other"},
        headers=key,
    )
    for route, body in [
        ("actions", {"action": way[1]}),
        ("batch", {"actions": []}),
        ("restart", {}),
        ("load", {"save": s.saved()}),
    ]:
        stale = {"json": {**body, "expected_version": 0}, "headers": {"idempotency-key": "second"}}
        s.refused(
            "a stale version",
            "POST",
            f"{s.path}/{route}",
            409,
            "version_conflict",
            also={"session": s.session()},
            **stale,
        )
    s.act("jump", headers={"idempotency-key": "second"}).act(way[1]).again(
        "a no-op's key is remembered", -2
    )
    s.oracle, creates = oracle(levels), f"{s.game}/sessions"
    s.create({"levels": levels}, "other", headers={"idempotency-key": "{{uuid}}"}).again(
        "the same session again"
    )
    s.refused(
        "another create",
        "POST",
        creates,
        422,
        "idempotency_key_reused",
        json={},
        headers={"idempotency-key": "{{uuid}}"},
    )
    s.refused("not a UUID", "POST", creates, 422, "invalid_request", json={}, headers=key)
    return s.act("jump", headers=key)


def bulk(oracle, levels, way):
    s = (
        Script("Batch, fork, steps and replay.", oracle, levels)
        .batch(["jump"])
        .batch([way[0], "jump", *way[1:]])
    )
    s.refused(
        "too long",
        "POST",
        f"{s.path}/batch",
        422,
        "invalid_request",
        "/actions",
        json={"actions": {"$repeat": 1001, "of": way[:1]}},
    )
    if oracle is GapOracle:
        s.refused(
            "a malformed item",
            "POST",
            f"{s.path}/batch",
            422,
            "invalid_request",
            "/actions/1",
            json={"actions": [way[0], 5]},
        )
    original = (s.path, s.session())
    s.create({}, "fork", f"{s.path}/fork")
    steps = [
        {"session_id": s.id, "action": way[0], "expected_version": 0},
        {"session_id": "none", "action": way[0]},
        {"session_id": s.id, "action": way[0], "expected_version": 0},
        {"session_id": s.id, "action": "undo"},
    ]
    results = [
        {"type": "result", **s.played(way[0])},
        {"type": "problem", "status": 404, "code": "session_not_found"},
        {"type": "problem", "status": 409, "code": "version_conflict", "session": s.session()},
        {"type": "result", **s.played("undo")},
    ]
    s.ok("steps", "POST", f"{s.game}/steps", {"results": results}, json={"steps": steps})
    s.ok("the original is as it was", "GET", *original)
    s.oracle, actions = oracle(levels), [*way, "jump"]
    answer = {"outcomes": s.outcomes(actions), "state": s.oracle.state()}
    return s.ok(
        "replay", "POST", f"{s.game}/replay", answer, json={"levels": levels, "actions": actions}
    )


def hints(oracle, levels, way):
    """Each level here has only one shortest solution."""
    is_gap = oracle is GapOracle
    stairs = {"start": ["A.#", "#..", "##."], "goal": ["..#", "#..", "##A"]}
    levels = [stairs, UNSOLVABLE] if is_gap else levels
    s = Script("Hints are shortest, and par is exact.", oracle, levels, ["hints"])

    def hint():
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
    ways = [oracle([level]).solution() for level in levels]
    checks = [
        {"status": "solvable" if one else "unsolvable", "par": one and len(one)} for one in ways
    ]
    return s.ok(
        "check", "POST", f"{s.game}/levels/check", {"levels": checks}, json={"levels": levels}
    )


def no_hints(oracle, levels, way):
    s = Script("Hints can be turned off.", oracle, levels, ["no hints"])
    s.refused("hint", "GET", f"{s.path}/hint", 403, "hints_disabled")
    return s.refused(
        "check", "POST", f"{s.game}/levels/check", 403, "hints_disabled", json={"levels": levels}
    )


def api_key(oracle, levels, way):
    s = Script("The API key guards creating, not playing.", oracle, levels, ["an API key"])
    for path in (
        *(f"{s.game}/{route}" for route in ("sessions", "steps", "replay", "levels/check")),
        f"{s.path}/fork",
    ):
        s.refused(
            "no key", "POST", path, 401, "unauthorized", json={}, headers={"authorization": None}
        )
    s.refused(
        "a wrong key",
        "GET",
        "/metrics",
        401,
        "unauthorized",
        headers={"authorization": "Bearer {{uuid}}"},
    )
    return s.act(way[0], headers={"authorization": None})


def errors(oracle, levels, way):
    s = Script("Every error is a problem document, and changes nothing.", oracle, levels)
    actions, creates, body = f"{s.path}/actions", f"{s.game}/sessions", {"action": way[0]}
    s.refused("not JSON", "POST", actions, 400, "malformed_json", text='{"action":')
    s.refused("NaN", "POST", actions, 400, "malformed_json", text='{"action": NaN}')
    s.refused("no such route", "GET", f"{s.path}/nothing", 404, "not_found")
    s.refused(
        "no such session", "POST", f"{creates}/none/actions", 404, "session_not_found", json=body
    )
    s.refused(
        "wrong method",
        "PUT",
        s.path,
        405,
        "method_not_allowed",
        sends={"allow": {"$matches": "DELETE.*GET|GET.*DELETE"}},
    )
    s.refused(
        "over 4 MiB",
        "POST",
        actions,
        413,
        "body_too_large",
        text={"$repeat": 4 * 1024 * 1024 + 1, "of": " "},
    )
    s.refused(
        "a form",
        "POST",
        actions,
        415,
        "unsupported_media_type",
        json=body,
        headers={"content-type": "application/x-www-form-urlencoded"},
    )
    s.refused("no action", "POST", actions, 422, "invalid_request", "/action", json={})
    s.refused(
        "a misspelt guard",
        "POST",
        actions,
        422,
        "invalid_request",
        "/version",
        json={**body, "version": 0},
    )
    s.refused(
        "true is no integer",
        "POST",
        actions,
        422,
        "invalid_request",
        "/expected_version",
        json={**body, "expected_version": True},
    )
    s.refused("no such format", "GET", f"{s.path}/board?format=png", 422, "invalid_request")
    s.refused(
        "two sources",
        "POST",
        creates,
        422,
        "invalid_request",
        json={"levels": levels, "generate": {"seed": 0}},
    )
    s.refused(
        "a long name",
        "POST",
        creates,
        422,
        "invalid_level",
        "/levels/0/name",
        json={"levels": [{**levels[0], "name": "x" * 81}]},
    )
    preflight = {"origin": "https://not-admitted.example", "access-control-request-method": "POST"}
    s.refused("a foreign origin", "OPTIONS", actions, 403, "origin_not_allowed", headers=preflight)
    return s.read("unchanged")


def whole_campaign(oracle, levels, way):
    levels = campaign(oracle.game)
    s = Script(
        "The campaign to its end: Gravity Flip's rule 7, Gap Flip's rule 8.",
        oracle,
        levels,
        body={},
    )
    s.ok(
        "describe",
        "GET",
        s.game,
        {"id": oracle.game, "rules": {"$type": "array"}, "levels": levels},
    )
    s.step("list", "GET", "/v1/games", {"status": 200, "text": {"$matches": f'"{oracle.game}"'}})
    for level in levels:
        leave = (
            [] if oracle is GravityOracle else ["finish" if level is levels[-1] else "next-room"]
        )
        s.batch(s.oracle.solution() + leave)
    return s


def generator(oracle, levels, way):
    goldens = json.loads((FIXTURES / "generator-v1.json").read_text())
    s = Script("Seed 0 gives these levels on every server.", oracle, levels)
    s.steps.clear()
    for golden in (one for one in goldens if (one["game"], one["seed"]) == (oracle.game, 0)):
        (level,) = golden["levels"][:1]
        assert "par" not in level or level["par"] == len(shortest(level["start"], level["goal"]))
        s.oracle = oracle([level])
        s.create({"generate": {"seed": 0, "difficulty": golden["difficulty"], "count": 1}})
    return s


def transcript_files():
    scripts = {f"gravity-flip/{name}": script for name, script in gravity_rules()}
    scripts |= {f"gap-flip/{name}": script for name, script in gap_rules()}
    for write in (
        sessions,
        saves,
        guards,
        bulk,
        hints,
        no_hints,
        api_key,
        errors,
        whole_campaign,
        generator,
    ):
        name = write.__name__.removeprefix("whole_").replace("_", "-")
        scripts |= {f"{game[0].game}/{name}": write(*game) for game in GAMES}
    return {f"transcripts/{name}.json": _text(script) for name, script in scripts.items()}


def _text(script):
    """A line for each part of a step, which keeps differences between versions readable."""

    def lines(fields, indent):
        return ",\n".join(f"{indent}{json.dumps(k)}: {json.dumps(v)}" for k, v in fields.items())

    head = lines({"format_version": 1, "about": script.about, "requires": script.requires}, "  ")
    steps = ",\n".join(f"    {{\n{lines(step, ' ' * 6)}\n    }}" for step in script.steps)
    return f'{{\n{head},\n  "steps": [\n{steps}\n  ]\n}}\n'


if __name__ == "__main__":
    for name, text in transcript_files().items():
        path = Path(sys.argv[1], name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8", newline="\n")
