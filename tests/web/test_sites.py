"""The web client on a site that has accounts, and the example of such a site."""

import os
import re
import sys
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from tests.support.api import Api
from tests.support.clock import DAY
from tests.support.processes import free_port, listening
from tests.support.samples import ROOT, G
from tests.web.pages import button, go_home, press, says, session_of, warns

pytestmark = pytest.mark.own_window

EXAMPLE = ROOT / "examples/daily-site/daily_site.py"
# Only the operator can know the day's word, so the test asks the site's own code for it.
_TELLING_SITE = """
from daily_site import games, site

@site.get("/word/{session}")
async def word(session: str):
    return (await games.client.game("words").save(session))["levels"][0]["word"]
"""


@contextmanager
def hosted(app, folder, *paths):
    port, paths = free_port(), [*paths, ROOT / "api", os.environ.get("PYTHONPATH", "")]
    env = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, paths)), "COOKIE_SECRET": "test"}
    command = sys.executable, "-m", "uvicorn", app, "--port", port, "--log-level", "error"
    with listening(port, *command, cwd=folder, env=env):
        yield f"http://127.0.0.1:{port}"


@pytest.fixture(scope="module")
def site():
    with hosted("tests.web.accounts_site:site", ROOT) as url:
        yield url


def sign_in(page, site, user):
    page.context.add_cookies([{"name": "user", "value": user, "url": site}])


def open_as(page, site, user):
    sign_in(page, site, user)
    page.goto("about:blank")
    page.goto(f"{site}/games/play/")


def begin(page, name):
    button(page, "Today's puzzle").first.click()
    page.get_by_role("textbox", name="Name").fill(name)
    button(page, "Begin").click()
    says(page, "column 1")
    return session_of(page)


@pytest.mark.parametrize("user", ["", "expired"])
def test_a_visitor_is_told_to_sign_in_and_is_asked_for_no_key(page, site, user):
    open_as(page, site, user)
    expect(page.get_by_text("You are not signed in.")).to_be_visible()
    for name in "Play the campaign", "Today's puzzle":
        button(page, name).first.click()
        warns(page, "Sign in on this site to play.")
        expect(page.get_by_label("API key")).to_have_count(0)
        button(page, "Dismiss").click()
    page.goto(f"{site}/games/play/#gap-flip/{'a' * 22}")
    expect(page.get_by_text("Sign in on this site to")).to_be_visible()


def test_accounts_that_share_a_browser_each_have_their_entry_on_any_device(page, site):
    sent = []
    page.on("request", lambda request: sent.append(request.post_data or ""))
    open_as(page, site, "first")
    first = begin(page, "One")
    press(page, "a f")
    says(page, re.compile("column [23]"))
    open_as(page, site, "second")
    expect(page.locator(".today").first).to_have_text(re.compile("^The day ends"))
    expect(page.locator(".list li")).to_have_count(0)
    assert begin(page, "Two") != first
    button(page, "Standings").click()
    button(page, "Change name").click()
    button(page, "Use no name").click()
    expect(page.locator(".standings .own th")).to_have_text("No name (you)")

    for is_another_device in False, True:
        if is_another_device:
            page.goto(f"{site}/games/play/icon.svg")  # No script here can store anything again.
            page.evaluate("localStorage.clear()")
        open_as(page, site, "first")
        expect(page.locator(".today").first).to_contain_text("Today: You have no place yet.")
        expect(page.locator(".list li")).to_have_count(0 if is_another_device else 1)
        button(page, "Today's puzzle").first.click()
        says(page, "Level 1 of 1")
        assert session_of(page) == first
    with Api(f"{site}/games") as api:
        assert api.get(f"{G}/contests/today").json()["total"] == 2
    assert not any("player" in body for body in sent)


def test_a_tab_that_was_left_open_does_not_hand_its_game_to_the_next_account(page, site):
    open_as(page, site, "early")
    button(page, "Play the campaign").first.click()
    says(page, "column 1")
    press(page, "a f")
    says(page, re.compile("column [23]"))
    session = session_of(page)
    sign_in(page, site, "late")
    press(page, "r")
    says(page, "belong to another account")
    go_home(page)
    expect(page.locator(".list li")).to_have_count(0)
    open_as(page, site, "early")
    button(page, re.compile("^Continue")).click()
    says(page, "Level 1")
    assert session_of(page) == session


def test_the_manual_shows_the_daily_site_whole_and_it_is_short():
    code = EXAMPLE.read_text()
    assert (
        f'```py title="daily_site.py"\n{code}```' in (ROOT / "docs/operating/sites.md").read_text()
    )
    assert len(code.splitlines()) < 60


def test_the_daily_site_is_played_for_a_streak_and_a_weekly_table(page, tmp_path, clock):
    # This is what installing examples/words would leave for the server to find.
    (installed := tmp_path / "words-1.dist-info").mkdir()
    (installed / "METADATA").write_text("Name: words\nVersion: 1\n")
    (installed / "entry_points.txt").write_text("[flipgames.games]\nwords = words:Words\n")
    (tmp_path / "telling.py").write_text(_TELLING_SITE)
    clock.jump_past_midnight(3 * 3600)
    with hosted("telling:site", tmp_path, tmp_path, EXAMPLE.parent, ROOT / "examples/words") as url:
        page.goto(url)
        button(page, "Sign in").click()
        expect(page.get_by_text("Your streak: 0")).to_be_visible()
        for day in 1, 2:
            page.get_by_role("link", name="Play").click()
            button(page, "Today's puzzle").click()
            if day == 1:
                page.get_by_role("textbox", name="Name").fill("<b>Owl</b>")
                button(page, "Begin").click()
            says(page, "after 0 moves")
            word = page.request.get(f"{url}/word/{page.url.rpartition('/')[2]}").json()
            page.keyboard.type(f"{'moist' if word == 'crane' else 'crane'}\n{word}\n")
            expect(page.get_by_role("dialog")).to_contain_text("Place 1 of 1, with a score of 5.")
            page.goto(url)
            expect(page.get_by_text(f"Your streak: {day}")).to_be_visible()
            expect(page.get_by_role("listitem")).to_have_text([f"<b>Owl</b>: {5 * day}"])
            clock.jump(DAY)
        clock.jump(DAY)
        page.reload()
        expect(page.get_by_text("Your streak: 0")).to_be_visible()
