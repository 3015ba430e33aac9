import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.processes import need

expect.set_options(timeout=30_000)


# Not for the whole session: Playwright's event loop would be in the way of async tests.
@pytest.fixture(scope="module")
def browser():
    chromium = need("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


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
    assert troubles == []
