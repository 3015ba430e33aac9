import pytest
from playwright.sync_api import expect, sync_playwright

from flipgames.testing import live_server
from tests.support.api import Api
from tests.support.processes import chromium, need
from tests.support.samples import P
from tests.web.window import Window

expect.set_options(timeout=30_000)

# Chromium plays with animations, so together they cover both settings.
_FIREFOX_PREFERENCES = {"ui.prefersReducedMotion": 1}


# Not for the whole session: Playwright's event loop would be in the way of async tests.
@pytest.fixture(scope="package")
def browser(request):
    with sync_playwright() as playwright:
        if getattr(request, "param", "chromium") == "chromium":
            yield playwright.chromium.launch(executable_path=chromium())
        else:
            # This channel drives an ordinary Firefox, through WebDriver BiDi.
            yield playwright.firefox.launch(
                channel="moz-firefox",
                executable_path=need("firefox-esr", "firefox"),
                firefox_user_prefs=_FIREFOX_PREFERENCES,
            )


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


@pytest.fixture(scope="package")
def _spare_windows(browser):
    return []


@pytest.fixture
def page(request, browser, _spare_windows, _test_mode_url):
    """A page on which no script may fail, and from which no request may leave this machine.

    Opening a window takes as long as a short test, so one is emptied and passed on. That would
    miss what another server's pages store, so a test with a server of its own gets its own window.
    """
    is_own = "serve" in request.fixturenames or request.node.get_closest_marker("own_window")
    window = _spare_windows.pop() if _spare_windows and not is_own else Window(browser)
    yield window.page
    if is_own:
        window.close()
    else:
        window.empty(_test_mode_url)
        _spare_windows.append(window)
    assert window.take_troubles() == []
