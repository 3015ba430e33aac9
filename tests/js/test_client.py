import re
from pathlib import Path
from typing import get_args

import pytest
from playwright.sync_api import sync_playwright

from flipgames.contract.faults import FaultRequest
from flipgames.testing import live_server
from tests.support.processes import chromium, need, run

HERE = Path(__file__).parent
SOURCE = (HERE / "scenarios.mjs").read_text()
FAULTS = get_args(FaultRequest.model_fields["fault"].annotation)
FINAL = {"extra_not_installed", "malformed_request", "headers_too_large", "host_not_allowed"}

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
        scenario(
            "aMoveMeets", fault, "refused" if fault in {*FINAL, "internal_error"} else "played"
        )
