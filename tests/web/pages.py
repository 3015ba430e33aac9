"""Using the front end as a person would: by roles, names and keys."""

import pytest
from playwright.sync_api import expect

only_chromium = pytest.mark.parametrize("browser", ["chromium"], indirect=True)
"""For a test that needs what Playwright cannot do in an ordinary Firefox, such as a download."""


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
