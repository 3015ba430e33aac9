import re

import pytest
from playwright.sync_api import expect, sync_playwright

from flipgames.testing import live_server
from tests.support.api import Api
from tests.support.processes import chromium, need
from tests.support.samples import P

expect.set_options(timeout=30_000)


# Not for the whole session: Playwright's event loop would be in the way of async tests.
@pytest.fixture(scope="package", params=["chromium", "firefox"])
def browser(request):
    with sync_playwright() as playwright:
        if request.param == "chromium":
            yield playwright.chromium.launch(executable_path=chromium())
        else:
            # This channel drives an ordinary Firefox, through WebDriver BiDi.
            path = need("firefox-esr", "firefox")
            yield playwright.firefox.launch(channel="moz-firefox", executable_path=path)


@pytest.fixture(scope="session")
def _test_mode_url():
    with live_server("--test-mode") as url, Api(url) as api:
        # A search worker has a low priority, so beside browsers it can be slow to start.
        api.get(f"{api.new(P)}/replay?distances=true", timeout=300).raise_for_status()
        yield url


@pytest.fixture
def api(_test_mode_url):
    """A server in test mode, with no faults waiting."""
    with Api(_test_mode_url) as client:
        yield client
        client.delete("/test/faults")


@pytest.fixture
def page(browser):
    """A page on which no script may fail, and from which no request may leave this machine."""
    context = browser.new_context()
    troubles = []
    context.on("weberror", lambda error: troubles.append(error.error))
    context.on(
        "request",
        lambda r: (
            r.url.startswith(("http://127.0.0.1:", "blob:", "data:")) or troubles.append(r.url)
        ),
    )
    context.on(
        "console", lambda line: "Content Security" in line.text and troubles.append(line.text)
    )
    yield context.new_page()
    context.close()
    # Firefox reports a failed connection as an error of the page, though no script failed.
    assert [
        one for one in troubles if not re.search("establish a conn|was interrupted", str(one))
    ] == []
