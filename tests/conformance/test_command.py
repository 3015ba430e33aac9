import json
from xml.etree import ElementTree

import pytest

from flipgames.conformance.transcripts.matching import differences
from tests.support.api import eventually
from tests.support.processes import flipgames, free_port
from tests.support.proxy import proxy

HEALTH = {"request": {"method": "GET", "path": "/healthz"}, "expect": {"json": {"status": "ok"}}}


def skipped_in(done):
    assert done.returncode == 0, done.stdout + done.stderr
    lines = [line.split() for line in done.stdout.splitlines()]
    return {words[1].partition("/")[2].rstrip(":") for words in lines if words[0] == "skip"}


def transcript(*steps, **fields):
    return json.dumps({"format_version": 1, "steps": steps, **fields})


def test_this_server_conforms_on_every_store_and_is_left_empty(serve, any_store):
    api = serve("--store", any_store)
    assert skipped_in(flipgames("conform", api.url)) == {
        "api-key",
        "api-key-contests",
        "contests-operator",
        "no-hints",
    }
    eventually(lambda: api.metric("flipgames_sessions") == 0)  # Redis's count is kept for a while.


def test_it_conforms_with_a_key_and_without_hints(serve):
    flags = ("--api-key", "key", "--no-hints")
    done = flipgames("conform", serve(*flags).url, *flags, "--skip", "*/campaign", "--seed", 1)
    assert skipped_in(done) == {
        "campaign",
        "contests-no-operator",
        "frames-with-hints",
        "hints",
        "ranked-hints",
    }


def test_a_failure_is_printed_without_the_key_written_as_junit_and_in_the_exit_status(
    flipgames_url, tmp_path
):
    flags = ("--junit", tmp_path / "junit.xml", "--only", "gap-flip/s*", "--api-key", "s3cret")
    with proxy(
        flipgames_url, lambda request, answer: None if request.method == "POST" else answer
    ) as url:
        done = flipgames("conform", url, *flags)
    assert done.returncode == 1
    assert "FAIL  gap-flip/saves (as gap-flip/sessions does)\n" in done.stdout
    assert ("s3cret" in done.stdout, "$FLIPGAMES_API_KEY" in done.stdout) == (False, True)
    suite = ElementTree.parse(tmp_path / "junit.xml").getroot()
    failures = suite.findall("*/failure")
    assert int(suite.get("failures")) == len(failures) == done.stdout.count("FAIL  ")
    assert all("no answer" in failure.text for failure in failures)


def test_no_server_and_no_check_are_not_a_pass(flipgames_url, tmp_path):
    for arguments in [
        (f"http://127.0.0.1:{free_port()}",),
        (flipgames_url, "--only", "nothing"),
        (flipgames_url, "--transcripts", tmp_path),
    ]:
        done = flipgames("conform", *arguments)
        assert (done.returncode, done.stdout) == (2, "")


def test_a_users_own_transcripts_run_as_an_editor_saved_them(flipgames_url, tmp_path):
    (tmp_path / "Up.JSON").write_text(transcript(HEALTH), encoding="utf-16")
    (tmp_path / "wrong.json").write_text(transcript({**HEALTH, "expect": {"status": 204}}))
    done = flipgames("conform", flipgames_url, "--transcripts", tmp_path)
    assert done.stdout.startswith("FAIL  wrong\n")
    assert done.stdout.endswith("ok    Up\n1 passed, 1 failed, 0 skipped\n")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("{", "not valid JSON"),
        (transcript(HEALTH, format_version=2), "/format_version"),
        (transcript({**HEALTH, "expect": {"staus": 200}}), "/steps/0/expect/staus"),
        (transcript({**HEALTH, "expect": {"text": "{{id}}"}}), "'id' is not a kept name"),
        (transcript({**HEALTH, "expect": {"text": {"$matches": "("}}}), "step 1"),
    ],
)
def test_a_faulty_transcript_is_named_with_its_cause(flipgames_url, tmp_path, text, cause):
    (tmp_path / "mine.json").write_text(text)
    done = flipgames("conform", flipgames_url, "--transcripts", tmp_path)
    assert done.returncode == 2
    assert "mine.json: " in done.stderr
    assert cause in done.stderr


def test_objects_are_open_and_arrays_are_not():
    assert not list(differences({"a": [{"b": 1}]}, {"a": [{"b": 1.0, "c": 2}], "d": 3}, ""))
    assert list(differences([1], [1, 2], "/x")) == ["/x: expected [1], got [1, 2]"]
