"""The example games, installed beside the wheel, and played by keys, mouse and touch."""

import shutil
import subprocess
import sys

import pytest
from playwright.sync_api import expect, sync_playwright

from flipgames.testing import live_server

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def site():
    with live_server() as url, sync_playwright() as playwright:
        yield url, playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def campaign(site):
    url, browser = site
    page, errors = browser.new_page(has_touch=True), []
    page.on("pageerror", lambda error: errors.append(error))

    def start(title):
        page.goto(f"{url}/play/")
        card = page.get_by_role("article").filter(has_text=title)
        card.get_by_role("button", name="Play the campaign").click()
        says(page, "after 0 moves")
        return page

    yield start
    page.close()
    assert errors == []


def says(page, text):
    expect(page.get_by_role("status")).to_contain_text(text)


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def touch(page, target, across=0, until=None):
    """A real touch, which moves `across` or is held `until` something shows."""
    box, session = target.bounding_box(), page.context.new_cdp_session(page)
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def send(kind, *points):
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    send("touchStart", {"x": x, "y": y})
    if across:
        send("touchMove", {"x": x + across, "y": y})
    if until:
        expect(until).to_be_visible()
    send("touchEnd")


@pytest.mark.parametrize("game", ["sokoban", "minesweeper"])
def test_it_keeps_every_promise(game):
    subprocess.run([sys.executable, "-m", "flipgames", "games", "check", game], check=True)


def test_sokoban_by_keys_swipes_and_buttons_that_stay_in_place(campaign):
    page = campaign("Sokoban")
    place = button(page, "Right").bounding_box()
    expect(button(page, "Left")).to_be_disabled()
    page.keyboard.press("ArrowRight")
    expect(button(page, "Left")).to_be_enabled()
    touch(page, page.get_by_role("group", name="Board"), across=80)
    says(page, "This level is won")
    assert button(page, "Right").bounding_box() == place
    button(page, "Next level").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Round the back")
    page.goto(page.url.replace("#sokoban/", "#sokoban/replay/"))
    says(page, "The start, with 3 to play")
    expect(page.get_by_role("group", name="Board").get_by_role("button")).to_have_count(18)


def test_minesweeper_by_mouse_and_touch(campaign):
    page = campaign("Minesweeper")
    expect(page.locator(".squares small")).to_have_text([*"abcde12345"])
    expect(button(page, "Restart")).to_be_hidden()
    button(page, "e1: #").click(button="right")
    expect(button(page, "flag e1: F")).to_be_visible()
    touch(page, button(page, "e3: #"), until=button(page, "flag e3: F"))
    button(page, "flag e3: F").tap()
    page.get_by_role("link", name="flipgames").click()
    page.get_by_role("button", name="Continue").click()
    says(page, "after 2 moves")
    button(page, "e2: #").tap()
    says(page, "This level is won")
    button(page, "Next level").click()
    button(page, "e1: #").click()
    says(page, "the game is over")
    expect(button(page, "Download")).to_be_enabled()


def test_words_by_its_form(campaign):
    page = campaign("Words")
    page.get_by_role("textbox", name="Word").fill("plant")
    page.keyboard.press("Enter")
    expect(page.get_by_role("dialog")).to_contain_text("The score is 6.")


def test_2048_by_keys(campaign):
    page = campaign("2048")
    for way in "Left", "Right", "Up":
        page.keyboard.press(f"Arrow{way}")
    expect(page.locator(".moves")).not_to_have_text("0")
    expect(page.locator(".score")).to_be_visible()
