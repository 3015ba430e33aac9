import json
import socket

import pytest

from flipgames.cli.serve import read_settings
from flipgames.cli.shared import say, table
from flipgames.errors.fatal import UsageError
from flipgames.service.settings import Settings
from tests.support.processes import flipgames
from tests.support.samples import MIRROR, ROOT, UNSOLVABLE, WORST, P


def test_serve_says_where_the_docs_are_and_what_to_try(serve):
    api = serve()
    api.process.terminate()
    assert api.process.stdout.read().split() == [
        *("Docs", f"{api.url}/docs", "Play", f"{api.url}/play/"),
        *("Try", "curl", "-X", "POST", f"{api.url}/v1/games/gravity-flip/sessions"),
    ]


def test_a_port_in_use_is_one_clear_line():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = flipgames("serve", "--port", taken.getsockname()[1])
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert "already in use" in done.stderr


def test_every_setting_is_a_flag_a_variable_and_in_the_docs():
    usage, page = (
        flipgames("serve", "--help").stdout,
        (ROOT / "docs/operating/settings.md").read_text(),
    )
    for name in Settings.model_fields:
        flag = "--" + name.replace("_", "-")
        assert flag in usage
        assert f"FLIPGAMES_{name.upper()}" in usage
        assert f"| `{flag}" in page


def test_a_flag_wins_over_its_variable():
    assert (Settings().host, Settings().port) == ("127.0.0.1", 8000)
    environment = {"FLIPGAMES_PORT": "1", "FLIPGAMES_NO_HINTS": "true", "FLIPGAMES_API_KEY": ""}
    environment["FLIPGAMES_CORS_ORIGIN"] = "https://a.example, https://b.example"
    origins = ("https://a.example", "https://b.example")
    assert read_settings({"port": "2"}, environment) == Settings(
        port=2, no_hints=True, cors_origin=origins
    )


@pytest.mark.parametrize(
    ("flags", "environment", "message"),
    [
        ({"workers": "2"}, {}, "--workers: Workers cannot share the memory store"),
        ({}, {"FLIPGAMES_PORT": "http"}, "FLIPGAMES_PORT: Input should be a valid integer"),
        ({"store": "sqlite://games.db"}, {}, "--store: Name a file: sqlite:///relative.db"),
        ({"store": "postgres://me:secret@db"}, {}, "--store: Use memory, sqlite"),
        ({"cors_origin": ["example.com"]}, {}, "--cors-origin: An origin is a scheme and a host"),
        ({"root_path": "https://example.com/games"}, {}, "--root-path: A root path is the prefix"),
        ({"rate_limit": "600"}, {}, "--rate-limit: A rate is a number for each second"),
        ({"rate_limit": "0/minute"}, {}, "--rate-limit: A rate is"),
        ({"trusted_proxy": ["nginx"]}, {}, "--trusted-proxy: A proxy is an IP address"),
        ({"api_key": ""}, {}, "--api-key: A key is one or more"),
    ],
)
def test_a_bad_setting_is_named(flags, environment, message):
    with pytest.raises(UsageError, match=f"^{message}"):
        read_settings(flags, environment)


def test_levels_check_reports_each_level_and_fails_on_any_doubt(tmp_path):
    path = tmp_path / "mine.json"
    path.write_text(json.dumps({"levels": [MIRROR, {**MIRROR, "par": 3}, UNSOLVABLE, WORST]}))
    done = flipgames("levels", "check", path, "--budget", 100)
    assert done.returncode == 1
    assert [" ".join(line.split()) for line in done.stdout.splitlines()[1:]] == [
        "1 - solvable 1",
        "2 - solvable 1 but the file says par 3",
        "3 - unsolvable -",
        "4 - unknown - the search gave up; raise --budget, or give it a solution",
    ]
    missing = flipgames("levels", "check", "none.json")
    assert (missing.returncode, missing.stderr) == (
        2,
        "flipgames: none.json: No such file or directory.\n",
    )


def test_levels_generate_writes_the_servers_levels_and_overwrites_nothing(api, tmp_path):
    path = tmp_path / "new.json"
    command = ("levels", "generate", "gap-flip", "--seed", 5, "--count", 3, "-o", path)
    assert [flipgames(*command).returncode for _ in range(2)] == [0, 2]
    save = api.get(f"{api.new(P, generate={'seed': 5, 'count': 3})}/save").json()
    assert json.loads(path.read_text()) == {"levels": save["levels"]}
    assert flipgames("levels", "check", path).returncode == 0


def test_solve_prints_a_solution():
    assert (
        flipgames("solve", "gap-flip", "--level", 3).stdout
        == "3. Hourglass, par 4: A h, A v, A h, A v\n"
    )
    assert flipgames("solve", "gravity-flip", "--seed", 0).stdout.startswith(
        "1. Medium 0.1, par 12: "
    )
    assert "Easy 0.1" in flipgames("solve", "Gap-Flip", "--difficulty", "Easy").stdout
    assert "the last is 10" in flipgames("solve", "gap-flip", "--level", 11).stderr


@pytest.mark.parametrize("remote", [False, True])
def test_play_in_the_terminal(flipgames_url, tmp_path, remote):
    where = ("--url", flipgames_url) if remote else ()
    typed = [
        "hint",
        "1",
        "Next room",
        "a v",
        "save my game.json",
        "save my game.json",
        "n",
        "jump",
        "restart",
        "load none.json",
        "load my game.json",
        "quit",
    ]
    done = flipgames("play", "gap-flip", *where, input="\n".join(typed), cwd=tmp_path)
    assert (done.returncode, done.stderr) == (0, "")
    for said in (
        "Try A h (1 to go)",
        "room is solved",
        "Replace my game.json?",
        "Unknown action",
        "No such file",
        "save is loaded",
    ):
        assert said in done.stdout
    resumed = flipgames(
        "play", "gap-flip", *where, "--load", "my game.json", input="undo\n", cwd=tmp_path
    )
    assert "A went back to (0, 1)." in resumed.stdout


def test_printed_text_has_no_power_over_the_terminal(capsys):
    say("a\x1b[2Jb\x9b\r\nc")
    assert capsys.readouterr().out == "a?[2Jb??\nc\n"


def test_no_bad_path_loses_the_run(tmp_path):
    paths = ["~nosuchuser/x.json", "a\0b", "no/such/x.json", "x" * 5000, "caf\udce9/x.json", "."]
    typed = [f"{command} {path}" for path in paths for command in ("load", "save")]
    lines = "\n".join(["A h", "undo ~nosuchuser", *typed, "y", "save kept.json"])
    done = flipgames("play", "gap-flip", input=lines, cwd=tmp_path, errors="surrogateescape")
    assert (done.returncode, done.stderr) == (0, "")
    assert "There is no home folder for ~nosuchuser." in done.stdout
    assert json.loads((tmp_path / "kept.json").read_text())["actions"] == ["A h"]


@pytest.mark.parametrize("link", ["tcp://10.0.0.7:9000", "tcp://[fd00::7]:80"])
def test_the_port_variable_that_kubernetes_sets_is_ignored(link):
    assert read_settings({}, {"FLIPGAMES_PORT": link}) == Settings()


def test_a_table_is_aligned_by_what_a_terminal_shows():
    assert table([["name", "par"], ["迷路の部屋", 1], ["Tu\u0308r", 2]]).splitlines() == [
        "name        par",
        "迷路の部屋  1",
        "Tu\u0308r         2",
    ]


def test_a_platforms_port_is_used_where_we_are_given_none():
    assert read_settings({}, {"PORT": "5000"}).port == 5000
    assert read_settings({}, {"PORT": "5000", "FLIPGAMES_PORT": "tcp://10.0.0.7:80"}).port == 5000
    assert read_settings({}, {"PORT": "5000", "FLIPGAMES_PORT": "6000"}).port == 6000
    assert read_settings({"port": "7000"}, {"PORT": "5000"}).port == 7000
    with pytest.raises(UsageError, match=r"^PORT: "):
        read_settings({}, {"PORT": "http"})
