import json
from base64 import urlsafe_b64decode

import pytest
from playwright.sync_api import expect

from tests.support.samples import FIXTURES, MIRROR, ROOT, P, save_of
from tests.web.pages import (
    boxes,
    button,
    fill_storage,
    go_home,
    heading,
    in_firefox_too,
    open_file,
    press,
    says,
    warns,
)

NAME = "<img src=x onerror='throw 1'> 迷路"


def new_room(page, api):
    page.goto(f"{api.base_url}/play/")
    button(page, "Make a room").click()
    page.get_by_role("gridcell").first.focus()


def centre(page, x, y):
    box = boxes(page.get_by_role("gridcell"))[6 * y + x]
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def cells(page, name):
    return page.get_by_role("gridcell", name=name)


@in_firefox_too
def test_by_keyboard_a_room_is_judged_as_it_is_drawn_and_its_goal_is_mended(page, api):
    new_room(page, api)
    press(page, "a")
    says(page, "Token A is missing from the goal.")
    press(page, "ArrowRight Shift+A")
    says(page, "It cannot be solved. A can never reach its goal.")
    button(page, "Nearest goal").click()
    says(page, "It can be solved. Par is 1, with 1 shortest solution.")
    button(page, "Hardest goal").click()
    says(page, "Par is 2, with 2 shortest solutions.")
    expect(cells(page, "goal of A at column 6, row 6")).to_be_visible()
    expect(button(page, "Hardest goal")).to_be_disabled()
    says(page, "No goal is harder.")
    button(page, "Play").click()
    expect(page.locator(".par")).to_have_text("2")
    button(page, "Back to the editor").click()
    says(page, "Par is 2")


def test_one_undo_takes_back_a_stroke_of_the_mouse(page, api):
    new_room(page, api)
    page.mouse.click(*centre(page, 5, 5))
    page.mouse.move(*centre(page, 0, 1))
    page.mouse.down()
    page.mouse.move(*centre(page, 3, 1), steps=9)
    page.mouse.up()
    expect(cells(page, "wall")).to_have_count(5)
    button(page, "Undo").click()
    expect(cells(page, "wall")).to_have_count(1)


def drag(page, *places):
    page.mouse.move(*centre(page, *places[0]))
    page.mouse.down()
    for place in places[1:]:
        page.mouse.move(*centre(page, *place))
    page.mouse.up()


def rooms(page):
    return page.get_by_role("option")


def test_a_fast_stroke_has_no_holes_and_a_dragged_token_erases_nothing(page, api):
    new_room(page, api)
    press(page, "a ArrowRight ArrowRight ArrowRight b")
    drag(page, (1, 0), (1, 5))
    expect(cells(page, "wall")).to_have_count(6)
    page.get_by_role("radio", name="H", exact=True).click()
    drag(page, (0, 0), (1, 0), (3, 0), (5, 0))
    expect(cells(page, "wall")).to_have_count(6)
    expect(cells(page, "token")).to_have_text(["B", "A"])
    button(page, "Undo").click()
    expect(cells(page, "token")).to_have_text(["A", "B"])


@pytest.mark.parametrize("hears", [True, False])
def test_two_tabs_on_one_draft_destroy_nothing(page, api, hears):
    new_room(page, api)
    press(page, "w")
    other = page.context.new_page()
    if not hears:
        other.add_init_script(
            "addEventListener('storage', (one) => one.stopImmediatePropagation())"
        )
    other.goto(page.url)
    expect(cells(other, "wall")).to_have_count(1)
    for _ in range(2):
        button(page, "Add").click()
    other.wait_for_function(
        "() => Object.values(localStorage).some((one) => JSON.parse(one).file?.levels[2])"
    )
    expect(rooms(other)).to_have_count(3 if hears else 1)
    other.mouse.click(*centre(other, 3, 3))
    if hears:
        page.get_by_label("Room to edit").select_option(index=0)
        expect(cells(page, "wall")).to_have_count(2)
    else:
        warns(other, "Its version is kept")
    go_home(other)
    expect(other.locator(".drafts")).to_contain_text("3 rooms")
    expect(other.locator(".drafts li")).to_have_count(1 if hears else 2)


def test_undo_outlasts_play_and_a_reload_and_the_end_leads_back(page, api):
    new_room(page, api)
    press(page, "ArrowRight a ArrowRight ArrowRight ArrowRight Shift+A")
    button(page, "Add").click()
    page.mouse.click(*centre(page, 2, 2))
    button(page, "Remove").click()
    button(page, "Play").click()
    for way_on in "Play again", "Back to the editor":
        says(page, "after 0 flips")
        press(page, "h Enter n")
        button(page.get_by_role("dialog"), way_on).click()
    says(page, "Par is 1")
    page.reload()
    button(page, "Undo").click()
    expect(rooms(page)).to_have_count(2)
    expect(cells(page, "wall at column 3, row 3")).to_be_visible()


def test_what_is_typed_is_kept_at_once_and_the_next_click_counts(page, api):
    new_room(page, api)
    page.mouse.click(*centre(page, 5, 0))
    page.get_by_label("Name").press_sequentially("Two words")
    page.reload()
    expect(page.get_by_label("Name")).to_have_value("Two words")
    page.get_by_label("Name").press_sequentially("!")
    page.mouse.click(*centre(page, 0, 0))
    page.get_by_label("Width").fill("")
    page.get_by_label("Width").press_sequentially("12")
    page.mouse.click(*centre(page, 2, 0))
    expect(cells(page, "wall")).to_have_count(3)
    for _ in range(2):
        button(page, "Undo").click()
    expect(page.get_by_label("Width")).to_have_value("6")


def test_an_unfinished_draft_is_downloaded_and_linked_and_opens_again(page, api):
    new_room(page, api)
    press(page, "w")
    button(page, "Add").click()
    with page.expect_download() as download:
        button(page, "Download").click()
    warns(page, "This draft, room 1: A room needs a token")
    button(page, "Copy link").click()
    link = page.get_by_role("textbox", name="Link to these rooms").input_value()
    page.goto(link)
    says(page, "Paint some walls")
    page.get_by_role("gridcell").last.focus()
    press(page, "a ArrowLeft Shift+A")
    says(page, "It can be solved")
    warns(page, "That link, room 1")
    button(page, "Undo").click(click_count=2)
    expect(rooms(page)).to_have_count(2)
    new_room(page, api)
    open_file(page, "Open file", download.value.path())
    expect(rooms(page)).to_have_count(2)
    expect(cells(page, "wall")).to_have_count(1)


def test_another_browsers_address_says_why_it_is_blank(page, api):
    new_room(page, api)
    page.reload()
    says(page, "Paint some walls")
    expect(page.get_by_role("alert")).to_be_empty()
    page.goto(f"{api.base_url}/play/#gap-flip/edit/elsewhere")
    warns(page, "This browser has no draft at that address")


def test_by_touch(browser, api):
    with browser.new_context(has_touch=True, viewport={"width": 390, "height": 844}) as context:
        new_room(page := context.new_page(), api)
        page.get_by_role("radio", name="C", exact=True).tap()
        page.touchscreen.tap(*centre(page, 1, 1))
        page.get_by_role("radio", name="Goal").tap()
        page.touchscreen.tap(*centre(page, 4, 1))
        says(page, "Par is 1")
        expect(cells(page, "token C at column 2, row 2")).to_be_visible()


def test_a_draft_is_kept_and_its_link_opens_on_any_server(page, api, serve):
    new_room(page, api)
    press(page, "ArrowRight a ArrowRight ArrowRight ArrowRight Shift+A")
    page.get_by_label("Name").press_sequentially(NAME)
    press(page, "Tab")
    says(page, "Par is 1")
    go_home(page)
    page.reload()
    button(page, f"Edit {NAME}").click()
    button(page, "Copy link").click()
    link = page.get_by_role("textbox", name="Link to these rooms").input_value()
    page.goto(link.replace(str(api.base_url), serve().url))
    expect(heading(page)).to_have_text(NAME)
    press(page, "h Enter")
    says(page, "solved in 1 flip")
    page.goto(link[:-9])
    warns(page, "may be cut short")


def test_a_level_file_is_opened_changed_and_downloaded(page, api, tmp_path):
    original = json.loads((ROOT / "levels/gap-flip.json").read_text())
    (path := tmp_path / "mine.json").write_bytes(json.dumps(original).encode("utf-16"))
    new_room(page, api)
    open_file(page, "Open file", path)
    says(page, "Par is 1")
    button(page, "Add").click()
    button(page, "Undo").click()
    with page.expect_download() as download:
        button(page, "Download").click()
    made = json.loads(download.value.path().read_text())
    assert made["levels"] == original["levels"]
    assert api.post(f"{P}/sessions", json=made).status_code == 201


def test_a_link_holds_no_solution(page, api, tmp_path):
    (path := tmp_path / "mine.json").write_text(
        json.dumps({"levels": [MIRROR | {"solution": ["A h"]}]})
    )
    new_room(page, api)
    open_file(page, "Open file", path)
    says(page, "Par is 1")
    button(page, "Copy link").click()
    link = page.get_by_role("textbox", name="Link to these rooms").input_value()
    shared = json.loads(urlsafe_b64decode(link.rpartition("/")[2] + "=="))
    assert shared["levels"] == [MIRROR | {"par": 1}]


def test_a_file_that_is_not_of_rooms_says_why(page, api, tmp_path):
    new_room(page, api)
    for content, said in [
        ([], "is JSON, but not a level file"),
        ({"levels": [MIRROR, {**MIRROR, "goal": ["#....Z."]}]}, "mine.json, room 2: Cell 6 is"),
        ({"levels": [{"obstacles": ["floor"]}]}, "mine.json is for Gravity Flip."),
        (save_of("gravity-flip", [], []), "This editor draws only Gap Flip's rooms."),
        ({"format_version": 2, "levels": [MIRROR]}, "newer flipgames"),
    ]:
        (path := tmp_path / "mine.json").write_text(json.dumps(content))
        open_file(page, "Open file", path)
        warns(page, said)


def test_the_third_forms_games_drafts_and_links_open(page, api):
    kept = json.loads((FIXTURES / "browser-v3.json").read_text())
    fill_storage(page, api, kept["storage"])
    page.goto(f"{api.base_url}/play/")
    button(page, "Edit Corner").click()
    says(page, "Par is 2")
    go_home(page)
    button(page, "Continue Two Axes").click()
    says(page, "Room 2 of 10: 0 of 1 matched after 1 flip")
    press(page, "l")
    says(page, "Room 2 of 10: 0 of 1 matched after 0 flips")
    page.goto(f"{api.base_url}/play/{kept['link']}")
    expect(heading(page)).to_have_text("Corner")


def test_copy_link_warns_of_a_room_that_cannot_be_solved(page, api):
    new_room(page, api)
    press(page, "a ArrowRight Shift+A")
    button(page, "Copy link").click()
    expect(page.get_by_role("dialog")).to_contain_text("Room 1 cannot be solved")


@pytest.mark.parametrize("slides", [False, True], ids=["at once", "after a slide"])
def test_a_pinch_paints_nothing_and_one_finger_does(browser, api, slides):
    with browser.new_context(has_touch=True, viewport={"width": 390, "height": 844}) as context:
        new_room(page := context.new_page(), api)
        devtools = context.new_cdp_session(page)
        points = [dict(zip("xy", centre(page, x, 2), strict=True)) for x in range(6)]

        def touch(kind, *columns):
            fingers = [points[x] | {"id": finger} for finger, x in enumerate(columns)]
            devtools.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})

        touch("touchStart", 0)
        touch("touchMove", 2)
        touch("touchEnd")
        expect(cells(page, "wall")).to_have_count(3)
        touch("touchStart", 3)
        if slides:
            touch("touchMove", 4)
        touch("touchStart", 3 + slides, 5)
        touch("touchMove", 1, 5)
        touch("touchEnd")
        expect(cells(page, "wall")).to_have_count(3)
