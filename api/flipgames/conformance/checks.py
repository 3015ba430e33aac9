"""Choosing checks, and running them."""

import time
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from fnmatch import fnmatch
from typing import NamedTuple

import httpx

from flipgames.conformance.contract import Contract
from flipgames.conformance.curl import Bodies, commands
from flipgames.conformance.profiles import Profile
from flipgames.conformance.subject import Failure, MissingRoute, OutOfScope, Scope, Subject

HOW_TO_REPEAT = "To repeat it:"
OPTIONAL_PARTS = (
    "board",
    "campaign",
    "contests",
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
    profile: Profile = Profile.CORE


class Choice(NamedTuple):
    """What the user says of the server, and of the checks that they want."""

    offers: Collection[str] = ("hints",)
    without: Collection[str] = ()
    skip: Sequence[str] = ()
    api_key: str | None = None
    profile: Profile = Profile.FULL
    games: Collection[str] | None = None
    """No other game's route is called."""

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
    profile: Profile = Profile.CORE
    """The lowest profile that has all that the check got as far as asking for."""
    missing_route: str | None = None
    """The route whose lack is the whole failure."""
    stopped_at: str | None = None
    """The first request that was out of the run's scope. All before it held."""


def run_checks(
    http: httpx.Client, checks: Iterable[Check], choice: Choice, contract: Contract, bodies: Bodies
) -> Iterator[Verdict]:
    scope = Scope(choice.profile, choice.games)
    for check in sorted(checks, key=lambda check: check.profile):
        if check.profile > choice.profile:
            return
        verdict = Verdict(check.name, skipped=choice.reason_to_skip(check), profile=check.profile)
        if verdict.skipped:
            yield verdict
            continue
        began, subject = time.perf_counter(), Subject(http, contract, scope)
        try:
            check.run(subject)
        except OutOfScope as route:
            verdict = verdict._replace(stopped_at=str(route))
        except MissingRoute as route:
            verdict = verdict._replace(failure=f"{route} is missing", missing_route=str(route))
        except Failure as found:
            script = [f"  {line}" for line in commands(subject.log, choice.api_key, bodies)]
            verdict = verdict._replace(failure="\n".join([str(found), HOW_TO_REPEAT, *script]))
        finally:
            subject.start_over()
        profile = max(check.profile, subject.reached)
        yield verdict._replace(seconds=time.perf_counter() - began, profile=profile)
