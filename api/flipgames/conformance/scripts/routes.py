"""Scripts of the routes that start, play and save sessions."""

import json

from flipgames.conformance.sample import Sample, bad_level_of
from flipgames.conformance.scripts.script import NO_KEY, Script
from flipgames.engine.fields import Json
from flipgames.engine.game import DIFFICULTIES
from flipgames.engine.generate import FIGURES, Generate
from flipgames.engine.levels import generate_levels, make_pack
from flipgames.engine.needs import figures_of
from flipgames.files.reading import campaign_of


def sessions(sample: Sample) -> Script:
    s = Script("Read, preview and delete.", sample).read()
    preview = Script("", sample).played(sample.way[0])
    preview["session"]["version"] = 0
    s.ok("preview", "POST", f"{s.path}/preview", preview, json={"action": sample.way[0]}).read(
        "nothing was stored"
    )
    s.step("delete", "DELETE", s.path, {"status": 204})
    s.refused("deleted", "GET", s.path, 404, "session_not_found")
    # This comes last, because a run for one game stops before it.
    other = "/v1/games/gap-flip" if sample.game.id == "gravity-flip" else "/v1/games/gravity-flip"
    path = f"{other}/sessions/{s.create({'levels': sample.levels}, 'kept').id}"
    return s.refused("another game's", "DELETE", path, 404, "session_not_found")


def first_errors(sample: Sample) -> Script:
    s = Script("The errors that any client soon meets.", sample)
    actions, creates = f"{s.path}/actions", f"{s.game}/sessions"
    s.refused("not JSON", "POST", actions, 400, "malformed_json", text='{"action":')
    kind = {"type": "urn:flipgames:problem:session_not_found"}
    s.refused("no such session", "GET", f"{creates}/none", 404, "session_not_found", also=kind)
    s.refused("no action", "POST", actions, 422, "invalid_request", "/action", json={})
    s.refused(
        "an empty level",
        "POST",
        creates,
        422,
        "invalid_level",
        json={"levels": [bad_level_of(sample.game)]},
    )
    return s.read("unchanged")


def board(sample: Sample) -> Script:
    s = Script(
        "The board is text or SVG, in which a level's name is only text.",
        sample,
        [{**sample.levels[0], "name": "<b>"}],
    )
    for query, media_type, text in (
        ("", "text/plain", r"\S"),
        ("?format=svg", r"image/svg\+xml", r"(?s)^(?!.*<b>).*<svg"),
    ):
        headers = {"content-type": {"$matches": f"^{media_type}"}}
        expect = {"status": 200, "headers": headers, "text": {"$matches": text}}
        s.step("board", "GET", f"{s.path}/board{query}", expect)
    return s.refused("no such format", "GET", f"{s.path}/board?format=png", 422, "invalid_request")


def cors(sample: Sample) -> Script:
    s = Script("A page from another site can change nothing.", sample)
    origin = {"origin": "https://not-admitted.example"}
    for about, method, headers in [
        ("a preflight", "OPTIONS", {**origin, "access-control-request-method": "POST"}),
        ("a POST that needs no preflight", "POST", {**origin, "sec-fetch-site": "cross-site"}),
    ]:
        s.refused(about, method, f"{s.path}/actions", 403, "origin_not_allowed", headers=headers)
    return s.read("unchanged")


def saves(sample: Sample) -> Script:
    s = (
        Script("A save restores everything, and a bad one changes nothing.", sample)
        .act(*sample.way, sample.way[0])
        .save()
    )
    save = s.saved()
    s.create({"save": save}, "copy").act("undo").restart().load(save)
    changes: list[tuple[str, Json, str, str | None]] = [
        ("a no-op", {"actions": [sample.way[0], sample.no_op]}, "invalid_save", "/save/actions/1"),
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


def guards(sample: Sample) -> Script:
    s = Script("Versions and idempotency keys.", sample)
    key, actions = {"idempotency-key": "first"}, f"{s.path}/actions"
    s.act(sample.way[0], guard={"expected_version": 0}, headers=key).again(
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
        ("actions", {"action": [*sample.way, sample.no_op][1]}),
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
    s.act(sample.no_op, headers={"idempotency-key": "second"}).act(
        [*sample.way, sample.no_op][1]
    ).again("a no-op's key is remembered", -2)
    s.oracle, creates = sample.oracle(sample.levels), f"{s.game}/sessions"
    s.create({"levels": sample.levels}, "other", headers={"idempotency-key": "{{uuid}}"}).again(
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
    return s.act(sample.no_op, headers=key)


def bulk(sample: Sample) -> Script:
    s = (
        Script("Batch, fork, steps and replay.", sample)
        .batch([sample.no_op])
        .batch([sample.way[0], sample.no_op, *sample.way[1:]])
    )
    s.refused(
        "too long",
        "POST",
        f"{s.path}/batch",
        422,
        "invalid_request",
        "/actions",
        json={"actions": {"$repeat": 1001, "of": sample.way[:1]}},
    )
    if sample.game.id != "gravity-flip":
        s.refused(
            "a malformed item",
            "POST",
            f"{s.path}/batch",
            422,
            "invalid_request",
            "/actions/1",
            json={"actions": [sample.way[0], 5]},
        )
    original = (s.path, s.session())
    if sample.is_a_player:
        s.create({"save": s.saved()}, "fork")
    else:
        s.create({}, "fork", f"{s.path}/fork")
    steps = [
        {"session_id": s.id, "action": sample.way[0], "expected_version": 0},
        {"session_id": "none", "action": sample.way[0]},
        {"session_id": s.id, "action": sample.way[0], "expected_version": 7},
        {"session_id": s.id, "action": "undo"},
    ]
    results = [
        {"type": "result", **s.played(sample.way[0])},
        {"type": "problem", "status": 404, "code": "session_not_found"},
        {"type": "problem", "status": 409, "code": "version_conflict", "session": s.session()},
        {"type": "result", **s.played("undo")},
    ]
    s.ok("steps", "POST", f"{s.game}/steps", {"results": results}, json={"steps": steps})
    s.ok("the original is as it was", "GET", *original)
    s.oracle, actions = sample.oracle(sample.levels), [*sample.way, sample.no_op]
    answer = {"outcomes": s.outcomes(actions), "state": s.oracle.state()}
    return s.ok(
        "replay",
        "POST",
        f"{s.game}/replay",
        answer,
        json={"levels": sample.levels, "actions": actions},
    )


def no_hints(sample: Sample) -> Script:
    s = Script("Hints can be turned off.", sample, requires=["no hints"])
    s.refused("hint", "GET", f"{s.path}/hint", 403, "hints_disabled")
    return s.refused(
        "check",
        "POST",
        f"{s.game}/levels/check",
        403,
        "hints_disabled",
        json={"levels": sample.levels},
    )


def api_key(sample: Sample) -> Script:
    s = Script("The API key guards creating, not playing.", sample, requires=["an API key"])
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
    if not sample.game.has_secrets:
        other_levels = [*sample.levels, *sample.levels]
        own, other = {"save": s.saved()}, {"save": {**s.saved(), "levels": other_levels}}
        s.refused(
            "other levels", "POST", f"{s.path}/load", 401, "unauthorized", json=other, **NO_KEY
        )
        s.ok(
            "its own levels", "POST", f"{s.path}/load", s.result("loaded", None), json=own, **NO_KEY
        )
    return s.act(sample.way[0], **NO_KEY)


def errors(sample: Sample) -> Script:
    s = Script("Every error is a problem document, and changes nothing.", sample)
    actions, creates, body = f"{s.path}/actions", f"{s.game}/sessions", {"action": sample.way[0]}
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
        json={"levels": sample.levels, "generate": {"seed": 0}},
    )
    s.refused(
        "a long name",
        "POST",
        creates,
        422,
        "invalid_level",
        "/levels/0/name",
        json={"levels": [{**sample.levels[0], "name": "x" * 81}]},
    )
    return s.read("unchanged")


def campaign(sample: Sample) -> Script:
    game = sample.game
    levels = [] if game.has_secrets else json.loads(make_pack(game, campaign_of(game)).source)
    s = Script(
        "The game is described, and its campaign can be played.",
        sample,
        levels,
        body={} if levels else None,
    )
    s.ok("describe", "GET", s.game, {"id": game.id, "rules": {"$type": "array"}, "levels": levels})
    s.step("list", "GET", "/v1/games", {"status": 200, "text": {"$matches": f'"{game.id}"'}})
    # An own game's campaign may take long to solve, and its rules have a script of their own.
    while game.is_built_in and s.oracle.state()["status"] != "completed":
        s.batch(s.oracle.solution() or [s.oracle.legal()[-1]["type"]])
    return s


def generator(sample: Sample) -> Script:
    s, game = Script("Seed 0 gives these levels on every server.", sample), sample.game
    creates = f"{s.game}/sessions"
    if not game.generator:
        return s.refused(
            "it has none",
            "POST",
            creates,
            422,
            "invalid_request",
            "/generate",
            json={"generate": {"seed": 0}},
        )
    s.step(
        "a secret seed", "POST", creates, {"status": 201}, json={"generate": {"difficulty": "easy"}}
    )
    # The server picks the draws of a game with chance, so its first position cannot be foreseen.
    for difficulty in () if game.has_chance else DIFFICULTIES[: None if game.is_built_in else 2]:
        [made] = generate_levels(game, Generate(seed=0, difficulty=difficulty))
        s.start_again([made.model_dump(mode="json", exclude_none=True)])
        s.create({"generate": {"seed": 0, "difficulty": difficulty, "count": 1}})
    other = next(name for name in reversed(FIGURES) if name not in figures_of(game))
    pointer = f"/generate/{other if figures_of(game) else 'version'}"
    body = {"generate": {"seed": 0, other: 3}}
    return s.refused(
        "a figure that it does not take", "POST", creates, 422, "no_such_level", pointer, json=body
    )
