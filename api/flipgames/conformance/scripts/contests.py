"""Scripts of contests. None enters `today`, whose standings belong to the server's real players."""

from flipgames.conformance.sample import Sample
from flipgames.conformance.scripts.script import NO_KEY, TIME, Script
from flipgames.engine.fields import Json

_PLAYER = "0f1e2d3c-4b5a-4978-8695-"
_ENTRY = "{{entry}}"


def _new_contest(s: Script, body: Json) -> str:
    contest = f"{s.game}/contests/{{{{contest}}}}"
    made = {"status": 201, "headers": {"location": {"$matches": f"{contest}$"}}}
    request: Json = {"json": body, "headers": {"idempotency-key": "{{uuid}}"}}
    s.step("a contest", "POST", f"{s.game}/contests", made, {"contest": "/json/id"}, **request)
    s.again("the same contest again")
    return contest


def _script(about: str, sample: Sample, *requires: str) -> tuple[Script, Json]:
    """With the request for a contest of one level, which anyone may enter."""
    limit = 2 * sample.ending.moves + 50
    return Script(about, sample, sample.levels[:1], requires), {
        "levels": sample.levels[:1],
        "max_actions": limit,
        "open": True,
    }


def _note_entry(s: Script, expect: Json) -> None:
    answer = {"status": 200, "json": expect}
    s.step("its own rank", "GET", f"{s.path}/standing", answer, {"entry": "/json/entry_id"})


def contests(sample: Sample) -> Script:
    s, body = _script("A contest ranks its entries by their records.", sample)
    contest, ending = _new_contest(s, {**body, "name": "Cup"}), sample.ending
    moves, status = ending.moves, "won" if ending.is_won else "lost"
    # Wasted actions cost nothing in a game with its own score, so there the slow one does not play.
    slow = [sample.no_op] * moves + sample.way[:moves] if ending.par else []
    for name, actions in ("slow", slow), ("idle", []), ("best", sample.way[:moves]):
        player = _PLAYER + name.encode().hex().zfill(12)
        s.start_again(sample.levels[:1]).create(
            {"name": name, "player": player}, name, f"{contest}/entries"
        )
        if actions:
            s.batch(actions)
    same, again = {"status": 201, "json": s.session()}, {"player": player}
    s.step("one attempt", "POST", f"{contest}/entries", same, json=again)
    s.refused("no link yet", "POST", f"{s.path}/share", 403, "not_permitted")
    _note_entry(s, {"rank": 1, "total": 3, "contest_id": "{{contest}}"})
    s.step("delete", "DELETE", s.path, {"status": 204})
    s.refused("no second attempt", "POST", f"{contest}/entries", 409, "already_entered", json=again)
    idle = {"status": "playing", "score": 0, "actions": 0, "seconds": None}
    second = {"status": status, "score": 0.5, "actions": 2 * moves} if slow else idle
    standings = [
        {
            "rank": 1,
            "entry_id": _ENTRY,
            "name": "best",
            "status": status,
            "score": ending.score(),
            "actions": moves,
        },
        {"rank": 2, **second, **({"name": "slow"} if slow else {})},
        {"rank": 3, **idle},
    ]
    head = {
        "name": "Cup",
        "max_actions": body["max_actions"],
        "closed": False,
        "levels": None,
        "total": 3,
    }
    first = {"status": 200, "json": {**head, "standings": standings[:2]}}
    s.step(
        "the first page",
        "GET",
        f"{contest}?limit=2",
        first,
        {"next": "/json/next_cursor"},
        **NO_KEY,
    )
    last = {"standings": standings[2:], "next_cursor": None}
    s.ok("the last page", "GET", f"{contest}?cursor={{{{next}}}}", last, **NO_KEY)
    late = {**body, "closes_at": "2020-01-01T00:00:00Z"}
    s.refused("too late", "POST", f"{s.game}/contests", 422, "invalid_request", json=late)
    s.id = "{{id}}"
    s.refused("no entry", "GET", f"{s.path}/standing", 404, "entry_not_found")
    s.refused("no contest", "GET", f"{s.game}/contests/none", 404, "contest_not_found")
    for part in "", "/replay":
        s.refused("not yet", "GET", f"{contest}/entries/{_ENTRY}{part}", 403, "not_permitted")
    return s


def contests_generator(sample: Sample) -> Script:
    s = Script("A contest keeps its seed to itself, and each day has one.", sample)
    if not sample.game.generator:
        return s.refused(
            "no generator", "GET", f"{s.game}/contests/today", 404, "contest_not_found"
        )
    hidden = {"closed": False, "levels": None, "seed": None} if sample.ending else {}
    s.ok("its seed is secret", "GET", _new_contest(s, {"generate": {"difficulty": "easy"}}), hidden)
    day = {"id": {"$matches": r"^\d{4}-\d\d-\d\d$"}, "day_ends_at": TIME, "closes_at": TIME}
    s.ok("today", "GET", f"{s.game}/contests/today", {**hidden, **day})
    return s.refused("not yet", "GET", f"{s.game}/contests/2999-01-01", 404, "contest_not_found")


def contests_players(sample: Sample) -> Script:
    s, body = _script("A player lists and renames their own entries.", sample)
    contest, player = _new_contest(s, body), {"player": "{{uuid}}"}
    s.create({"name": "First", **player}, "entrant", f"{contest}/entries", **NO_KEY)
    _note_entry(s, {"name": "First"})
    renamed = {"entry_id": _ENTRY, "contest_id": "{{contest}}", "name": "Second"}
    s.ok(
        "rename",
        "PATCH",
        f"{contest}/entries/{_ENTRY}",
        renamed,
        json={"name": "Second", **player},
        **NO_KEY,
    )
    s.ok("the standings", "GET", contest, {"standings": [{"name": "Second"}]}, **NO_KEY)
    entries = {"entries": [renamed], "next_cursor": None}
    return s.ok("their entries", "GET", f"{s.game}/players/{{{{uuid}}}}/entries", entries, **NO_KEY)


def _only_for_the_operator(s: Script, body: Json, status: int, code: str) -> Script:
    contest = _new_contest(s, body)
    s.create({"name": "Rude"}, "entrant", f"{contest}/entries", **NO_KEY)
    _note_entry(s, {"rank": 1})
    entry = f"{contest}/entries/{_ENTRY}"
    requests: list[tuple[str, str, Json]] = [
        ("POST", f"{contest}/entries", {"json": {"player": "1"}}),
        ("PATCH", entry, {"json": {"name": "Taken"}}),
        ("GET", f"{s.game}/players/1/entries", {}),
        ("DELETE", entry, {}),
        ("GET", f"{s.game}/contests", {}),
        ("PUT", contest, {"json": body}),
        ("PATCH", contest, {"json": {"closes_at": "now"}}),
        ("DELETE", contest, {}),
        ("DELETE", "/v1/players/{{uuid}}", {}),
    ]
    for method, path, sent in requests:
        s.refused("a visitor", method, path, status, code, **sent, **NO_KEY)
    return s.ok(
        "unchanged", "GET", contest, {"closed": False, "standings": [{"name": "Rude"}]}, **NO_KEY
    )


def contests_no_operator(sample: Sample) -> Script:
    s, body = _script("With no API key, nobody manages a contest.", sample, "no API key")
    return _only_for_the_operator(s, body, 403, "not_permitted")


def api_key_contests(sample: Sample) -> Script:
    s, body = _script("Only the key manages a contest or names a player.", sample, "an API key")
    _only_for_the_operator(s, body, 401, "unauthorized")
    s.step(
        "the key", "DELETE", f"{s.game}/contests/{{{{contest}}}}/entries/{_ENTRY}", {"status": 204}
    )
    return s.batch(sample.way[: sample.ending.moves]).refused(
        "it stays out", "GET", f"{s.path}/standing", 404, "entry_not_found"
    )


def contests_operator(sample: Sample) -> Script:
    s, body = _script(
        "The operator makes, closes and removes a contest, and erases a player.",
        sample,
        "an API key",
    )
    contest, player = f"{s.game}/contests/{{{{uuid}}}}", "conformance-{{uuid}}"
    early = {**body, "opens_at": "2099-01-01T00:00:00Z"}
    s.ok("make", "PUT", contest, {"id": "{{uuid}}", "total": 0}, json=early)
    s.refused("too early", "POST", f"{contest}/entries", 409, "contest_not_open", json={})
    s.ok("open", "PUT", contest, {"opens_at": None}, json=body)
    s.create({"player": player}, "entrant", f"{contest}/entries").batch(
        sample.way[: sample.ending.moves]
    )
    _note_entry(s, {"player": player})
    s.ok("the same levels keep their entries", "PUT", contest, {"total": 1}, json=body)
    listed = {"contests": [{"id": "{{uuid}}", "total": 1}]}
    s.ok("list", "GET", f"{s.game}/contests?limit=1&cursor={{{{uuid}}}}", listed)
    s.ok("close", "PATCH", contest, {"closed": True}, json={"closes_at": "now"})
    s.refused(
        "closed", "POST", f"{s.path}/actions", 409, "contest_closed", json={"action": sample.no_op}
    )
    entry = f"{contest}/entries/{_ENTRY}"
    s.ok(
        "its record",
        "GET",
        entry,
        {"actions": sample.ending.moves, "score": sample.ending.score()},
        **NO_KEY,
    )
    s.ok("its replay", "GET", f"{entry}/replay", {"state": s.oracle.state()}, **NO_KEY)
    s.step("erase", "DELETE", f"/v1/players/{player}", {"status": 204})
    s.refused("erased", "GET", f"{s.path}/record", 404, "session_not_found")
    s.ok("no standing", "GET", contest, {"total": 0})
    s.step("remove", "DELETE", contest, {"status": 204})
    return s.refused("removed", "GET", contest, 404, "contest_not_found")
