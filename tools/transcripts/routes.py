"""Transcripts of the routes, which are the same for both games."""

from flipgames.engine.fields import Json
from flipgames.engine.game import DIFFICULTIES
from flipgames.engine.generate import Generate
from flipgames.engine.levels import generate_levels
from flipgames.engine.needs import figures_of
from flipgames.games import GAMES as OFFERED
from tools.samples import UNSOLVABLE, campaign
from tools.transcripts.gap_oracle import GapOracle
from tools.transcripts.gravity_oracle import GravityOracle
from tools.transcripts.script import GAMES, A, F, Oracle, Script


def sessions(oracle: type[Oracle], levels: list[Json], way: list[str]) -> Script:
    s = Script("Read, preview and delete.", oracle, levels).read()
    preview = Script("", oracle, levels).played(way[0])
    preview["session"]["version"] = 0
    s.ok("preview", "POST", f"{s.path}/preview", preview, json={"action": way[0]}).read(
        "nothing was stored"
    )
    s.step("delete", "DELETE", s.path, {"status": 204})
    s.refused("deleted", "GET", s.path, 404, "session_not_found")
    # This comes last, because a run for one game stops before it.
    other = next(f"/v1/games/{one.game}" for one, *_ in GAMES if one is not oracle)
    path = f"{other}/sessions/{s.create({'levels': levels}, 'kept').id}"
    return s.refused("another game's", "DELETE", path, 404, "session_not_found")


def first_errors(oracle: type[Oracle], levels: list[Json], way: list[str]) -> Script:
    s = Script("The errors that any client soon meets.", oracle, levels)
    actions, creates = f"{s.path}/actions", f"{s.game}/sessions"
    s.refused("not JSON", "POST", actions, 400, "malformed_json", text='{"action":')
    kind = {"type": "urn:flipgames:problem:session_not_found"}
    s.refused("no such session", "GET", f"{creates}/none", 404, "session_not_found", also=kind)
    s.refused("no action", "POST", actions, 422, "invalid_request", "/action", json={})
    s.refused("an empty level", "POST", creates, 422, "invalid_level", json={"levels": [{}]})
    return s.read("unchanged")


def board(oracle: type[Oracle], levels: list[Json], way: list[str]) -> Script:
    s = Script(
        "The board is text or SVG, in which a level's name is only text.",
        oracle,
        [{**levels[0], "name": "<b>"}],
    )
    for query, media_type, text in (
        ("", "text/plain", r"\S"),
        ("?format=svg", r"image/svg\+xml", r"(?s)^(?!.*<b>).*<svg"),
    ):
        headers = {"content-type": {"$matches": f"^{media_type}"}}
        expect = {"status": 200, "headers": headers, "text": {"$matches": text}}
        s.step("board", "GET", f"{s.path}/board{query}", expect)
    return s.refused("no such format", "GET", f"{s.path}/board?format=png", 422, "invalid_request")


def cors(oracle: type[Oracle], levels: list[Json], way: list[str]) -> Script:
    s = Script("A page from another site can change nothing.", oracle, levels)
    origin = {"origin": "https://not-admitted.example"}
    for about, method, headers in [
        ("a preflight", "OPTIONS", {**origin, "access-control-request-method": "POST"}),
        ("a POST that needs no preflight", "POST", {**origin, "sec-fetch-site": "cross-site"}),
    ]:
        s.refused(about, method, f"{s.path}/restart", 403, "origin_not_allowed", headers=headers)
    return s.read("unchanged")


def saves(oracle: type[Oracle], levels: list[Json], way: list[str]) -> Script:
    s = (
        Script("A save restores everything, and a bad one changes nothing.", oracle, levels)
        .act(*way, way[0])
        .save()
    )
    save = s.saved()
    s.create({"save": save}, "copy").act("undo").restart().load(save)
    changes: list[tuple[str, Json, str, str | None]] = [
        ("a no-op", {"actions": [way[0], "jump"]}, "invalid_save", "/save/actions/1"),
        ("another game", {"game": "chess"}, "invalid_save", "/save/game"),
        ("a state", {"score": 1000}, "invalid_save", "/save/score"),
        ("a later format", {"format_version": 999}, "unsupported_save_version", None),
        ("later rules", {"rules_version": 999}, "unsupported_save_version", None),
    ]
    for about, change, code, pointer in changes:
        s.refused(
            about, "POST", f"{s.path}/load", 422, code, pointer, json={"save": {**save, **change}}
        )
    return s.read("unchanged")


def guards(oracle: type[Oracle], levels: list[Json], way: list[str]) -> Script:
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
    bodies: list[tuple[str, Json]] = [
        ("actions", {"action": way[1]}),
        ("batch", {"actions": []}),
        ("restart", {}),
        ("load", {"save": s.saved()}),
    ]
    for route, body in bodies:
        stale: Json = {
            "json": {**body, "expected_version": 0},
            "headers": {"idempotency-key": "second"},
        }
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


def bulk(oracle: type[Oracle], levels: list[Json], way: list[str]) -> Script:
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


def hints(oracle: type[Oracle], levels: list[Json], way: list[str]) -> Script:
    """Each level here has only one shortest solution."""
    is_gap = oracle is GapOracle
    stairs = {"start": ["A.#", "#..", "##."], "goal": ["..#", "#..", "##A"]}
    levels = [stairs, UNSOLVABLE] if is_gap else levels
    s = Script("Hints are shortest, and par is exact.", oracle, levels, ["hints"])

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
    ways = [oracle([level]).solution() for level in levels]
    checks = [
        {"status": "solvable" if one else "unsolvable", "par": one and len(one)} for one in ways
    ]
    return s.ok(
        "check", "POST", f"{s.game}/levels/check", {"levels": checks}, json={"levels": levels}
    )


def no_hints(oracle: type[Oracle], levels: list[Json], way: list[str]) -> Script:
    s = Script("Hints can be turned off.", oracle, levels, ["no hints"])
    s.refused("hint", "GET", f"{s.path}/hint", 403, "hints_disabled")
    return s.refused(
        "check", "POST", f"{s.game}/levels/check", 403, "hints_disabled", json={"levels": levels}
    )


def api_key(oracle: type[Oracle], levels: list[Json], way: list[str]) -> Script:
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
    player: Json = {"headers": {"authorization": None}}
    own, other = {"save": s.saved()}, {"save": {**s.saved(), "levels": levels[1:]}}
    s.refused("other levels", "POST", f"{s.path}/load", 401, "unauthorized", json=other, **player)
    s.ok("its own levels", "POST", f"{s.path}/load", s.result("loaded", None), json=own, **player)
    return s.act(way[0], **player)


def errors(oracle: type[Oracle], levels: list[Json], way: list[str]) -> Script:
    s = Script("Every error is a problem document, and changes nothing.", oracle, levels)
    actions, creates, body = f"{s.path}/actions", f"{s.game}/sessions", {"action": way[0]}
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
    return s.read("unchanged")


def whole_campaign(oracle: type[Oracle], levels: list[Json], way: list[str]) -> Script:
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
        s.batch([*(s.oracle.solution() or []), *leave])
    return s


def generator(oracle: type[Oracle], levels: list[Json], way: list[str]) -> Script:
    s = Script("Seed 0 gives these levels on every server.", oracle, levels)
    s.steps.clear()
    game = next(one for one in OFFERED if one.id == oracle.game)
    # The levels are the generator's own, which a fixture pins. The oracle confirms their par.
    for difficulty in DIFFICULTIES:
        level = generate_levels(game, Generate(seed=0, difficulty=difficulty))[0].model_dump(
            exclude_none=True
        )
        s.oracle = oracle([level])
        assert "par" not in level or level["par"] == len(s.oracle.solution() or [])
        s.create({"generate": {"seed": 0, "difficulty": difficulty, "count": 1}})
    other = "obstacles" if "walls" in figures_of(game) else "walls"
    return s.refused(
        "a figure of the other game",
        "POST",
        f"{s.game}/sessions",
        422,
        "no_such_level",
        f"/generate/{other}",
        json={"generate": {"seed": 0, other: 3}},
    )
