"""Using the front end as a person would: by roles, names and keys."""

import pytest
from playwright.sync_api import expect

in_firefox_too = pytest.mark.parametrize("browser", ["chromium", "firefox"], indirect=True)
"""For a smoke test of each screen. All others run in Chromium alone."""


def visit(page, api, session):
    _, _, _, game, _, session_id = session.split("/")
    page.goto(f"{api.base_url}/play/#{game}/{session_id}")
    says(page, api.get(session).json()["status_text"])


def session_of(page):
    game, session_id = page.url.partition("#")[2].split("/")
    return f"/v1/games/{game}/sessions/{session_id}"


def button(page, name):
    return page.get_by_role("button", name=name, exact=isinstance(name, str))


def says(page, text):
    expect(page.get_by_role("status")).to_contain_text(text)


def warns(page, text):
    expect(page.get_by_role("alert")).to_contain_text(text)


def fault(api, name, operation, **fields):
    api.post(
        "/test/faults", json={"fault": name, "operation": operation, **fields}
    ).raise_for_status()


def actions_in(api, session):
    return api.get(f"{session}/save").json()["actions"]


def kept(page, name):
    return page.evaluate("name => JSON.parse(localStorage.getItem(`flipgames.${name}`))", name)


def fill_storage(page, api, values):
    page.goto(f"{api.base_url}/play/icon.svg")
    page.evaluate("values => Object.assign(localStorage, values) && 0", values)


def games_kept(page):
    return page.evaluate(
        """() => Object.keys(localStorage).filter((name) => name.startsWith("flipgames.game."))
            .map((name) => JSON.parse(localStorage[name]))"""
    )


def heading(page):
    return page.get_by_role("heading", level=1)


def go_home(page):
    page.get_by_role("link", name="flipgames").click()
    expect(button(page, "Open a save file")).to_be_visible()


def press(page, keys):
    for key in keys.split():
        page.keyboard.press(key)


def open_file(page, label, path):
    with page.expect_file_chooser() as chooser:
        button(page, label).click()
    chooser.value.set_files(path)


def back_up(page, path):
    with page.expect_download() as download:
        button(page, "Download everything").click()
    download.value.save_as(path)


def boxes(locator):
    """Where each match is. Asking for one at a time takes a hundred times as long."""
    return locator.evaluate_all("all => all.map((one) => one.getBoundingClientRect().toJSON())")


_CENTRE = """(name) => {
  const found = [...document.querySelectorAll("button:enabled")].find(
    (one) => one.checkVisibility() && (one.ariaLabel ?? one.textContent).startsWith(name));
  const box = found?.getBoundingClientRect();
  const centre = box && [box.x + box.width / 2, box.y + box.height / 2];
  return centre && found.contains(document.elementFromPoint(...centre)) && centre;
}"""


def click(page, name):
    """A real click, in a third of the time of Playwright's own, on a button that stands still."""
    page.mouse.click(
        *page.evaluate(_CENTRE, name) or page.wait_for_function(_CENTRE, arg=name).json_value()
    )
