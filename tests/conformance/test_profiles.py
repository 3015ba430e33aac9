"""The kit leads a port from its first route to its last."""

import re
from pathlib import Path

import httpx
import pytest

from flipgames.conformance.contract import Contract
from flipgames.conformance.profiles import Profile, profile_of_route, short_route
from flipgames.games import GAMES
from tests.conformance.faulty_proxy import Faithful, faulty_proxy
from tests.conformance.planted import FAULTS
from tests.support.api import OPERATIONS
from tests.support.processes import flipgames, free_port, listening, need
from tests.support.samples import ROOT

CONTRACT = Contract()


class HasOnly(Faithful):
    """A server with the routes of one profile, which notes what it is asked and what it says."""

    def __init__(self, profile):
        self.profile, self.has_websocket = profile, profile >= Profile.WEB
        self.paths, self.outcomes, self.lacked = set(), set(), set()

    async def answer(self, request, forward):
        self.paths.add(request.url.path)
        template = CONTRACT.template_of(request.method, request.url.path)
        if template and profile_of_route(short_route(request.method, template)) > self.profile:
            self.lacked.add(template)
            return httpx.Response(404, text="Cannot find it")
        answer = await forward(request)
        if request.url.path.endswith("/actions"):
            self.outcomes.update(re.findall(r'^\{"outcome":"(\w+)', answer.text))
        return answer


@pytest.fixture(scope="module")
def proxy(flipgames_url):
    with faulty_proxy(flipgames_url) as running:
        yield running


@pytest.fixture(scope="module")
def port():
    port = free_port()
    with listening(port, need("node"), ROOT / "examples/port/server.mjs", port):
        yield f"http://127.0.0.1:{port}"


@pytest.mark.parametrize(
    "profile", [Profile.PLAY, Profile.SAFE, Profile.TOOLS, Profile.WEB], ids=str
)
def test_a_profile_needs_only_its_own_routes(proxy, profile):
    proxy.fault = HasOnly(profile)
    done = flipgames("conform", proxy.url, "--profile", profile, "--game", "gap-flip")
    assert done.stdout.startswith(f"The profile {profile} holds.\n"), done.stdout


@pytest.mark.parametrize("game", GAMES, ids=lambda game: game.id)
def test_the_core_meets_every_outcome_that_it_can_reach(proxy, game):
    proxy.fault = server = HasOnly(Profile.CORE)
    done = flipgames("conform", proxy.url, "--profile", "Core", "--game", game.id)
    assert done.returncode == 0, done.stdout
    # The limit lies 100,000 requests away without a load.
    assert server.outcomes == {*game.outcomes} - {"limit_reached"}


@pytest.mark.parametrize("game", GAMES, ids=lambda game: game.id)
def test_one_game_is_checked_without_a_request_to_another(proxy, game):
    proxy.fault = server = HasOnly(Profile.FULL)
    done = flipgames("conform", proxy.url, "--game", game.id)
    assert done.returncode == 0, done.stdout
    assert {*re.findall(r"/v1/games/([\w-]+)", " ".join(server.paths))} == {game.id}
    assert re.findall(r"(\S+), up to a route", done.stdout) == [f"{game.id}/sessions"]


def test_the_example_port_meets_the_core_and_is_told_what_comes_next(port):
    game = ("--game", "gravity-flip")
    core = flipgames("conform", port, *game, "--profile", "core")
    assert core.returncode == 0, core.stdout
    lines = flipgames("conform", port, *game).stdout.splitlines()
    assert lines[0] == "The profile core holds. The next, play, lacks:"
    assert "  the route POST S/restart" in lines[1:9]
    assert sum("for lack of" in line for line in lines) == 1
    assert not any(line.startswith("FAIL  gravity-flip/saves") for line in lines)


def test_a_game_that_is_missing_is_named(port):
    assert flipgames("conform", port, "--profile", "core").stdout.splitlines()[:2] == [
        "No profile holds. The first, core, lacks:",
        "  the route POST G/sessions of gap-flip",
    ]


def test_a_broken_promise_is_named_first_and_its_long_bodies_can_be_found(proxy):
    proxy.fault = FAULTS["a batch has no limit"][0]
    lines = flipgames("conform", proxy.url, "--only", "gap-flip/limits").stdout.splitlines()
    assert lines[:2] == [
        "Nothing failed in the profile play, but not all of it was checked. The next, safe, lacks:",
        "  gap-flip/limits: 1,001 actions are refused",
    ]
    folder = Path(lines[-2].partition(" are in ")[2])
    assert {*map(str, folder.iterdir())} == {*re.findall(r"@(\S+\.json)", "\n".join(lines))}


@pytest.mark.parametrize(
    "fault", ["the key is ignored on actions", "errors have no CORS", "sessions may be cached"]
)
def test_a_report_leads_with_its_first_cause_and_folds_the_repeats(proxy, fault):
    proxy.fault = FAULTS[fault][0]
    report = flipgames("conform", proxy.url, "--profile", "safe").stdout
    assert report.count("To repeat it:") == 1 and " does)\n" in report
    assert report.index("\nFAIL") < report.index("\nok") and len(report) < 8000


def test_the_manual_gives_each_route_its_profile():
    rows = re.findall(
        r"^\| `(\w+)` \|(.*)", (ROOT / "docs/testing/conformance.md").read_text(), re.M
    )
    said = {route: name for name, row in rows for route in re.findall(r"`([A-Z]+ \S+)`", row)}
    routes = {short_route(method.upper(), path) for path, method, _ in OPERATIONS}
    below_full = [
        route
        for route in routes
        if profile_of_route(route) < Profile.FULL and "/shared/" not in route
    ]
    assert said == {route: str(profile_of_route(route)) for route in below_full}
