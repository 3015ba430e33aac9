"""A program that follows the last release's manual still works, or the changelog says what to do.

An upgrade step names each break that it covers in a comment: `<!-- break: NAME -->`.
"""

import copy
import json
import re
from pathlib import Path

import griffe
import pytest

from flipgames.conformance.breaks import breaks
from tests.releases.snapshot import LAST, python_surface
from tests.support.api import OPENAPI
from tests.support.processes import flipgames
from tests.support.samples import ROOT, P

ACT = f"{P}/sessions/{{session_id}}/actions"
CHANGELOG = (ROOT / "CHANGELOG.md").read_text()


def with_a_step(kind, changelog=CHANGELOG):
    """The breaks of one kind that the coming release has an upgrade step for."""
    coming = changelog.partition("\n## Unreleased\n")[2].partition("\n## ")[0]
    steps = re.findall(r"(?m)^- \*\*.*(?:\n  .*)*", coming.partition("### Upgrading")[2])
    return set(re.findall(rf"<!-- break: {kind} (.*?) -->", "".join(steps)))


@pytest.fixture(scope="module")
def surface():
    return python_surface()


def python_breaks(old, new):
    before, after = (griffe.visit("surface", Path("surface.py"), code) for code in (old, new))
    return {
        one.obj.path.removeprefix("surface.")
        + (f"({one.old_value.name})" if isinstance(one.old_value, griffe.Parameter) else "")
        for one in griffe.find_breaking_changes(before, after)
    }


def test_the_contract_still_holds():
    found = set()
    for document in LAST.glob("*.json"):
        both = document, ROOT / "schemas" / document.name
        found.update(breaks(*(json.loads(one.read_text()) for one in both)))
    assert found == with_a_step("contract")


def test_python_names_and_flags_still_work(surface):
    assert python_breaks((LAST / "surface.txt").read_text(), surface) == with_a_step("python")


@pytest.mark.parametrize("flags", [(), ("--api-key", "key", "--no-hints")], ids=["open", "guarded"])
def test_the_transcripts_still_pass(serve, flags):
    done = flipgames("conform", serve(*flags).url, *flags, "--transcripts", LAST / "transcripts")
    assert done.stdout.count("ok  ") > 25, done.stdout
    failed = set(re.findall(r"(?m)^FAIL +(\S+)", done.stdout))
    excused = with_a_step("transcript") | (with_a_step("guarded-transcript") if flags else set())
    assert (failed, done.returncode) == (excused, bool(failed)), done.stdout


def test_only_a_step_of_the_coming_release_excuses_a_break():
    step = "### Upgrading\n\n- **Rename it.** Do so.\n  <!-- break: python {} -->\n"
    changelog = (
        f"\n## Unreleased\n\n- **A gain.** <!-- break: python gain -->\n{step.format('new')}"
        f"\n<!-- break: python alone -->\n\n## 1.0.0\n{step.format('old')}"
    )
    assert with_a_step("python", changelog) == {"new"}


@pytest.mark.parametrize(
    ("place", "value", "named"),
    [
        (("paths", ACT), None, "it is gone"),
        (("paths", ACT, "post", "operationId"), "gap_flip_play", "its id has changed"),
        (("paths", ACT, "post", "security"), [{"apiKey": []}], "now needs the API key"),
        (
            ("paths", ACT, "post", "parameters", 1, "required"),
            True,
            "Idempotency-Key is now required",
        ),
        (("paths", ACT, "post", "responses", "409"), None, "the answer 409"),
        (("GapFlipCell",), None, "the schema GapFlipCell is gone"),
        (("GapFlipState", "properties", "par"), None, "200/session/state/par: is gone"),
        (("GapFlipState", "properties", "moves", "type"), "string", "moves: is no longer integer"),
        (
            ("GapFlipState", "properties", "moves"),
            {"anyOf": [{"type": "integer"}, {"type": "null"}]},
            "may now be null",
        ),
        (
            ("GapFlipState", "properties", "status", "enum"),
            ["playing", "solved", "completed", "paused"],
            "other values",
        ),
        (("GapFlipState", "required"), [], "is now optional"),
        (
            ("GapFlipFlip", "properties", "axis", "enum"),
            ["horizontal"],
            "axis: some values are gone",
        ),
        (
            ("GapFlipActionRequest", "properties", "action", "oneOf", 2),
            None,
            "action: is no longer string",
        ),
        (("GapFlipActionRequest", "required"), ["action", "expected_version"], "is now required"),
        (("GapFlipBatchRequest", "properties", "actions", "maxItems"), 999, "maxItems is narrower"),
        (("GapFlipActionFrame", "properties", "request_id"), None, "request_id: is gone"),
    ],
)
def test_a_break_in_the_contract_is_noticed(place, value, named):
    broken = copy.deepcopy(OPENAPI)
    parent = broken if place[0] == "paths" else broken["components"]["schemas"]
    for key in place[:-1]:
        parent = parent[key]
    if value is None:
        del parent[place[-1]]
    else:
        parent[place[-1]] = value
    assert any(named in one for one in breaks(OPENAPI, broken))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("def act(session, action,", "def act(action, session,"),
        ("def hint(session)", "def hint(session, name)"),
        ("retries=5", "retries=0"),
        ("class ApiError", "class Error"),
        ("status_text: object", "text: object"),
        ("cors_origin: object", "origin: object"),
    ],
)
def test_a_break_in_python_is_noticed(surface, old, new):
    assert python_breaks(surface, surface.replace(old, new))
