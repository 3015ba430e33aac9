"""What holds for the whole front end."""

import json
import re
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
from playwright.sync_api import expect

from tests.support.processes import node_modules
from tests.support.samples import MIRROR, ROOT, WORST, G, P, campaign
from tests.support.streams import events
from tests.web.pages import (
    boxes,
    button,
    go_home,
    press,
    says,
    session_of,
    visit,
    warns,
)

NAME = '<img src=x onerror="throw 1">' + "W" * 51


COMPLETED = json.loads((ROOT / "schemas" / "saves" / "gap-flip" / "completed.json").read_text())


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
    button(page, "Share").click()
    link = page.get_by_role("textbox", name="Watch-only link").input_value()
    yield
    page.goto(link)
    says(page, "You are watching")
    yield
    visit(page, api, api.new(P, save=COMPLETED))
    expect(page.get_by_role("dialog")).to_contain_text("Completed!")
    yield
    button(page, "Replay").click()
    says(page, "The start")
    yield
    visit(page, api, session)
    press(page, "Escape")
    yield
    page.goto(f"{api.base_url}/play/#gap-flip/gone")
    says(page, "no longer on the server")
    yield
    go_home(page)
    button(page, "Make a room").click()
    page.get_by_role("gridcell").first.focus()
    press(page, "a ArrowRight b Shift+A ArrowDown Shift+B ArrowDown w")
    says(page, "solved")
    yield
    go_home(page)
    yield


def test_at_390_px_nothing_overflows_and_every_button_is_44_px_high_and_says_why_it_is_off(
    page, api
):
    page.set_viewport_size({"width": 390, "height": 844})
    for _ in screens(page, api):
        assert page.evaluate("document.documentElement.scrollWidth") <= 390
        heights = [box["height"] for box in boxes(page.locator("button:visible"))]
        assert min(heights) >= 44
        assert page.locator("main img").count() == 0
        expect(page.locator("button:disabled:visible:not([title$='.'])")).to_have_count(0)


@pytest.mark.parametrize(("width", "height"), [(320, 568), (568, 320), (844, 390), (1280, 720)])
def test_the_board_and_its_controls_are_in_view_together_and_never_move(page, api, width, height):
    page.set_viewport_size({"width": width, "height": height})
    rooms = [MIRROR, {**campaign("gap-flip")[6], "name": NAME}, campaign("gap-flip")[9]]
    for session, board, keys in [
        (api.new(P, levels=rooms), ".room", ["1 h", "Enter", "n", "i", "k", "Enter r", "8"]),
        (api.new(G), ".corridor", ["f", "f", "a", "a", "r"]),
    ]:
        visit(page, api, session)
        controls = page.locator(".controls button, .tools button")
        places = boxes(controls)
        for some in keys:
            said = page.get_by_role("status").text_content()
            press(page, some)
            expect(page.get_by_role("status")).not_to_have_text(said)
            assert boxes(controls) == places
        for part in page.locator(f"{board}, .message, .controls button").all():
            expect(part).to_be_in_viewport(ratio=0.99)
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        table, tools = boxes(page.locator(".table, .tools"))
        assert tools["bottom"] <= table["bottom"] + 1


def test_on_a_phone_notices_are_in_view_and_a_new_screen_starts_at_its_top(page, serve):
    page.set_viewport_size({"width": 320, "height": 568})
    page.goto(f"{serve('--api-key', 'key').url}/play/")
    button(page, "Generate").last.click()
    assert page.evaluate("scrollY") > 300
    expect(page.get_by_role("alert")).to_be_in_viewport(ratio=1)
    page.get_by_label("API key").fill("key")
    press(page, "Enter")
    says(page, "Room 1 of 1")
    assert page.evaluate("scrollY") == 0


@pytest.mark.parametrize("scheme", ["light", "dark"])
@pytest.mark.own_window
def test_axe_finds_nothing(page, api, scheme):
    axe = node_modules(ROOT / "tests" / "web") / "axe-core" / "axe.min.js"
    page.add_init_script(path=axe)
    page.emulate_media(color_scheme=scheme)
    for _ in screens(page, api):
        violations = page.evaluate(
            "async () => (await axe.run({resultTypes: ['violations']})).violations"
        )
        assert [(one["id"], one["nodes"][0]["html"]) for one in violations] == []
    is_dark = page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(17, 19, 29)"
    assert is_dark == (scheme == "dark")


@pytest.mark.parametrize(("motion", "moving"), [("no-preference", True), ("reduce", False)])
@pytest.mark.own_window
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
    for key in "ControlOrMeta+a", "0":  # In Firefox, `fill` may leave a number's old digits.
        page.get_by_label("Seed").last.press(key)
    page.get_by_label("Difficulty").last.select_option("easy")
    button(page, "Generate").last.click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Easy puzzle no. 0")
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
    for key, warning in ("wrong", "needs its API key"), ("key ", "not this server's key"):
        warns(page, warning)
        page.get_by_label("API key").fill(key)
        press(page, "Enter")
    says(page, "Room 1 of 10")
    expect(button(page, "Hint")).to_be_disabled()


def test_the_api_docs_lead_a_newcomer_without_the_internet(page, api):
    page.goto(f"{api.base_url}/docs")
    operations = page.locator(".opblock-summary-description")
    expect(operations.nth(1)).to_have_text("Play an action")
    operations.first.click()
    button(page, "Try it out").click()
    button(page, "Execute").click()
    expect(page.locator(".live-responses-table")).to_contain_text("Easy 170.1")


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
        r'"follow.js"\n(.*?)```', (ROOT / "docs/api/streams.md").read_text(), re.DOTALL
    )[1]
    page.goto(f"{api.url}/healthz")
    with events(api, session) as only_slot:
        next(only_slot)
        with page.expect_response(lambda response: response.status == 503):
            page.evaluate(
                f"url => ({code})(url, (session) => document.title = session.id)", session
            )
    expect(page).to_have_title(session.rpartition("/")[2])


def open_the_manuals_page(page, api, folder, name):
    html = re.search(r'"index.html"\n(.*?)```', (ROOT / "docs" / name).read_text(), re.S)[1]
    assert html.count("\n") < 40
    (folder / "index.html").write_text(html.replace("http://127.0.0.1:8000", str(api.base_url)))
    files = partial(SimpleHTTPRequestHandler, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), files) as site:
        Thread(target=site.serve_forever, daemon=True).start()
        page.goto(f"http://127.0.0.1:{site.server_port}/")
        site.shutdown()


def test_the_manuals_page_plays_from_another_origin(page, api, tmp_path):
    open_the_manuals_page(page, api, tmp_path, "front-ends/javascript.md")
    button(page, "A horizontal").click()
    button(page, "next-room").click()
    says(page, "Room 2 of 10")


def test_the_tutorials_page_plays(page, api, tmp_path):
    open_the_manuals_page(page, api, tmp_path, "tutorial.md")
    button(page, "advance").click()
    expect(page.locator("#board")).to_contain_text("column 2 of 5")
