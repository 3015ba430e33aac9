"""What the manual promises of idempotency keys."""

import json
from uuid import uuid4

from flipgames.conformance.probes.playground import Playground, expect_version
from flipgames.conformance.subject import Subject, expect
from flipgames.stores.receipts import REMEMBERED_KEYS


def _key(text: object) -> dict[str, str]:
    return {"idempotency-key": str(text)}


def every_change(ground: Playground, subject: Subject) -> None:
    for route, body in ground.changes.items():
        subject.start_over()
        session, other = ground.new_session(subject), ground.new_session(subject)
        path, key = f"{session}/{route}", _key("first key")
        guarded = {**body, "expected_version": 0}
        stale = {**body, "expected_version": 9}
        subject.post("A stale version is refused", path, stale, key, 409)
        first = subject.post(f"A refused {route} does not use up its key", path, guarded, key)
        ground.move(subject, session)
        promise = f"A retry of {route} with its Idempotency-Key gets the first answer"
        expect(promise, first, subject.post(promise, path, guarded, key))
        promise = (
            "Spacing, the order of fields and quotes around the key do not make another request"
        )
        respelt = json.dumps(dict(reversed(guarded.items())), separators=(" , ", " : ")).encode()
        expect(promise, first, subject.post(promise, path, respelt, _key('"first key"')))
        expect_version(subject, f"A retry of {route} applies nothing", session, 2)
        promise = "A key with another body or route is refused"
        other_route = f"{session}/actions", {**ground.changes["actions"], "expected_version": 0}
        for url, reused in [(path, stale)] if route == "actions" else [(path, stale), other_route]:
            problem = subject.post(promise, url, reused, key, 422)
            expect(promise, {"code": "idempotency_key_reused"}, problem)
        promise = "A key belongs to its session"
        answer = subject.post(promise, f"{other}/{route}", guarded, key)
        expect(promise, {"session": {"id": other.rpartition("/")[2], "version": 1}}, answer)
    subject.post("A key of 256 characters is refused", path, body, _key("k" * 256), 422)
    subject.post("A key of 255 characters is taken", path, body, _key("k" * 255))


def creates(ground: Playground, subject: Subject) -> None:
    parent = ground.new_session(subject)
    bodies = {f"{ground.path}/sessions": {"levels": [ground.level]}}
    if not ground.is_a_player:
        bodies[f"{parent}/fork"] = {}
    for path, body in bodies.items():
        key, route = uuid4(), path.rpartition("/")[2]
        first = subject.post(
            "A create or a fork takes a UUID as its key", path, body, _key(key), 201
        )
        ground.move(subject, f"{ground.path}/sessions/{first['id']}")
        promise = f"A retry of a POST to {route} with its Idempotency-Key gets the first answer"
        for spelling in key, f'"{key}"':
            expect(promise, first, subject.post(promise, path, body, _key(spelling), 201))
        subject.post("The key of a create or a fork must be a UUID", path, body, _key("1"), 422)


def window(ground: Playground, subject: Subject) -> None:
    sessions, body, creation = f"{ground.path}/sessions", {"levels": [ground.level]}, _key(uuid4())
    made = subject.post("A session can be made", sessions, body, creation, 201)
    path, move = f"{sessions}/{made['id']}/actions", {"action": ground.action}
    first = subject.post("An action is played", path, move, _key(0))
    # Trying after one other key first keeps the report short for a server that remembers only one.
    for numbers in range(1, 2), range(2, REMEMBERED_KEYS):
        for number in numbers:
            subject.post("A no-op takes a key", path, {"action": ground.no_op}, _key(number))
        promise = (
            f"A session remembers {REMEMBERED_KEYS} keys, and {numbers[-1]} came after this one"
        )
        expect(promise, first, subject.post(promise, path, move, _key(0)))
    promise = "A create's key is remembered for as long as its session lives"
    expect(promise, made, subject.post(promise, sessions, body, creation, 201))
