"""Other people's tools, used on the contract as its users would use them."""

import json
import re
import shutil
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest

from tests.conformance.faulty_proxy import faulty_proxy
from tests.conformance.planted import FAULTS
from tests.support.api import OPERATIONS, Api
from tests.support.processes import free_port, listening, need, node_modules, run
from tests.support.samples import ROOT, P

HERE = Path(__file__).parent


@pytest.mark.long
def test_schemathesis_finds_nothing(serve, tmp_path):
    api = serve("--search-budget", 20_000)
    config = ("--config-file", HERE / "schemathesis.toml", "--no-color")
    report = run(
        "schemathesis",
        *config,
        "run",
        f"{api.url}/openapi.json",
        cwd=tmp_path,
        PYTHONPATH=str(ROOT),
    )
    for phase in "Examples", "Coverage", "Fuzzing", "Stateful":
        assert re.search(f"✅ +{phase}", report), report
    assert api.metric("flipgames_outcomes_total") > 100  # It reached real sessions.
    # Its probe for a NUL byte in a header is the one thing worth a line in the log.
    assert {line.split(" ", 2)[2] for line in api.log.read_text().splitlines()} == {
        "WARNING Invalid HTTP request received."
    }


def test_a_generated_python_client_type_checks_and_plays(flipgames_url, tmp_path):
    source = ("--path", ROOT / "schemas" / "openapi.json", "--meta", "none", "--fail-on-warning")
    (tmp_path / "config.yaml").write_text(
        "content_type_overrides: {image/png: application/octet-stream}"
    )
    source += ("--config", "config.yaml")
    run("openapi-python-client", "generate", *source, "--output-path", "generated", cwd=tmp_path)
    shutil.copy(HERE / "players" / "openapi_python_client.py", tmp_path / "player.py")
    # client.py is the generator's fixed boilerplate, the same for every contract.
    (tmp_path / "mypy.ini").write_text("[mypy]\n[mypy-generated.client]\nignore_errors = True\n")
    run("mypy", "--strict", "player.py", cwd=tmp_path)
    assert run(sys.executable, "player.py", flipgames_url, cwd=tmp_path).split() == [
        "1000",
        "completed",
        "session_not_found",
    ]


def test_the_typescript_example_type_checks_and_plays(flipgames_url):
    example = node_modules(ROOT / "examples" / "typescript").parent
    printed = run(need("npm"), "start", "--silent", "--", flipgames_url, cwd=example)
    assert "Gravity Flip: completed with 1000 points" in printed
    assert "Gap Flip: completed after 10 rooms" in printed


def test_the_pytest_fixture_works_in_a_users_own_project(tmp_path):
    (tmp_path / "test_mine.py").write_text(
        "import httpx\n"
        "def test_up(flipgames_url):\n"
        "    assert httpx.post(flipgames_url + '/v1/games/gap-flip/sessions').status_code == 201\n"
    )
    assert "1 passed" in run(
        sys.executable, "-m", "pytest", cwd=tmp_path, FLIPGAMES_API_KEY="not for tests"
    )


def test_mypy_knows_the_clients_types_and_the_fields_of_a_value(tmp_path):
    (tmp_path / "typed.py").write_text(
        "from typing import assert_type\n"
        "from flipgames.client import AsyncClient, Client\n"
        "from flipgames.models import GapFlipSession, GravityFlipSession\n"
        "assert_type(Client().gravity_flip.act('id', 'advance').session, GravityFlipSession)\n"
        "async def main() -> None:\n"
        "    assert_type(await AsyncClient().gap_flip.create(seed=1), GapFlipSession)\n"
        "Client().gap_flip.create(seed='1')  # type: ignore[arg-type]\n"
        "from flipgames.engine.value import replace\n"
        "from flipgames.games.gravity_flip.rules import Run\n"
        "def misspell(run: Run) -> None:\n"
        "    replace(run, status='complete')  # type: ignore[arg-type]\n"
        "    replace(run, colum=1)  # type: ignore[call-arg]\n"
    )
    assert "Success" in run("mypy", "--strict", "typed.py", cwd=tmp_path)


@pytest.mark.parametrize("name", ["openapi.json", "openapi-sdk.json"])
def test_redocly_finds_no_error_and_no_bad_example(name):
    offline = {"REDOCLY_TELEMETRY": "off", "REDOCLY_SUPPRESS_UPDATE_NOTICE": "true"}
    lint = (
        node_modules(HERE) / ".bin" / "redocly",
        "lint",
        "--format",
        "json",
        "--max-problems",
        "999",
    )
    report = json.loads(run(*lint, name, cwd=ROOT / "schemas", **offline))
    assert report["totals"]["errors"] == 0
    # A stream's example is its text, which a mock can send, while its schema is of one event.
    places = [
        one["location"][0]["pointer"] for one in report["problems"] if "example" in one["ruleId"]
    ]
    assert [place for place in places if "event-stream" not in place] == []


def test_prism_mocks_every_answer_with_one_from_real_play(api):
    port, recorded = free_port(), json.loads((ROOT / "schemas" / "examples.json").read_text())
    prism = (
        node_modules(HERE) / ".bin" / "prism",
        "mock",
        "--port",
        port,
        ROOT / "schemas" / "openapi.json",
    )
    with (
        listening(port, *prism, stdout=subprocess.DEVNULL),
        Api(f"http://127.0.0.1:{port}") as mock,
    ):
        mock.event_hooks["response"].clear()
        for path, method, operation in OPERATIONS:
            content = operation.get("requestBody", {}).get("content", {})
            body = content["application/json"]["examples"]["example"]["value"] if content else None
            ask = partial(mock.request, method, re.sub(r"{\w+}", "id", path), json=body)
            for media_type, example in recorded["answers"][operation["operationId"]].items():
                answer = ask(headers={"Accept": media_type})
                assert (answer.json() if "json" in media_type else answer.text) == example
            for status in filter(lambda status: status >= "400", operation["responses"]):
                problem = ask(headers={"Prefer": f"code={status}"}).json()
                assert problem in [*recorded["problems"].values(), *recorded["conflicts"].values()]
        assert mock.post(f"{P}/sessions/id/actions", json={"action": {"type": "undo"}}).is_success
        real = api.get(api.new(P, generate={"seed": 170, "difficulty": "easy"})).json()
        assert mock.post(f"{P}/sessions").json()["state"] == real["state"]


def test_newman_passes_the_collection_and_fails_it_on_a_fault(flipgames_url, tmp_path):
    def failures(url, *flags):
        newman, report = node_modules(HERE) / ".bin" / "newman", tmp_path / "report.json"
        flags += "--env-var", f"baseUrl={url}", "-r", "json", "--reporter-json-export", report
        run(newman, "run", "postman.json", "--suppress-exit-code", *flags, cwd=ROOT / "schemas")
        result = json.loads(report.read_text())["run"]
        assert result["stats"]["assertions"]["total"] >= result["stats"]["requests"]["total"] > 5
        return [failure["error"]["message"] for failure in result["failures"]]

    assert failures(flipgames_url) == []
    with faulty_proxy(flipgames_url) as proxy:
        proxy.fault = FAULTS["the score is wrong"][0]
        assert "state/score" in failures(proxy.url, "--folder", "steps-and-score")[0]


def test_the_asyncapi_parser_reads_both_streams():
    script = node_modules(HERE).parent / "players" / "asyncapi.mjs"
    assert run(need("node"), script, "asyncapi.json", cwd=ROOT / "schemas").splitlines() == [
        line
        for game in ("gravity_flip", "gap_flip")
        for line in (
            f"{game}_socket action end heartbeat problem restart result session",
            f"{game}_events end heartbeat session",
            f"{game}_shared_socket end heartbeat problem session",
            f"{game}_shared_events end heartbeat session",
        )
    ]
