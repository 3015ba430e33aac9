"""What the manual promises of headers, spellings and limits."""

import json

from flipgames.conformance.probes.playground import Playground, expect_version
from flipgames.conformance.probes.streams import new_link
from flipgames.conformance.subject import Subject, expect, parts_of
from flipgames.contract.reading import MAX_BODY_BYTES
from flipgames.contract.requests import MAX_ITEMS
from flipgames.engine.fields import MAX_LEVELS

_PAGE = "http://localhost:5173"
_H2C = {"connection": "Upgrade, HTTP2-Settings", "upgrade": "h2c", "http2-settings": "AAMAAABk"}
_MIN_VARYING_CHARACTERS = 18


def spellings(ground: Playground, subject: Subject) -> None:
    sessions, levels = f"{ground.path}/sessions", [ground.level]
    move, second, third = ({"action": ground.action_after(moves)} for moves in range(3))
    nulls = {"levels": [{**ground.level, "name": None}], "generate": None, "save": None}
    subject.post("Null in an optional field means left out", sessions, nulls, status=201)
    file = {"$schema": "level-file.schema.json", "format_version": 1, "levels": levels}
    subject.post("A level file is a body", sessions, file, status=201)
    subject.post("A trailing slash makes no difference", f"{sessions}/", file, status=201)
    subject.post("A misspelt field is refused, even if null", sessions, {"levls": None}, status=422)
    marked = json.dumps(file).encode("utf-8-sig")
    subject.post("A byte order mark makes no difference", sessions, marked, status=201)

    subject.start_over()
    session = ground.new_session(subject)
    path, charset = f"{session}/actions", {"content-type": "application/json; charset=utf-8"}
    subject.post("A null expected_version means left out", path, {**move, "expected_version": None})
    subject.post("A content type may name a charset", path, second, charset)
    subject.post("An offer of HTTP/2 does not cost a request its body", path, third, _H2C)
    stale = {"expected_version": 0}
    subject.post(
        "An offer of HTTP/2 does not cost a request its guard",
        f"{session}/{'actions' if ground.is_a_player else 'restart'}",
        stale | move if ground.is_a_player else stale,
        _H2C,
        409,
    )
    expect_version(subject, "Each of those moves was played", session, 3)


def headers(ground: Playground, subject: Subject) -> None:
    promise = "Everything about a session has Cache-Control: no-store"
    no_store = {"headers": {"cache-control": {"$matches": "no-store"}}}
    made = subject.send(promise, "POST", f"{ground.path}/sessions", {"levels": [ground.level]})
    expect(promise, {"status": 201, **no_store}, parts_of(made), "")
    session = f"{ground.path}/sessions/{made.json()['id']}"
    for method, path in (
        ("GET", session),
        ("GET", f"{session}/save"),
        ("POST", f"{session}/restart"),
    ):
        expect(promise, no_store, parts_of(subject.send(promise, method, path)), "")

    promise = "HEAD is GET without the body"
    expect(
        promise, {"status": 200, "text": ""}, parts_of(subject.send(promise, "HEAD", session)), ""
    )

    promise = "A problem's type is its code as a URI"
    problem = subject.post(
        promise, f"{ground.path}/sessions/none/actions", {"action": ground.no_op}, status=404
    )
    expect(promise, {"type": "urn:flipgames:problem:session_not_found"}, problem)

    promise = "A session id has 128 unguessable bits"
    ids = [ground.new_session(subject).rpartition("/")[2] for _ in range(4)]
    # Ids that come from a counter or a clock are alike in most of their characters.
    varying = sum(len(set(column)) > 1 for column in zip(*ids, strict=False))
    expect(promise, True, varying >= _MIN_VARYING_CHARACTERS, f"{ids} differ throughout")


def limits(ground: Playground, subject: Subject) -> None:
    sessions, session = f"{ground.path}/sessions", ground.new_session(subject)
    largest = json.dumps({"action": ground.action}).encode().ljust(MAX_BODY_BYTES)
    subject.post("A body of 4 MiB is taken", f"{session}/actions", largest)
    promise = "A 422 names at most ten faults"
    problem = subject.post(promise, sessions, {"levels": [ground.bad_level] * 50}, status=422)
    expect(promise, True, len(problem["errors"]) <= 10, "/json/errors has at most ten")
    step = {"session_id": "none", "action": ground.no_op}
    for path, field, item, limit, status in [
        (sessions, "levels", ground.level, MAX_LEVELS, 201),
        (f"{session}/batch", "actions", ground.no_op, MAX_ITEMS, 200),
        (f"{ground.path}/steps", "steps", step, MAX_ITEMS, 200),
    ]:
        if field == "actions" and ground.is_a_player:
            continue
        subject.post(f"{limit:,} {field} are taken", path, {field: [item] * limit}, status=status)
        subject.post(
            f"{limit + 1:,} {field} are refused", path, {field: [item] * (limit + 1)}, status=422
        )


def cors(ground: Playground, subject: Subject) -> None:
    admitted = {"access-control-allow-origin": {"$matches": rf"^({_PAGE}|\*)$"}}
    exposed = {
        "access-control-expose-headers": {
            "$matches": r"(?i)(?=.*location)(?=.*retry-after)(?=.*replayed)|\*"
        }
    }
    session, origin = ground.new_session(subject), {"origin": _PAGE}

    promise = "A preflight from a loopback origin admits the API's methods and headers"
    for method in "POST", "DELETE":
        asked = {
            "access-control-request-method": method,
            "access-control-request-headers": "content-type,idempotency-key",
        }
        answer = subject.send(promise, "OPTIONS", session, None, {**origin, **asked})
        allowed = {
            "access-control-allow-methods": {"$matches": rf"{method}|\*"},
            "access-control-allow-headers": {
                "$matches": r"(?i)(?=.*content-type)(?=.*idempotency-key)|\*"
            },
        }
        expect(promise, admitted | allowed, dict(answer.headers), "/headers")
        expect(promise, True, answer.is_success, "/status is 2xx")

    for kind, method, path, body in [
        ("An ordinary answer", "POST", f"{ground.path}/sessions", {"levels": [ground.level]}),
        ("An ordinary answer", "GET", session, None),
        ("An error", "POST", f"{session}/actions", b"{"),
        ("An error", "GET", f"{session}/nothing", None),
    ]:
        promise = f"{kind} has CORS headers for a loopback origin"
        answer = subject.send(promise, method, path, body, origin)
        expect(promise, admitted | exposed, dict(answer.headers), "/headers")


def monitoring(ground: Playground, subject: Subject) -> None:
    session = ground.new_session(subject)
    ground.move(subject, session)
    for path in "/healthz", "/readyz":
        subject.get(f"{path} answers", path)
    promise = "/metrics answers"
    expect(promise, 200, subject.send(promise, "GET", "/metrics").status_code, "/status")


def png(ground: Playground, subject: Subject) -> None:
    _check_png(subject, ground.new_session(subject))


def png_of_a_link(ground: Playground, subject: Subject) -> None:
    _check_png(subject, new_link(ground, subject, ground.new_session(subject)))


def _check_png(subject: Subject, path: str) -> None:
    promise = "board.png is a PNG, unless the server says that it lacks the means"
    answer = subject.send(promise, "GET", f"{path}/board.png")
    if answer.status_code != 501:
        expect(promise, 200, answer.status_code, "/status")
        expect(promise, "PNG", answer.content[1:4].decode("latin-1"), "the file's signature")
