"""Choosing checks, and running them."""

import time
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from fnmatch import fnmatch
from typing import NamedTuple

import httpx

from flipgames.conformance.contract import Contract
from flipgames.conformance.curl import Bodies, commands
from flipgames.conformance.profiles import Profile, profile_of_route, short_route
from flipgames.conformance.subject import (
    Failure,
    MissingRoute,
    NotChecked,
    OutOfScope,
    Scope,
    Subject,
)

HOW_TO_REPEAT = "To repeat it:"
NO_CHECK = "no check reached this route"
_SHORTEST_KEY = 8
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

    offers: Collection[str] = ("hints", "no API key")
    without: Collection[str] = ()
    skip: Sequence[str] = ()
    api_key: str | None = None
    profile: Profile = Profile.FULL
    games: Collection[str] | None = None
    """No other game's route is called."""
    covers_routes: bool = False
    """Whether the checks are all there are, and so should reach every route of the profile."""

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
    is_a_gap: bool = False
    """Whether it was skipped though its promises apply to this server."""


def run_checks(
    http: httpx.Client, checks: Iterable[Check], choice: Choice, contract: Contract, bodies: Bodies
) -> Iterator[Verdict]:
    """After the checks come the routes of each game that none of them has checked."""
    scope = Scope(choice.profile, choice.games)
    # A very short key would be found in ordinary words.
    if choice.api_key and len(choice.api_key) >= _SHORTEST_KEY:
        scope.secrets[choice.api_key] = "the API key"
    yield from _run(http, checks, choice, contract, bodies, scope)
    for game in sorted(scope.unknown_games):
        reason = (
            "its answers were held to no schema, since it is not installed here. Give --contract"
        )
        yield Verdict(f"{game}/schemas", skipped=reason, is_a_gap=True)
    for game in choice.games or () if choice.covers_routes else ():
        for method, path in contract.routes(game):
            route = short_route(method, path)
            if (
                profile_of_route(route) <= choice.profile
                and f"{method} {path}" not in scope.checked
            ):
                yield Verdict(
                    f"{game}/{route}",
                    skipped=NO_CHECK,
                    profile=profile_of_route(route),
                    is_a_gap=True,
                )


def _run(
    http: httpx.Client,
    checks: Iterable[Check],
    choice: Choice,
    contract: Contract,
    bodies: Bodies,
    scope: Scope,
) -> Iterator[Verdict]:
    for check in sorted(checks, key=lambda check: check.profile):
        if check.profile > choice.profile:
            return
        verdict = Verdict(check.name, skipped=choice.reason_to_skip(check), profile=check.profile)
        if verdict.skipped:
            yield verdict._replace(is_a_gap={*check.requires} <= {*choice.offers})
            continue
        began, subject = time.perf_counter(), Subject(http, contract, scope)
        try:
            check.run(subject)
        except OutOfScope as route:
            verdict = verdict._replace(stopped_at=str(route))
        except NotChecked as reason:
            verdict = verdict._replace(skipped=str(reason), is_a_gap=True)
        except MissingRoute as route:
            verdict = verdict._replace(failure=f"{route} is missing", missing_route=str(route))
        except Failure as found:
            script = [f"  {line}" for line in commands(subject.log, choice.api_key, bodies)]
            verdict = verdict._replace(failure="\n".join([str(found), HOW_TO_REPEAT, *script]))
        finally:
            subject.start_over()
        profile = max(check.profile, subject.reached)
        yield verdict._replace(seconds=time.perf_counter() - began, profile=profile)
