"""What the manual promises of a contest that has closed. Yesterday's is one, by any clock."""

from datetime import date, timedelta

from flipgames.conformance.probes.playground import Playground
from flipgames.conformance.subject import Subject, expect


def closed(ground: Playground, subject: Subject) -> None:
    if not ground.game.generator:
        return
    promise = "A daily contest's id is its date"
    today = subject.get(promise, f"{ground.path}/contests/today")["id"]
    expect(promise, {"$matches": r"^\d{4}-[01]\d-[0-3]\d$"}, today, "/json/id")
    yesterday = f"{ground.path}/contests/{date.fromisoformat(today) - timedelta(days=1)}"
    promise = "A past day's contest has closed, and shows its levels"
    expect(promise, {"closed": True, "levels": {"$type": "array"}}, subject.get(promise, yesterday))
    promise = "A contest that has closed takes no entry"
    expect(
        promise,
        {"code": "contest_closed"},
        subject.post(promise, f"{yesterday}/entries", {}, status=409),
    )
