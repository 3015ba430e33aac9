"""What holds for the whole front end."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.processes import node_modules
from tests.support.samples import MIRROR, ROOT, WORST, G, P, campaign
from tests.support.streams import events
from tests.web.pages import button, press, says, session_of, visit, warns

NAME = '<img src=x onerror="throw 1">' + "W" * 51


def screens(page, api):
    """Show each kind of screen in turn."""
    page.goto(f"{api.base_url}/play/")
    expect(button(page, "Open a save file")).to_be_visible()
    yield
    for levels in campaign("gravity-flip")[4:], [{"name": NAME, "obstacles": ["floor"] * 200}]:
        visit(page, api, api.new(G, levels=levels))
        page.reload()
        says(page, "column 1")
        press(page, "a f f a a")
        says(page, "Deadlocked")
        yield
    for level in campaign("gap-flip")[9], {**WORST, "name": NAME}:
        session = api.new(P, levels=[level])
        visit(page, api, session)
        press(page, "4 h")
        expect(button(page, re.compile("^Flip D to"))).to_be_attached()
        yield
    api.delete(session)
    warns(page, "no longer on the server")
    yield
    press(page, "Escape")
    yield


def test_at_390_px_nothing_overflows_and_every_button_is_44_px_high(page, api):
    page.set_viewport_size({"width": 390, "height": 844})
    for _ in screens(page, api):
        assert page.evaluate("document.documentElement.scrollWidth") <= 390
        heights = [one.bounding_box()["height"] for one in page.locator("button:visible").all()]
        assert min(heights) >= 44
        assert page.locator("main img").count() == 0


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_nothing(page, api, scheme):
    axe = node_modules(ROOT / "tests" / "web") / "axe-core" / "axe.min.js"
    page.add_init_script(path=axe)
    page.emulate_media(color_scheme=scheme)
    for _ in screens(page, api):
        violations = page.evaluate("axe.run()")["violations"]
        assert [(one["id"], one["nodes"][0]["html"]) for one in violations] == []
    is_dark = page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(17, 19, 29)"
    assert is_dark == (scheme == "dark")


@pytest.mark.parametrize(("motion", "moving"), [("no-preference", True), ("reduce", False)])
def test_a_flip_is_animated_unless_motion_is_reduced(page, api, motion, moving):
    page.emulate_media(reduced_motion=motion)
    page.add_init_script(
        "addEventListener('transitionrun', (e) => window.glided ||= e.propertyName == 'translate')"
    )
    visit(page, api, api.new(P))
    press(page, "1 h")
    button(page, re.compile("^Flip A")).click()
    says(page, "solved")
    page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
    assert bool(page.evaluate("window.glided")) == moving


def test_a_name_stays_text(page, api):
    visit(page, api, api.new(P, levels=[{**MIRROR, "name": NAME}]))
    expect(page.get_by_role("heading", level=1)).to_have_text(NAME)


def test_a_generated_puzzle_resumes_on_reload_and_a_second_tab_follows(page, api):
    page.goto(f"{api.base_url}/play/")
    page.get_by_label("Seed").last.fill("0")
    page.get_by_label("Difficulty").last.select_option("easy")
    button(page, "Generate").last.click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Easy 0.1")
    other = page.context.new_page()
    visit(other, api, session_of(page))
    press(page, "i Enter")
    says(other, "after 1 flip")
    page.reload()
    says(page, "after 1 flip")


def test_an_unknown_session_has_a_way_on(page, api):
    page.goto(f"{api.base_url}/play/#gravity-flip/gone")
    button(page, "Start a new game").click()
    says(page, "Level 1 of 5")


def test_a_server_with_a_key_and_no_hints(page, serve):
    page.goto(f"{serve('--api-key', 'key', '--no-hints').url}/play/")
    button(page, "Play the campaign").last.click()
    for key, warning in ("wrong", "needs its API key"), ("key", "not this server's key"):
        warns(page, warning)
        page.get_by_label("API key").fill(key)
        press(page, "Enter")
    says(page, "Room 1 of 10")
    expect(button(page, "Hint")).to_be_hidden()


def test_the_api_docs_work_without_the_internet(page, api):
    page.goto(f"{api.base_url}/docs")
    page.get_by_text("Start a session", exact=True).first.click()
    button(page, "Try it out").click()
    button(page, "Execute").click()
    expect(page.locator(".live-responses-table")).to_contain_text("Level 1 of 5")


def test_a_page_from_another_site_cannot_make_sessions(browser, serve, tmp_path):
    api, elsewhere = serve(), tmp_path / "elsewhere.html"
    elsewhere.write_text(f'<form method="post" action="{api.url}{P}/sessions"><button>Go</button>')
    with browser.new_page() as page:
        page.goto(elsewhere.as_uri())
        with page.expect_response(f"**{P}/sessions") as sent:
            button(page, "Go").click()
        assert (sent.value.status, api.metric("flipgames_sessions")) == (403, 0)


def test_the_manuals_event_source_outlasts_a_503(page, serve):
    api = serve("--max-streams", 1)
    session = api.new(P)
    code = re.search(
        r'"follow.js"\n(.*?)```', (ROOT / "docs" / "streams.md").read_text(), re.DOTALL
    )[1]
    page.goto(f"{api.url}/healthz")
    with events(api, session) as only_slot:
        next(only_slot)
        with page.expect_response(lambda response: response.status == 503):
            page.evaluate(
                f"url => ({code})(url, (session) => document.title = session.id)", session
            )
    expect(page).to_have_title(session.rpartition("/")[2])
