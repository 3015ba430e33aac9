"""Transcripts of progress, ranked play, scorecards, contests, links and replays."""

import json
from hashlib import sha256

from flipgames.engine.fields import Json
from tools.samples import UNSOLVABLE
from tools.transcripts.gap_oracle import GapOracle
from tools.transcripts.script import TEXT, Oracle, Script

# A server with no API key takes only a UUID as a player from another machine.
_PLAYER = "0f1e2d3c-4b5a-4978-8695-"
_TIME = {"$matches": r"^\d{4}-\d\d-\d\dT"}


def _par(level: Json) -> int | None:
    return len(level["obstacles"]) if "obstacles" in level else level.get("par")


def _digest(oracle: type[Oracle], levels: list[Json]) -> str:
    unnamed = [{k: v for k, v in level.items() if k != "name"} for level in levels]
    text = json.dumps(
        {"game": oracle.game, "levels": unnamed}, sort_keys=True, separators=(",", ":")
    )
    return sha256(text.encode()).hexdigest()


def progress(oracle: type[Oracle], levels: list[Json], way: list[str]) -> Script:
    s = Script("Progress has a line for each level.", oracle, levels)
    lines = [{"name": one.get("name"), "moves": 0, "par": _par(one)} for one in levels]
    first, second = lines
    at_start = [{**first, "status": "playing"}, {**second, "status": "ahead"}]
    s.ok("at the start", "GET", f"{s.path}/progress", {"levels": at_start}).batch(way)
    later = [{**first, "status": "cleared", "moves": first["par"]}, {**second, "status": "playing"}]
    return s.ok("after one level", "GET", f"{s.path}/progress", {"levels": later})


def ranked(oracle: type[Oracle], levels: list[Json], way: list[str]) -> Script:
    levels, limit, par = levels[:1] * 2, len(way) + 3, _par(levels[0]) or 0
    body = {"levels": levels, "ranked": {"max_actions": limit}}
    s = Script("A ranked session gets no help, and counts each action.", oracle, levels, body=body)
    for route, sent in ("preview", {"action": way[0]}), ("fork", {}), ("load", {"save": s.saved()}):
        s.refused(route, "POST", f"{s.path}/{route}", 403, "ranked_session", json=sent)
    s.act("jump", headers={"idempotency-key": "once"}).again("a retry is not counted").restart()
    too_many: Json = {"json": {"actions": [*way, "jump", "jump"]}, "also": {"session": s.session()}}
    s.refused("one too many", "POST", f"{s.path}/batch", 409, "action_limit_reached", **too_many)
    s.batch([*way, "jump"])
    s.refused("none left", "POST", f"{s.path}/restart", 409, "action_limit_reached")
    record = {
        "actions": limit,
        "max_actions": limit,
        "completed": False,
        "score": par / (par + 2) / 2,
        "par_proven": True,
        "levels": [
            {"cleared": True, "actions": par + 2, "par": par, "cleared_at": _TIME},
            {"cleared": False, "actions": 1, "par": par, "cleared_at": None},
        ],
        "levels_digest": _digest(oracle, levels),
        "started_at": _TIME,
        "last_action_at": _TIME,
    }
    s.ok("the record", "GET", f"{s.path}/record", record)
    creates, both = f"{s.game}/sessions", {"save": s.saved(), "ranked": {}}
    s.refused("from a save", "POST", creates, 422, "invalid_request", json=both)
    s.oracle = oracle(levels)
    s.create({"levels": levels}, "plain")
    return s.refused("unranked", "GET", f"{s.path}/record", 409, "not_ranked")


def ranked_pars(oracle: type[Oracle], levels: list[Json], way: list[str]) -> Script:
    s = Script("A ranked session has each level's true par.", oracle, levels)
    creates, pars = f"{s.game}/sessions", [len(oracle([one]).solution() or ()) for one in levels]
    s.create({"levels": levels, "ranked": {}}, "ranked")
    s.ok("filled in", "GET", f"{s.path}/record", {"levels": [{"par": par} for par in pars]})
    if oracle is GapOracle:
        for about, level, pointer in [
            ("a wrong par", {**levels[0], "par": 9}, "/levels/0/par"),
            ("an unsolvable room", UNSOLVABLE, "/levels/0"),
            ("a wrong solution", {**levels[0], "solution": ["A v"]}, "/levels/0/solution"),
        ]:
            body = {"levels": [level], "ranked": {}}
            s.refused(about, "POST", creates, 422, "invalid_level", pointer, json=body)
    return s


def ranked_hints(oracle: type[Oracle], levels: list[Json], way: list[str]) -> Script:
    body = {"levels": levels, "ranked": {}}
    s = Script("A ranked session gets no hint.", oracle, levels, ["hints"], body)
    return s.refused("hint", "GET", f"{s.path}/hint", 403, "ranked_session")


def ranked_links(oracle: type[Oracle], levels: list[Json], way: list[str]) -> Script:
    s = Script("A link shows the record.", oracle, levels, body={"levels": levels, "ranked": {}})
    record = {"actions": 0, "max_actions": 10_000, "last_action_at": None}
    return s.ok("the record", "GET", f"{_share(s)}/record", record)


def scorecards(oracle: type[Oracle], levels: list[Json], way: list[str]) -> Script:
    levels = levels[:1]
    s = Script("A scorecard keeps its sessions' results.", oracle, levels)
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
    s.batch(way[: _par(levels[0])])
    for session in "{{first}}", "{{second}}":
        s.step("delete", "DELETE", f"{s.game}/sessions/{session}", {"status": 204})
    episode = {"max_actions": 500, "levels_digest": _digest(oracle, levels)}
    results = {
        "name": "Bot",
        "levels_digest": _digest(oracle, levels * 2),
        "score": 0.5,
        "episodes": [{**episode, "score": 1}, {**episode, "score": 0}],
    }
    without_ids = {"$matches": "(?s)^(?!.*({{first}}|{{second}}))"}
    s.step("the results", "GET", card, {"status": 200, "json": results, "text": without_ids})
    s.refused("no levels", "POST", cards, 422, "invalid_request", json={"name": "Bot"})
    s.refused("a session's id", "GET", f"{cards}/{{{{id}}}}", 404, "scorecard_not_found")
    return s.ok("the suites", "GET", s.game, {"suites": {"$type": "array"}})


def _new_contest(s: Script, body: Json) -> str:
    contest = f"{s.game}/contests/{{{{contest}}}}"
    made = {"status": 201, "headers": {"location": {"$matches": f"{contest}$"}}}
    request: Json = {"json": body, "headers": {"idempotency-key": "{{uuid}}"}}
    s.step("a contest", "POST", f"{s.game}/contests", made, {"contest": "/json/id"}, **request)
    s.again("the same contest again")
    return contest


def contests(oracle: type[Oracle], levels: list[Json], way: list[str]) -> Script:
    levels, par = levels[:1], _par(levels[0]) or 0
    s = Script("A contest ranks its entries by their records.", oracle, levels)
    contest = _new_contest(s, {"levels": levels, "name": "Cup", "max_actions": 50})
    for name, wasted in ("slow", ["jump"] * par), ("idle", None), ("best", []):
        player = _PLAYER + name.encode().hex().zfill(12)
        s.oracle = oracle(levels)
        s.create({"name": name, "player": player}, name, f"{contest}/entries")
        if wasted is not None:
            s.batch([*wasted, *way[:par]])
    same, again = {"status": 201, "json": s.session()}, {"player": player}
    s.step("one attempt", "POST", f"{contest}/entries", same, json=again)
    s.refused("no link yet", "POST", f"{s.path}/share", 403, "not_permitted")
    own = {"status": 200, "json": {"rank": 1, "total": 3, "contest_id": "{{contest}}"}}
    s.step("its own rank", "GET", f"{s.path}/standing", own, {"entry": "/json/entry_id"})
    s.step("delete", "DELETE", s.path, {"status": 204})
    s.refused("no second attempt", "POST", f"{contest}/entries", 409, "already_entered", json=again)
    standings = [
        {"rank": 1, "entry_id": "{{entry}}", "name": "best", "score": 1, "actions": par},
        {"rank": 2, "name": "slow", "score": 0.5, "actions": 2 * par},
        {"rank": 3, "name": "idle", "score": 0, "actions": 0, "seconds": None},
    ]
    head = {"name": "Cup", "max_actions": 50, "closed": False, "levels": None, "total": 3}
    first = {
        "status": 200,
        "json": {**head, "standings": standings[:2]},
        "text": {"$matches": "(?s)^(?!.*({{slow}}|{{best}}|" + _PLAYER + "))"},
    }
    s.step("the first page", "GET", f"{contest}?limit=2", first, {"next": "/json/next_cursor"})
    last = {"standings": standings[2:], "next_cursor": None}
    s.ok("the last page", "GET", f"{contest}?cursor={{{{next}}}}", last)
    late = {"levels": levels, "closes_at": "2020-01-01T00:00:00Z"}
    s.refused("too late", "POST", f"{s.game}/contests", 422, "invalid_request", json=late)
    s.id = "{{id}}"
    s.refused("no entry", "GET", f"{s.path}/standing", 404, "entry_not_found")
    s.refused("no contest", "GET", f"{s.game}/contests/none", 404, "contest_not_found")
    replay = f"{contest}/entries/{{{{entry}}}}/replay"
    return s.refused("no replay yet", "GET", replay, 403, "not_permitted")


def contests_generator(oracle: type[Oracle], levels: list[Json], way: list[str]) -> Script:
    """It does not enter `today`, whose standings belong to the server's real players."""
    s = Script("A contest keeps its seed to itself, and each day has one.", oracle, levels)
    hidden = {"closed": False, "levels": None, "seed": None}
    s.ok("its seed is secret", "GET", _new_contest(s, {"generate": {"difficulty": "easy"}}), hidden)
    day = {"id": {"$matches": r"^\d{4}-\d\d-\d\d$"}, "closes_at": _TIME}
    s.ok("today", "GET", f"{s.game}/contests/today", {**hidden, **day})
    return s.refused("not yet", "GET", f"{s.game}/contests/2999-01-01", 404, "contest_not_found")


def api_key_contests(oracle: type[Oracle], levels: list[Json], way: list[str]) -> Script:
    levels = levels[:1]
    s = Script("Only the key names a player or removes an entry.", oracle, levels, ["an API key"])
    entries, player = (
        f"{_new_contest(s, {'levels': levels, 'open': True})}/entries",
        {"authorization": None},
    )
    s.refused(
        "a player", "POST", entries, 401, "unauthorized", json={"player": "1"}, headers=player
    )
    s.create({"name": "Rude"}, "entrant", entries, headers=player)
    s.step("its id", "GET", f"{s.path}/standing", {"status": 200}, {"entry": "/json/entry_id"})
    entry = f"{entries}/{{{{entry}}}}"
    s.refused("a rival", "DELETE", entry, 401, "unauthorized", headers=player)
    s.step("the key", "DELETE", entry, {"status": 204}).batch(way)
    return s.refused("it stays out", "GET", f"{s.path}/standing", 404, "entry_not_found")


def _share(s: Script) -> str:
    expect = {"status": 200, "json": {"share_id": TEXT}}
    s.step("share", "POST", f"{s.path}/share", expect, {"link": "/json/share_id"})
    return f"{s.game}/shared/{{{{link}}}}"


def links(oracle: type[Oracle], levels: list[Json], way: list[str]) -> Script:
    s = Script("A link shows a session until it is revoked, and never its id.", oracle, levels)
    link = _share(s)
    s.ok("the same link", "POST", f"{s.path}/share", {"share_id": "{{link}}"}).act(way[0])
    views: dict[str, Json] = {
        "": {"json": {**s.session(), "id": "{{link}}"}},
        "/save": {"json": s.saved()},
        "/progress": {},
        "/board": {},
        "/replay": {},
        "/permissions": {},
    }
    for view, expect in views.items():
        without_id = {"$matches": "(?s)^(?!.*{{id}})"}
        s.step("watch", "GET", link + view, {"status": 200, "text": without_id, **expect})
    as_session = f"{s.game}/sessions/{{{{link}}}}/restart"
    s.refused("a link cannot play", "POST", as_session, 404, "session_not_found")
    s.refused("or delete", "DELETE", link, 405, "method_not_allowed")
    s.step("revoke", "DELETE", f"{s.path}/share", {"status": 204})
    return s.refused("revoked", "GET", link, 404, "session_not_found").read("unchanged")


def frames(oracle: type[Oracle], levels: list[Json], way: list[str]) -> Script:
    s = Script("A replay of a save shows each step.", oracle, levels)
    states, shown = [s.oracle.state()], []
    for action in way:
        result = s.played(action)
        states.append(result.pop("session")["state"])
        shown.append({**result, "state": states[-1]})
    for first in 0, 1:
        page = {"start": states[first], "frames": shown[first:], "next_frame": None}
        body = {"save": s.saved(), "frames": True, "first_frame": first}
        s.ok("replay", "POST", f"{s.game}/replay", {"state": states[-1], **page}, json=body)
    return s


def forbid(oracle: type[Oracle], levels: list[Json], way: list[str]) -> Script:
    body = {"levels": levels, "forbid": ["preview", "load", "share"]}
    s = Script("A session refuses what its maker has forbidden.", oracle, levels, body=body)
    player: Json = {"headers": {"authorization": None}}
    sent = {"preview": {"action": way[0]}, "load": {"save": s.saved()}, "share": {}}
    for name in "id", "fork":
        if name == "fork":
            s.create({}, name, f"{s.path}/fork")
        for route, fields in sent.items():
            s.refused(
                route, "POST", f"{s.path}/{route}", 403, "not_permitted", json=fields, **player
            )
        allowed = {"status": 200, "text": {"$matches": "^(?!.*(preview|load|share)).*delete"}}
        s.step("what is left", "GET", f"{s.path}/permissions", allowed, **player)
    s.act(way[0], **player)
    unknown = {"forbid": ["dance"]}
    creates = f"{s.game}/sessions"
    return s.refused(
        "no such word", "POST", creates, 422, "invalid_request", "/forbid/0", json=unknown
    )


def ranked_records(oracle: type[Oracle], levels: list[Json], way: list[str]) -> Script:
    body = {"levels": levels, "ranked": {}}
    s = Script("Many records come in one answer.", oracle, levels, body=body).act(way[0])
    records = [{"type": "problem", "code": "session_not_found"}, {"type": "record", "actions": 1}]
    sent = {"session_ids": ["none", s.id]}
    s.ok("records", "POST", f"{s.game}/records", {"records": records}, json=sent)
    s.step("delete", "DELETE", s.path, {"status": 204}).again("they outlive the session", -2)
    return s.ok("so does its own", "GET", f"{s.path}/record", {"actions": 1})


def frames_with_hints(oracle: type[Oracle], levels: list[Json], way: list[str]) -> Script:
    levels, par = levels[:1], _par(levels[0]) or 0
    s = Script("A session replays, with distances.", oracle, levels, ["hints"]).batch(way[:par])
    shown = [{"distance": par - done} for done in range(1, par + 1)]
    s.ok(
        "its own",
        "GET",
        f"{s.path}/replay?distances=true",
        {"start_distance": par, "frames": shown},
    )
    body = {"levels": levels, "actions": ["jump"], "frames": True, "distances": True}
    best = way[0] if "obstacles" in levels[0] else {"token": "A", "axis": "horizontal"}
    return s.ok(
        "a wasted move",
        "POST",
        f"{s.game}/replay",
        {"frames": [{"distance": par, "best": best}]},
        json=body,
    )
