import re
from contextlib import suppress
from pathlib import Path
from typing import get_args

import pytest
from playwright.sync_api import sync_playwright

from flipgames.client import ApiError, Client
from flipgames.contract.faults import FaultCode, FaultRequest
from flipgames.testing import live_server
from tests.support.api import Api
from tests.support.processes import chromium, need, run

HERE = Path(__file__).parent
SOURCE = (HERE / "scenarios.mjs").read_text()
FAULTS = get_args(FaultRequest.model_fields["fault"].annotation)
FINAL = {
    "internal_error",
    "extra_not_installed",
    "malformed_request",
    "headers_too_large",
    "host_not_allowed",
}

# On plain HTTP to another host, a page has no randomUUID.
IN_A_PAGE = """async ([source, name, ...values]) => {
  delete Crypto.prototype.randomUUID;
  const { run } = await import(URL.createObjectURL(new Blob([source], {type: "text/javascript"})));
  await run(name, await import("/client.js"), location.origin, ...values);
}"""


@pytest.fixture(scope="module")
def url():
    with live_server("--test-mode") as url:
        yield url


@pytest.fixture(scope="module", params=["node", "chromium"])
def scenario(request, url):
    """It raises if a check fails. Node also has to end by itself, so no timer may be left."""
    if request.param == "node":
        yield lambda name, *values: run(need("node"), "in-node.mjs", name, url, *values, cwd=HERE)
        return
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium()).new_page()
        page.goto(f"{url}/healthz")
        yield lambda *arguments: page.evaluate(IN_A_PAGE, [SOURCE, *arguments])


@pytest.mark.parametrize("name", re.findall(r"^  async (\w+)\(\{[^}]*\}\) \{", SOURCE, re.M))
def test_scenario(scenario, name):
    scenario(name)


@pytest.mark.parametrize("fault", FAULTS)
def test_no_move_is_lost_or_doubled(scenario, fault):
    scenario("queuedMovesMeet", fault, "refused" if fault in FINAL else "played")
    if fault != "drop_stream":
        scenario("aMoveMeets", fault, "refused" if fault in FINAL else "played")


@pytest.mark.parametrize("fault", get_args(FaultCode))
def test_the_python_client_retries_the_same_problems(url, fault):
    game = Client(url).gap_flip
    session = game.create()
    Api(url).post("/test/faults", json={"fault": fault, "session_id": session.id})
    with suppress(ApiError):
        game.act(session, "A h")
    assert game.get(session).version == (0 if fault in FINAL else 1)
