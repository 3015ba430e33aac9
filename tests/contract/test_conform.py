from xml.etree import ElementTree

import httpx
import pytest

from flipgames.conformance.matching import differences
from flipgames.conformance.runner import run_transcripts
from tests.support.processes import flipgames, free_port
from tests.support.proxy import proxy


def test_this_server_conforms_on_every_store_and_is_left_empty(serve, any_store):
    api = serve("--store", any_store)
    done = flipgames("conform", api.url)
    assert (done.returncode, done.stdout.splitlines()[-1]) == (0, "29 passed, 0 failed, 4 skipped")
    assert api.metric("flipgames_sessions") == 0


def test_it_conforms_with_a_key_and_without_hints(serve):
    flags = ("--api-key", "key", "--no-hints")
    done = flipgames("conform", serve(*flags).url, *flags, "--skip", "*/campaign")
    assert (done.returncode, done.stdout.splitlines()[-1]) == (0, "29 passed, 0 failed, 4 skipped")
    assert "ok    gap-flip/api-key\n" in done.stdout
    assert "ok    gap-flip/no-hints\n" in done.stdout


def rewriting(old, new):
    def tamper(request, response):
        headers = {name: value.replace(old, new) for name, value in response.headers.items()}
        return httpx.Response(
            response.status_code, headers=headers, text=response.text.replace(old, new)
        )

    return tamper


def applying_twice(request, response):
    """A server that forgets idempotency keys does this to a retry."""
    if "idempotency-key" in request.headers and request.url.path.endswith("/actions"):
        httpx.post(request.url, json={"action": "undo"})
    return response


def storing_previews(request, response):
    if request.url.path.endswith("/preview"):
        httpx.post(
            str(request.url).replace("preview", "actions"),
            content=request.content,
            headers=request.headers,
        )
    return response


@pytest.mark.parametrize(
    ("fault", "transcript", "difference"),
    [
        (
            rewriting('"score":200', '"score":100'),
            "gravity-flip/steps-and-score",
            "/json/session/state/score: expected 200, got 100",
        ),
        (
            rewriting('"collided_again"', '"deadlocked"'),
            "gravity-flip/collisions",
            'expected "collided_again", got "deadlocked"',
        ),
        (
            rewriting('"changed":true', '"changed":1'),
            "gap-flip/corridors",
            "/json/changed: expected true, got 1",
        ),
        (
            rewriting('"can_undo"', '"canUndo"'),
            "gap-flip/undo-and-restart",
            "can_undo: expected false, got nothing",
        ),
        (
            rewriting("problem+json", "json"),
            "gap-flip/errors",
            "/headers/content-type: expected text that matches",
        ),
        (rewriting("{", "<"), "gap-flip/bulk", "/json/id: is missing from this HTTP 201 answer"),
        (applying_twice, "gap-flip/guards", "/json/version: expected 1, got 2"),
        (storing_previews, "gap-flip/sessions", "step 4 (nothing was stored)"),
        (lambda request, response: None, "gap-flip/saves", "no answer"),
    ],
    ids=lambda value: value if isinstance(value, str) and " " not in value else "",
)
def test_a_broken_server_is_caught(flipgames_url, fault, transcript, difference):
    with proxy(flipgames_url, fault) as url, httpx.Client(base_url=url) as http:
        verdict = next(one for one in run_transcripts(http, {"hints"}) if one.name == transcript)
    assert difference in verdict.failure


def test_a_failure_is_printed_written_as_junit_and_in_the_exit_status(flipgames_url, tmp_path):
    with proxy(flipgames_url, rewriting('"equal_gaps"', '"blocked"')) as url:
        done = flipgames("conform", url, "--junit", tmp_path / "junit.xml")
    assert done.returncode == 1
    assert "FAIL  gap-flip/corridors\n" in done.stdout
    suite = ElementTree.parse(tmp_path / "junit.xml").getroot()
    assert (
        int(suite.get("failures")) == len(suite.findall("*/failure")) == done.stdout.count("FAIL")
    )
    assert 'expected "equal_gaps"' in suite.find("*[@name='corridors']/failure").text


def test_no_server_is_not_a_pass():
    done = flipgames("conform", f"http://127.0.0.1:{free_port()}")
    assert (done.returncode, done.stdout) == (2, "")


def test_objects_are_open_and_arrays_are_not():
    assert not list(differences({"a": [{"b": 1}]}, {"a": [{"b": 1.0, "c": 2}], "d": 3}, ""))
    assert list(differences([1], [1, 2], "/x")) == ["/x: expected [1], got [1, 2]"]
