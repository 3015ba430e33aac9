"""The manual's examples run, and print what the manual says.

A page's blocks run in order, in one folder, against a real server. `console` blocks are commands
and their output, in which `...` stands for anything. `python` and `js` blocks are programs, and a
block with a title is a file. `sh` blocks set up a machine, so they are not run.
"""

import json
import re
import shutil
import subprocess
import sys

import pytest

from flipgames.errors.codes import STATUSES
from flipgames.games import GAMES
from flipgames.games.gap_flip.view import COLORS
from tests.support.processes import need, run
from tests.support.samples import ROOT

PAGES = [
    *sorted(ROOT.glob("*.md")),
    ROOT / "schemas" / "README.md",
    *sorted(ROOT.glob("docs/**/*.md")),
]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
BLOCK = re.compile(r'^```(\w+)(?: title="(.+?)")?\n(.*?)^```', re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize(
    "page", [p for p in PAGES if BLOCK.search(p.read_text())], ids=lambda p: p.name
)
def test_examples(page, flipgames_url, tmp_path):
    shutil.copytree(
        ROOT / "examples", tmp_path / "examples", ignore=lambda *_: ["typescript", "react"]
    )
    (tmp_path / "schemas").symlink_to(ROOT / "schemas")
    (tmp_path / "node_modules").mkdir()
    (tmp_path / "node_modules" / "flipgames").symlink_to(ROOT / "clients" / "js")
    text = page.read_text().replace("127.0.0.1:8000", flipgames_url.removeprefix("http://"))
    script, expected = "set -e\n", ""
    for language, title, code in BLOCK.findall(text):
        if title:
            (tmp_path / title).write_text(code)
        elif language == "json":
            json.loads(code)
        elif language == "python":
            run(sys.executable, "-c", code, cwd=tmp_path)
        elif language == "js":
            run(need("node"), "--input-type=module", "-e", code, cwd=tmp_path)
        elif language == "console":
            for command, output in re.findall(
                r"^\$ ((?:.*\\\n)*.*\n)((?:(?!\$ ).*\n)*)", code, re.MULTILINE
            ):
                script, expected = script + command + "echo\n", expected + output
    if "curl" in script:
        need("curl")
    printed = run(need("bash"), "-c", script, cwd=tmp_path)
    pattern = ".*".join(re.escape("".join(part.split())) for part in expected.split("..."))
    assert re.fullmatch(pattern, "".join(printed.split())), printed


@each_page
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text(), re.MULTILINE)
            assert anchor in [heading.lower().replace(" ", "-") for heading in headings]


def test_the_readme_leads_to_every_page():
    readme = (ROOT / "README.md").read_text()
    assert {ROOT / one for one in re.findall(r"\((docs/\S+\.md)\)", readme)} == {
        *ROOT.glob("docs/**/*.md")
    }


def test_every_code_and_outcome_is_in_the_manual():
    pages = "api/api", "api/errors", "games/rules"
    manual = "".join((ROOT / f"docs/{page}.md").read_text() for page in pages)
    words = [*STATUSES, *(outcome for game in GAMES for outcome in game.outcomes)]
    assert [word for word in words if f"`{word}`" not in manual] == []


def test_the_manual_has_the_tokens_colours_in_order():
    assert re.findall("`(#[0-9a-f]{6})`", (ROOT / "docs/games/rules.md").read_text()) == [
        *COLORS.values()
    ]


def test_the_manual_builds_the_lights_out_that_ships():
    files = {
        title: code
        for _, title, code in BLOCK.findall((ROOT / "docs/games/own-games.md").read_text())
        if title
    }
    assert files == {name: (ROOT / "examples/lights-out" / name).read_text() for name in files}
    assert files["lights_out.py"].count("\n") <= 100


def test_systemd_accepts_the_manuals_unit(tmp_path):
    unit = re.search(
        r'service"\n(.*?)```', (ROOT / "docs/operating/deployment.md").read_text(), re.DOTALL
    )[1]
    (tmp_path / "flipgames.service").write_text(unit.replace("/opt/flipgames", sys.prefix))
    command = need("systemd-analyze"), "verify", "--man=no", tmp_path / "flipgames.service"
    done = subprocess.run(command, capture_output=True, text=True)
    # A misspelt setting is only a warning, so the exit status is not enough.
    assert (done.returncode, "flipgames.service" in done.stderr) == (0, False), done.stderr
