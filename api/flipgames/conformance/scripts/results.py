"""Scripts of progress, ranked play, scorecards, links and replays."""

import json
from hashlib import sha256

from flipgames.conformance.sample import Sample
from flipgames.conformance.scripts.script import NO_KEY, TEXT, TIME, Script, without_digest
from flipgames.contract.requests import DEFAULT_EPISODE_ACTIONS, DEFAULT_RANKED_ACTIONS
from flipgames.engine.fields import Json
from flipgames.engine.tally import action_limit


def _digest(sample: Sample, levels: list[Json]) -> str:
    saved = sample.save_of(sample.oracle(levels))["levels"]
    unnamed = [{k: v for k, v in level.items() if k != "name"} for level in saved]
    whole = {"game": sample.game.id, "levels": unnamed}
    text = json.dumps(whole, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    return "" if sample.game.has_secrets else sha256(text.encode()).hexdigest()


def _half(score: float) -> float | None:
    """The mean of this and a level that has no score."""
    return None if score < 0 else score / 2


def progress(sample: Sample) -> Script:
    s = Script("Progress has a line for each level.", sample)
    first, second = (
        {"name": one.get("name"), "moves": 0, "par": sample.par_of(one)} for one in sample.levels
    )
    lines = [{**first, "status": "playing"}, {**second, "status": "ahead"}]
    s.ok("at the start", "GET", f"{s.path}/progress", {"levels": lines}).batch(sample.way)
    lines = [{**lines[0], "moves": len(sample.way)}, lines[1]]
    if sample.known_ending and sample.ending.is_won:
        lines = [
            {**first, "status": "cleared", "moves": sample.ending.moves},
            {**second, "status": "playing"},
        ]
    return s.ok("later", "GET", f"{s.path}/progress", {"levels": lines})


def ranked(sample: Sample) -> Script:
    levels, limit, ending = sample.levels[:1] * 2, len(sample.way) + 3, sample.ending
    body = {"levels": levels, "ranked": {"max_actions": limit}}
    s = Script("A ranked session gets no help, and counts each action.", sample, levels, body=body)
    for route, sent in (
        ("preview", {"action": sample.way[0]}),
        ("fork", {}),
        ("load", {"save": s.saved()}),
    ):
        s.refused(route, "POST", f"{s.path}/{route}", 403, "ranked_session", json=sent)
    s.act(sample.no_op, headers={"idempotency-key": "once"}).again(
        "a retry is not counted"
    ).restart()
    too_many: Json = {
        "json": {"actions": [*sample.way, sample.no_op, sample.no_op]},
        "also": {"session": s.session()},
    }
    s.refused("one too many", "POST", f"{s.path}/batch", 409, "action_limit_reached", **too_many)
    s.batch([*sample.way, sample.no_op])
    s.refused(
        "none left",
        "POST",
        f"{s.path}/actions",
        409,
        "action_limit_reached",
        json={"action": sample.no_op},
    )
    first: Json = {"cleared": False, "actions": limit, "cleared_at": None}
    if ending.is_won:
        first = {"cleared": True, "actions": ending.moves + 2, "cleared_at": TIME}
    record = {
        "actions": limit,
        "max_actions": limit,
        "completed": False,
        "score": _half(ending.score(wasted=2)),
        "par_proven": ending.is_proven,
        "levels": [
            {**first, "par": ending.par, "score": ending.score(wasted=2)},
            {"cleared": False, "actions": int(ending.is_won), "par": ending.par, "score": None},
        ],
        "levels_digest": _digest(sample, levels),
        "started_at": TIME,
        "last_action_at": TIME,
    }
    s.ok("the record", "GET", f"{s.path}/record", record)
    creates, both = f"{s.game}/sessions", {"save": s.saved(), "ranked": {}}
    s.refused("from a save", "POST", creates, 422, "invalid_request", json=both)
    s.start_again(levels).create({"levels": levels}, "plain")
    return s.refused("unranked", "GET", f"{s.path}/record", 409, "not_ranked")


def _ranked(about: str, sample: Sample, *requires: str) -> Script:
    levels = sample.levels[:1] if sample.ending else []
    return Script(about, sample, levels, requires, {"levels": levels, "ranked": {}})


def ranked_hints(sample: Sample) -> Script:
    s = _ranked("A ranked session gets no hint.", sample, "hints")
    code = "ranked_session" if sample.game.solver else "hints_disabled"
    return s.refused("hint", "GET", f"{s.path}/hint", 403, code)


def ranked_links(sample: Sample) -> Script:
    s = _ranked("A link shows the record.", sample)
    record = {"actions": 0, "max_actions": DEFAULT_RANKED_ACTIONS, "last_action_at": None}
    return s.ok("the record", "GET", f"{_share(s)}/record", record)


def scorecards(sample: Sample) -> Script:
    levels, ending = sample.levels[:1], sample.ending
    s = Script("A scorecard keeps its sessions' results.", sample, levels)
    cards, card = f"{s.game}/scorecards", f"{s.game}/scorecards/{{{{card}}}}"
    made = {
        "status": 201,
        "headers": {"location": {"$matches": f"{card}$"}},
        "json": {"id": "{{card}}", "sessions": ["{{first}}", "{{second}}"]},
    }
    keep = {"card": "/json/id", "first": "/json/sessions/0", "second": "/json/sessions/1"}
    body, key = {"levels": levels * 2, "name": "Bot"}, {"idempotency-key": "{{uuid}}"}
    s.step("create", "POST", cards, made, keep, json=body, headers=key).again("the same card again")
    s.id = "{{first}}"
    s.batch(sample.way[: ending.moves])
    for session in "{{first}}", "{{second}}":
        s.step("delete", "DELETE", f"{s.game}/sessions/{session}", {"status": 204})
    limit = (
        action_limit(DEFAULT_EPISODE_ACTIONS, ending.par) if ending.par else DEFAULT_RANKED_ACTIONS
    )
    episode = {"max_actions": limit, "levels_digest": _digest(sample, levels)}
    results = {
        "name": "Bot",
        "levels_digest": _digest(sample, levels * 2),
        "score": _half(ending.score()),
        "episodes": [{**episode, "score": ending.score()}, {**episode, "score": 0}],
    }
    s.ok("the results", "GET", card, results, **NO_KEY)
    s.refused("no levels", "POST", cards, 422, "invalid_request", json={"name": "Bot"})
    s.refused("a session's id", "GET", f"{cards}/{{{{id}}}}", 404, "scorecard_not_found")
    return s.ok("the suites", "GET", s.game, {"suites": {"$type": "array"}})


def _share(s: Script) -> str:
    expect = {"status": 200, "json": {"share_id": TEXT}}
    s.step("share", "POST", f"{s.path}/share", expect, {"link": "/json/share_id"})
    return f"{s.game}/shared/{{{{link}}}}"


def links(sample: Sample) -> Script:
    s = Script("A link shows a session until it is revoked, and never its id.", sample)
    link = _share(s)
    s.ok("the same link", "POST", f"{s.path}/share", {"share_id": "{{link}}"}).act(sample.way[0])
    views: dict[str, Json] = {
        "": {"json": {**s.session(), "id": "{{link}}"}},
        "/save": {"json": without_digest(s.saved())},
        "/progress": {},
        "/board": {},
        "/replay": {},
        "/permissions": {},
    }
    for view, expect in views.items():
        s.step("watch", "GET", link + view, {"status": 200, **expect})
    as_session, move = f"{s.game}/sessions/{{{{link}}}}/actions", {"action": sample.no_op}
    s.refused("a link cannot play", "POST", as_session, 404, "session_not_found", json=move)
    s.refused("or delete", "DELETE", link, 405, "method_not_allowed")
    s.step("revoke", "DELETE", f"{s.path}/share", {"status": 204})
    return s.refused("revoked", "GET", link, 404, "session_not_found").read("unchanged")


def frames(sample: Sample) -> Script:
    s = Script("A replay of a save shows each step.", sample)
    states, shown = [s.oracle.state()], []
    for action in sample.way:
        result = s.played(action)
        states.append(result.pop("session")["state"])
        shown.append({**result, "state": states[-1]})
    for first in 0, 1:
        page = {"start": states[first], "frames": shown[first:], "next_frame": None}
        body = {"save": s.saved(), "frames": True, "first_frame": first}
        s.ok("replay", "POST", f"{s.game}/replay", {"state": states[-1], **page}, json=body)
    return s


def forbid(sample: Sample) -> Script:
    body = {"levels": sample.levels, "forbid": ["preview", "load", "share"]}
    s = Script("A session refuses what its maker has forbidden.", sample, body=body)
    sent = {"preview": {"action": sample.way[0]}, "load": {"save": s.saved()}, "share": {}}
    for name in ["id"] if sample.is_a_player else ["id", "fork"]:
        if name == "fork":
            s.create({}, name, f"{s.path}/fork")
        for route, fields in sent.items():
            s.refused(
                route, "POST", f"{s.path}/{route}", 403, "not_permitted", json=fields, **NO_KEY
            )
        allowed = {"status": 200, "text": {"$matches": "^(?!.*(preview|load|share)).*delete"}}
        s.step("what is left", "GET", f"{s.path}/permissions", allowed, **NO_KEY)
    s.act(sample.way[0], **NO_KEY)
    unknown = {"forbid": ["dance"]}
    creates = f"{s.game}/sessions"
    return s.refused(
        "no such word", "POST", creates, 422, "invalid_request", "/forbid/0", json=unknown
    )


def ranked_records(sample: Sample) -> Script:
    s = _ranked("Many records come in one answer.", sample).act(sample.way[0])
    records = [{"type": "problem", "code": "session_not_found"}, {"type": "record", "actions": 1}]
    sent = {"session_ids": ["none", s.id]}
    s.ok("records", "POST", f"{s.game}/records", {"records": records}, json=sent)
    s.step("delete", "DELETE", s.path, {"status": 204}).again("they outlive the session", -2)
    return s.ok("so does its own", "GET", f"{s.path}/record", {"actions": 1})


def frames_with_hints(sample: Sample) -> Script:
    levels = sample.levels[:1]
    s = Script("A session replays, and with a solver it has distances.", sample, levels, ["hints"])
    way, distances = s.oracle.solution(), f"{s.path}/replay?distances=true"
    s.act(*(way or sample.way[:1]))
    s.ok("its own", "GET", f"{s.path}/replay", {"state": s.oracle.state(), "next_frame": None})
    if not sample.game.solver:
        return s.refused("no solver", "GET", distances, 403, "hints_disabled")
    # An own game's distances may be beyond a search that still finds its shortest way.
    if way and sample.game.is_built_in:
        shown = [{"distance": left} for left in reversed(range(len(way)))]
        s.ok("distances", "GET", distances, {"start_distance": len(way), "frames": shown})
        body = {"levels": levels, "actions": [sample.no_op], "frames": True, "distances": True}
        wasted = {"distance": len(way), "best": sample.game.publish_action(way[0])}
        return s.ok("a wasted move", "POST", f"{s.game}/replay", {"frames": [wasted]}, json=body)
    return s.ok("distances", "GET", distances, {"frames": {"$type": "array"}})
