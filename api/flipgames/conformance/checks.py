"""Choosing checks, and running them."""

import time
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from fnmatch import fnmatch
from typing import NamedTuple

import httpx

from flipgames.conformance.contract import Contract
from flipgames.conformance.curl import commands
from flipgames.conformance.subject import Failure, Subject

OPTIONAL_PARTS = (
    "board",
    "campaign",
    "cors",
    "events",
    "forbid",
    "frames",
    "generator",
    "hints",
    "links",
    "monitoring",
    "png",
    "progress",
    "ranked",
    "scorecards",
    "websocket",
)
"""A check belongs to each part that is a word of its name."""


class Check(NamedTuple):
    name: str
    run: Callable[[Subject], None]
    requires: Sequence[str] = ()
    """How the server must be set up, in the words of a transcript's `requires`."""


class Choice(NamedTuple):
    """What the user says of the server, and of the checks that they want."""

    offers: Collection[str] = ("hints",)
    without: Collection[str] = ()
    skip: Sequence[str] = ()
    api_key: str | None = None

    def reason_to_skip(self, check: Check) -> str | None:
        words = check.name.rpartition("/")[2].split("-")
        if part := next((word for word in words if word in self.without), None):
            return f"the server has no {part}"
        if lacking := [need for need in check.requires if need not in self.offers]:
            return f"needs a server with {lacking[0]}"
        return "left out by --skip" if any(fnmatch(check.name, one) for one in self.skip) else None


class Verdict(NamedTuple):
    name: str
    seconds: float = 0.0
    failure: str | None = None
    skipped: str | None = None


def run_checks(
    http: httpx.Client, checks: Iterable[Check], choice: Choice, contract: Contract | None = None
) -> Iterator[Verdict]:
    contract = contract or Contract()
    for check in checks:
        if reason := choice.reason_to_skip(check):
            yield Verdict(check.name, skipped=reason)
            continue
        began, subject, failure = time.perf_counter(), Subject(http, contract), None
        try:
            check.run(subject)
        except Failure as found:
            script = [f"  {line}" for line in commands(subject.log, choice.api_key)]
            failure = "\n".join([str(found), "To repeat it:", *script])
        finally:
            subject.start_over()
        yield Verdict(check.name, time.perf_counter() - began, failure)
