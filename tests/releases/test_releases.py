"""A program that was written against any release still works. Never rewrite a release's folder."""

import copy
import json
from pathlib import Path

import griffe
import pytest

from tests.releases.openapi_breaks import breaks
from tests.releases.snapshot import python_surface
from tests.support.api import OPENAPI
from tests.support.processes import flipgames
from tests.support.samples import ROOT, P

HERE = Path(__file__).parent
each_release = pytest.mark.parametrize(
    "release", sorted(HERE.glob("*.*.*/")), ids=lambda path: path.name
)
ACT = f"{P}/sessions/{{session_id}}/actions"


@pytest.fixture(scope="module")
def surface():
    return python_surface()


def python_breaks(old, new):
    before, after = (griffe.visit("surface", Path("surface.py"), code) for code in (old, new))
    return [
        f"{one.obj.path}: {one.kind.value}" for one in griffe.find_breaking_changes(before, after)
    ]


@each_release
def test_its_contract_still_holds(release):
    for document in release.glob("*.json"):
        old, new = (
            json.loads(one.read_text()) for one in (document, ROOT / "schemas" / document.name)
        )
        assert sorted(set(breaks(old, new))) == []


@each_release
def test_its_python_names_and_flags_still_work(release, surface):
    released = (release / "surface.txt").read_text()
    # This one default has risen on purpose. A search takes as long as it did, and answers more.
    released = released.replace("search_budget=500000,", "search_budget=4000000,")
    assert python_breaks(released, surface) == []


@each_release
@pytest.mark.parametrize("flags", [(), ("--api-key", "key", "--no-hints")], ids=["open", "guarded"])
def test_its_transcripts_still_pass(release, serve, flags):
    done = flipgames("conform", serve(*flags).url, *flags, "--transcripts", release / "transcripts")
    assert (done.returncode, done.stdout.count("ok  ") > 25) == (0, True), done.stdout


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
        ("def fork(session)", "def fork(session, name)"),
        ("retries=5", "retries=0"),
        ("class ApiError", "class Error"),
        ("status_text: object", "text: object"),
        ("cors_origin: object", "origin: object"),
    ],
)
def test_a_break_in_python_is_noticed(surface, old, new):
    assert python_breaks(surface, surface.replace(old, new))
