"""The kit holds an own game to as much as ours, from its code or from its contract's files."""

import os
import re

import httpx
import pytest

from flipgames.conformance.checks import Choice, run_checks
from flipgames.conformance.contract import Contract
from flipgames.conformance.curl import Bodies
from flipgames.conformance.kit import checks_of
from flipgames.files.installed import game_named
from flipgames.testing import live_server
from tests.conformance.faulty_proxy import Faithful, faulty_proxy, passed_on
from tests.conformance.planted import FAULTS, Rewrites
from tests.support.processes import flipgames
from tests.support.samples import ROOT
from tests.support.vault import MARKER

LIGHTS, WORDS, TILES = "lights_out:LightsOut", "words:Words", "twenty48:Twenty48"
KEY = "a-key-that-is-long"
REACH = re.search(r'title="reach.py"\n(.*?)```', (ROOT / "docs/tutorial.md").read_text(), re.S)[1]


@pytest.fixture(scope="module", autouse=True)
def _examples_can_be_imported():
    folders = [str(ROOT / "examples" / name) for name in ("lights-out", "words", "2048")]
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", os.pathsep.join(folders))
        yield


@pytest.fixture(scope="module")
def proxy():
    with live_server("--game", f"{LIGHTS},{WORDS},{TILES}") as url, faulty_proxy(url) as running:
        yield running


@pytest.fixture(scope="module")
def kits(proxy):
    contract = Contract(httpx.get(f"{proxy.target}/openapi.json", trust_env=False).json())
    games = map(game_named, (LIGHTS, WORDS))
    return contract, {one.name: one for game in games for one in checks_of(game, False, 0)}


@pytest.mark.parametrize("game", [LIGHTS, WORDS, TILES])
def test_every_route_is_checked_from_the_code(proxy, game):
    done = flipgames("conform", proxy.target, "--game", game)
    assert done.stdout.startswith("The profile full holds.\n"), done.stdout
    assert done.stdout.count("\nok ") > 45


@pytest.mark.parametrize("game", [LIGHTS, WORDS, TILES])
def test_every_route_is_checked_from_the_files_alone(serve, tmp_path, game):
    assert flipgames("contract", game, "--out", tmp_path / "files").returncode == 0
    url = serve("--game", game, "--api-key", KEY).url
    done = flipgames("conform", url, "--contract", tmp_path / "files", "--api-key", KEY)
    assert done.stdout.startswith("The profile full holds.\n"), done.stdout


class Lacks(Faithful):
    def __init__(self, route):
        self.route = route

    async def answer(self, request, forward):
        lacks = self.route in request.url.path
        return httpx.Response(404, text="No") if lacks else await forward(request)


class Tells(Faithful):
    """Adds the newest entry's session id, or its player, to each page of standings."""

    def __init__(self, pattern):
        self.pattern, self.secret = pattern, ""

    async def answer(self, request, forward):
        answer = await forward(request)
        if request.url.path.endswith("/entries") and request.method == "POST":
            found = re.search(self.pattern, request.content.decode() + answer.text)
            self.secret = found[1] if found else self.secret
        if '"standings":[{' not in answer.text:
            return answer
        leaky = answer.text.replace('"rank":', f'"ticket":"{self.secret}","rank":')
        return httpx.Response(200, headers=passed_on(answer.headers), content=leaky)


OWN_FAULTS = {
    "scorecards": (Lacks("/scorecards"), "POST G/scorecards is missing"),
    "ranked": (Lacks("/record"), "GET S/record is missing"),
    "forbid": (Lacks("/permissions"), "GET S/permissions is missing"),
    "contests": (Rewrites(r'"score":[\d.]+', '"score":1'), "/score: expected"),
    "contests-seconds": (Rewrites(r'"seconds":[\d.]+', '"seconds":0'), "seconds of 0"),
    "contests-players": (Tells('"id":"(.*?)"'), "it has a session's id"),
    "contests-no-operator": (Tells('"id":"(.*?)"'), "it has a session's id"),
    "retries": FAULTS["the key is ignored on actions"][::2],
    "races": FAULTS["the version check is not atomic"][::2],
    "events": FAULTS["events have no id"][::2],
    "websocket": FAULTS["replies have no request_id"][::2],
    "links": FAULTS["a link shows the session's id"][::2],
    "headers": FAULTS["sessions may be cached"][::2],
    "rules": (Rewrites('"moves":2,', '"moves":3,'), "/moves: expected 2"),
}


@pytest.mark.parametrize("game", ["lights-out", "words"])
@pytest.mark.parametrize(
    ("name", "fault"),
    [*OWN_FAULTS.items(), ("contests-players", (Tells('"player": "(.*?)"'), "it has a player"))],
    ids=[*OWN_FAULTS, "a leaked player"],
)
def test_a_planted_fault_is_caught(proxy, kits, game, name, fault):
    (proxy.fault, words), (contract, checks) = fault, kits
    check = checks.get(f"{game}/{name}-as-a-player") or checks[f"{game}/{name}"]
    with httpx.Client(base_url=proxy.url, timeout=60, trust_env=False) as http:
        (verdict,) = run_checks(http, [check], Choice(), contract, Bodies())
    assert words in verdict.failure


def test_what_was_not_checked_is_named(serve, tmp_path):
    hidden = tmp_path / "hidden.py"
    hidden.write_text(
        "from tests.support.vault import Puzzle, Vault\n"
        "class Hidden(Vault):\n    generate = Puzzle.generate\n"
    )
    options = {"cwd": tmp_path, "env": {"PYTHONPATH": str(ROOT)}}
    written = flipgames("contract", "hidden:Hidden", "--out", "files", **options)
    assert "give the game a generate or an example level" in written.stdout
    assert not [one for one in (tmp_path / "files").rglob("*.json") if MARKER in one.read_text()]
    url = serve("--game", "tests.support.vault:Vault").url
    report = flipgames("conform", url, "--contract", tmp_path / "files").stdout
    assert report.startswith("Nothing failed in the profile full, but not all of it was checked.")
    assert "vault/POST G/sessions: no check reached this route" in report


def test_transcripts_of_an_unknown_game_say_that_no_schema_held_them(proxy, tmp_path):
    flipgames("contract", WORDS, "--out", tmp_path / "files")
    done = flipgames(
        "conform",
        proxy.target,
        "--transcripts",
        tmp_path / "files/transcripts",
        "--only",
        "*/rules",
    )
    assert "words/schemas: its answers were held to no schema" in done.stdout
    texts = "".join(one.read_text() for one in (tmp_path / "files").rglob("*.json"))
    assert "plant" not in texts


def test_a_contract_that_pins_no_win_says_so(tmp_path):
    for flag in "--out", "--check":
        assert "a win is not pinned" in flipgames("contract", TILES, flag, tmp_path).stdout


@pytest.fixture(scope="module")
def reach(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reach")
    (folder / "reach.py").write_text(REACH)
    for name in "files", "again":
        assert flipgames("contract", "reach:Reach", "--out", name, cwd=folder).returncode == 0
    return folder


def test_the_same_game_gives_the_same_bytes(reach):
    first, again = (
        {one.relative_to(reach / name): one.read_bytes() for one in (reach / name).rglob("*.json")}
        for name in ("files", "again")
    )
    assert first == again and len(first) > 40


@pytest.mark.parametrize(
    ("old", "new", "named"),
    [
        ("* 2", "* 3", "double"),
        ("target", "goal", "position/target: is gone"),
        ("number", "total", "levels/number: is gone"),
        ('    title = "Reach"', '    title = "Reach"\n    rules_version = 2', "rules_version"),
        ("    target: int\n", "    tries: int = 0\n    target: int\n", None),
        ("You are at", "You have reached", None),
        ("Target(number=37))", "Target(number=37), Target(number=50))", None),
    ],
)
def test_only_what_breaks_a_client_or_a_save_fails_the_check(reach, tmp_path, old, new, named):
    assert old in REACH
    (tmp_path / "reach.py").write_text(REACH.replace(old, new))
    done = flipgames("contract", "reach:Reach", "--check", reach / "files", cwd=tmp_path)
    assert done.returncode == bool(named), done.stdout + done.stderr
    assert (named or "still work") in done.stdout and "not pinned" not in done.stdout
