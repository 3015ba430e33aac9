"""Using the front end as a person would: by roles, names and keys."""

from playwright.sync_api import expect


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


def press(page, keys):
    for key in keys.split():
        page.keyboard.press(key)


def open_file(page, label, path):
    with page.expect_file_chooser() as chooser:
        button(page, label).click()
    chooser.value.set_files(path)
