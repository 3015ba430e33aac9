"""What the manual promises of contests and time."""

import time
from datetime import date, timedelta

from flipgames.conformance.probes.playground import Playground
from flipgames.conformance.subject import NotChecked, Subject, expect

_WAIT_SECONDS = 0.1
_SLACK_SECONDS = 0.02


def seconds(ground: Playground, subject: Subject) -> None:
    if not ground.scored:
        raise NotChecked("no moves were found that give a level a score")
    (level, moves), promise = ground.scored, "A standing's seconds run from its entry to its score"
    made = subject.post(
        "A contest can be made", f"{ground.path}/contests", {"levels": [level]}, status=201
    )
    began, contest = time.monotonic(), f"{ground.path}/contests/{made['id']}"
    entry = subject.post(promise, f"{contest}/entries", {}, status=201)
    session = f"{ground.path}/sessions/{entry['id']}"
    time.sleep(_WAIT_SECONDS)
    for action in moves:
        subject.post(promise, f"{session}/actions", {"action": action})
    least, most = _WAIT_SECONDS - _SLACK_SECONDS, time.monotonic() - began + _SLACK_SECONDS
    for standing in (
        subject.get(promise, f"{session}/standing"),
        *subject.get(promise, contest)["standings"],
    ):
        shown = standing["seconds"]
        is_true = shown is not None and least <= shown <= most
        expect(
            promise, True, is_true, f"/json/seconds of {shown} is from {least:.2f} to {most:.2f}"
        )


def closed(ground: Playground, subject: Subject) -> None:
    """The day before yesterday has closed, by any clock."""
    if not ground.has_generator:
        return
    promise = "A daily contest's id is its date"
    today = subject.get(promise, f"{ground.path}/contests/today")["id"]
    expect(promise, {"$matches": r"^\d{4}-[01]\d-[0-3]\d$"}, today, "/json/id")
    past = f"{ground.path}/contests/{date.fromisoformat(today) - timedelta(days=2)}"
    promise = "A past day's contest has closed, and shows its levels"
    expect(promise, {"closed": True, "levels": {"$type": "array"}}, subject.get(promise, past))
    promise = "A contest that has closed takes no entry"
    expect(
        promise,
        {"code": "contest_closed"},
        subject.post(promise, f"{past}/entries", {}, status=409),
    )
