"""The kit fails on each planted fault, says which promise broke, and shows how to repeat it."""

import httpx
import pytest

from flipgames.conformance.checks import Choice, run_checks
from flipgames.conformance.contract import Contract
from flipgames.conformance.curl import Bodies
from flipgames.conformance.kit import checks_of
from flipgames.conformance.profiles import Profile, profile_of_check
from flipgames.games import GAMES
from tests.conformance.faulty_proxy import Faithful, faulty_proxy
from tests.conformance.planted import FAULTS, PROFILES
from tests.support.processes import flipgames, need, run

CHECKS = {one.name: one for game in GAMES for one in checks_of(game, False, 0)}


@pytest.fixture(scope="module")
def proxy(flipgames_url):
    with faulty_proxy(flipgames_url) as running:
        yield running


def verdict_on(proxy, name):
    """It runs in the fault's own profile, and no higher."""
    proxy.fault, check, _ = FAULTS[name]
    check = CHECKS[check]._replace(profile=profile_of_check(check))
    choice = Choice(profile=Profile[PROFILES[name].upper()])
    with httpx.Client(base_url=proxy.url, timeout=60, trust_env=False) as http:
        (verdict,) = run_checks(http, [check], choice, Contract(), Bodies())
    return verdict


def test_the_proxy_itself_breaks_nothing(proxy):
    """These checks need both games. test_profiles.py runs all the others through the proxy."""
    proxy.fault = Faithful()
    done = flipgames("conform", proxy.url, "--only", "*/sessions")
    assert done.returncode == 0, done.stdout


@pytest.mark.parametrize("name", PROFILES)
def test_it_is_caught_and_named_by_its_lowest_profile(proxy, name):
    verdict = verdict_on(proxy, name)
    report, _, script = verdict.failure.partition("To repeat it:")
    assert FAULTS[name][2] in report
    assert str(verdict.profile) == PROFILES[name]
    assert "curl " in script or verdict.missing_route


@pytest.mark.parametrize(
    ("name", "symptom"),
    [
        ("the score is wrong", '"score":100'),
        ("the key is ignored on batch", "HTTP/1.1 409"),
        ("a link shows the session's id", '"id":"'),
        ("a scorecard adds up wrongly", '"score":1.0,"episodes"'),
        ("a batch has no limit", '"outcomes":[]'),
    ],
)
def test_the_printed_commands_repeat_it(proxy, tmp_path, name, symptom):
    need("curl")
    script = verdict_on(proxy, name).failure.partition("To repeat it:")[2]
    assert symptom in run(need("bash"), "-ec", script, cwd=tmp_path)


def test_a_port_may_say_what_it_lacks_and_is_told_what_was_not_checked(proxy):
    proxy.fault = FAULTS["the WebSocket is missing"][0]
    only = ("--only", "gap-flip/[ew]*")
    assert flipgames("conform", proxy.url, *only).returncode == 1
    done = flipgames("conform", proxy.url, *only, "--without", "WebSocket")
    assert done.returncode == 0
    assert "skip  gap-flip/websocket-errors: the server has no websocket\n" in done.stdout
    assert done.stdout.splitlines()[-2:] == [
        "Not checked: websocket",
        "6 passed, 0 failed, 3 skipped",
    ]
