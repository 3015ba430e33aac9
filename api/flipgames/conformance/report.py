"""Verdicts as text that tells a porter what to build next."""

import re
from collections.abc import Iterator, Sequence
from textwrap import indent

from flipgames.conformance.checks import HOW_TO_REPEAT, Verdict
from flipgames.conformance.profiles import Profile

_MAX_PROMISES = 5


def standing(verdicts: Sequence[Verdict], asked: Profile, is_whole: bool) -> Iterator[str]:
    """Which profile holds, and what the next one lacks."""
    failed = [verdict for verdict in verdicts if verdict.failure]
    gaps = [verdict for verdict in verdicts if verdict.is_a_gap]

    def claim(profile: Profile) -> str:
        if is_whole and not any(gap.profile <= profile for gap in gaps):
            return f"The profile {profile} holds."
        return f"Nothing failed in the profile {profile}, but not all of it was checked."

    if not failed:
        yield claim(asked)
        yield from (f"  {gap.name}: {gap.skipped}" for gap in gaps[:_MAX_PROMISES])
        if gaps[_MAX_PROMISES:]:
            yield f"  and {len(gaps) - _MAX_PROMISES} more below"
        if asked < Profile.WEB:
            yield f"Our web client and the React example need the profile {Profile.WEB}."
        return
    broken = min(verdict.profile for verdict in failed)
    if broken:
        yield f"{claim(Profile(broken - 1))} The next, {broken}, lacks:"
    else:
        yield f"No profile holds. The first, {broken}, lacks:"
    failed = [verdict for verdict in failed if verdict.profile == broken]
    for route in _missing_routes(failed, verdicts):
        yield f"  the route {route}"
    promises = [
        f"  {one.name}: {one.failure.splitlines()[0]}"
        for one in failed
        if one.failure and not one.missing_route
    ]
    yield from promises[:_MAX_PROMISES]
    if promises[_MAX_PROMISES:]:
        yield f"  and {len(promises) - _MAX_PROMISES} more below"


def details(verdicts: Sequence[Verdict]) -> Iterator[str]:
    """The failures come first. Only the first has its commands, since one cause often has many."""
    first_with: dict[str, str] = {}
    for verdict in verdicts:
        if not verdict.failure or verdict.missing_route:
            continue
        differences = verdict.failure.partition(f"\n{HOW_TO_REPEAT}")[0]
        is_first = not first_with
        earlier = first_with.setdefault(_cause_in(differences), verdict.name)
        if earlier != verdict.name:
            yield f"FAIL  {verdict.name} (as {earlier} does)"
        else:
            said = (
                verdict.failure
                if is_first
                else f"{differences}\nFor its commands: --only {verdict.name}"
            )
            yield f"FAIL  {verdict.name}\n{indent(said, ' ' * 8)}"
    if lacking := [verdict for verdict in verdicts if verdict.missing_route]:
        routes = ", ".join(_missing_routes(lacking, verdicts))
        yield f"FAIL  {len(lacking)} of the checks, for lack of {routes}"
    for verdict in verdicts:
        if verdict.skipped:
            yield f"skip  {verdict.name}: {verdict.skipped}"
        elif not verdict.failure:
            part = f", up to {verdict.stopped_at}" if verdict.stopped_at else ""
            yield f"ok    {verdict.name}{part}"


def _cause_in(failure: str) -> str:
    """Its first difference, without the ids that each check has for itself."""
    return re.sub(r"[\w-]{22,}", "", failure.splitlines()[:2][-1])


def totals(verdicts: Sequence[Verdict]) -> str:
    failed = sum(verdict.failure is not None for verdict in verdicts)
    skipped = sum(verdict.skipped is not None for verdict in verdicts)
    return f"{len(verdicts) - failed - skipped} passed, {failed} failed, {skipped} skipped"


def _missing_routes(failed: Sequence[Verdict], verdicts: Sequence[Verdict]) -> Iterator[str]:
    """Each once. One that only some of the games lack comes with their ids."""
    for route in dict.fromkeys(filter(None, (verdict.missing_route for verdict in failed))):
        games = _games_of([verdict for verdict in failed if verdict.missing_route == route])
        yield route if games == _games_of(verdicts) else f"{route} of {' and '.join(games)}"


def _games_of(verdicts: Sequence[Verdict]) -> list[str]:
    return sorted({verdict.name.partition("/")[0] for verdict in verdicts})
