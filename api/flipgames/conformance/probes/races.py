"""Requests that arrive at the same moment. A pass is evidence, and cannot be proof."""

from uuid import uuid4

import httpx

from flipgames.conformance.probes.playground import Playground, expect_version
from flipgames.conformance.subject import Subject, expect

_RIVALS = 8
_ROUNDS = 2


def races(ground: Playground, subject: Subject) -> None:
    for route, body in [*ground.changes.items()] * _ROUNDS:
        subject.start_over()
        session = ground.new_session(subject)
        path = f"{session}/{route}"

        promise = f"Of racing {route} requests with one expected_version, exactly one is applied"
        answers = subject.race(promise, path, [{**body, "expected_version": 0}] * _RIVALS)
        statuses = sorted(answer.status_code for answer in answers)
        expect(promise, [200] + [409] * (_RIVALS - 1), statuses, "statuses")

        session = ground.new_session(subject)
        path = f"{session}/{route}"
        promise = f"Racing {route} requests with one Idempotency-Key are applied once"
        answers = subject.race(promise, path, [body] * _RIVALS, {"idempotency-key": "race"})
        expect(promise, [1] * _RIVALS, _versions(answers), "versions")
        expect_version(subject, promise, session, 1)

        if ground.can_repeat(route):
            promise = f"Racing {route} requests with no guard are all applied, one after another"
            answers = subject.race(promise, path, [body] * _RIVALS)
            expect(promise, [*range(2, 2 + _RIVALS)], _versions(answers), "versions")
            expect_version(subject, promise, session, 1 + _RIVALS)

    subject.start_over()
    promise = "Racing creates with one Idempotency-Key make one session"
    key = {"idempotency-key": str(uuid4())}
    answers = subject.race(
        promise, f"{ground.path}/sessions", [{"levels": [ground.level]}] * _RIVALS, key
    )
    expect(promise, [201] * _RIVALS, [answer.status_code for answer in answers], "statuses")
    expect(promise, 1, len({answer.json()["id"] for answer in answers}), "different ids")


def _versions(answers: list[httpx.Response]) -> list[int]:
    """A request that was refused shows as -1."""
    return sorted(one.json()["session"]["version"] if one.is_success else -1 for one in answers)
