import json
import re

import pytest
from playwright.sync_api import expect

from tests.support.samples import ENDLESS, P, campaign, save_of
from tests.web.pages import (
    button,
    click,
    in_firefox_too,
    open_file,
    press,
    says,
    session_of,
    visit,
    warns,
)

GHOST = re.compile("^Flip . to")


@pytest.mark.own_window
@in_firefox_too
def test_the_campaign_by_clicking(page, api):
    page.emulate_media(reduced_motion="reduce")
    page.goto(f"{api.base_url}/play/")
    button(page, "Play the campaign").last.click()
    for number, room in enumerate(campaign("gap-flip"), start=1):
        expect(page.get_by_role("heading", level=1)).to_have_text(room["name"])
        expect(button(page, "Finish" if number == 10 else "Next room")).to_be_disabled()
        for moves, flip in enumerate(
            api.get(f"{session_of(page)}/hint").json()["actions"], start=1
        ):
            click(page, f"Token {flip['token']}")
            click(page, f"{flip['axis'].title()} Flip")
            click(page, f"Flip {flip['token']} to")
            expect(page.locator(".moves")).to_have_text(str(moves))
        expect(page.locator(".par")).to_have_text(str(moves))
        button(page, "Finish" if number == 10 else "Next room").click()
    says(page, "the run is completed")


def test_the_campaign_typed_without_waiting(page, api):
    plan, session = api.new(P), api.new(P)
    keys = []
    for number in range(1, 11):
        flips = api.get(f"{plan}/hint").json()["actions"]
        api.post(
            f"{plan}/batch", json={"actions": [*flips, "finish" if number == 10 else "next-room"]}
        )
        keys += [f"{'ABCD'.index(flip['token']) + 1} {flip['axis'][0]} Enter" for flip in flips] + [
            "n"
        ]
    held = []
    page.route("**/actions", lambda route: held.append(route), times=1)
    visit(page, api, session)
    press(page, " ".join(keys))
    assert api.get(session).json()["version"] == 0
    held[0].continue_()
    says(page, "the run is completed")
    assert api.get(f"{session}/save").json() == api.get(f"{plan}/save").json()


def test_a_flip_by_tab_and_enter_and_equal_gaps_disable_one(page, api):
    visit(page, api, api.new(P))
    says(page, "Press Horizontal Flip to see where it would land.")
    press(page, "Tab Enter")
    expect(button(page, "Vertical Flip")).to_be_disabled()
    press(page, "Tab Enter")
    expect(button(page, "Flip A to column 6, row 1")).to_be_focused()
    press(page, "Enter")
    expect(button(page, "Token A at column 6, row 1; on its goal")).to_be_visible()
    press(page, "u")
    expect(button(page, "Undo")).to_be_disabled()


def test_after_the_first_move_each_flip_is_explained(page, api):
    session = api.new(P, levels=[{"start": [".A....."], "goal": ["A......"]}])
    api.act(session, "A h")
    visit(page, api, session)
    says(page, "The horizontal flip swaps gaps of 5 and 1. No vertical flip: those gaps are equal.")


@pytest.mark.own_window
def test_every_other_key(page, api):
    page.add_init_script(
        "window.tones = 0;"
        "Object.assign(OscillatorNode.prototype, { start: () => window.tones++, stop() {} })"
    )
    session = api.new(P, levels=[ENDLESS])
    visit(page, api, session)
    for keys, said in [
        ("l", "no save of yours"),
        ("8", "no token 8"),
        ("h", "Choose a token first"),
        ("1 h Enter", "A moved to column 4, row 1."),
        ("k", "Saved in this browser"),
        ("r", "after 0 flips"),
        ("l", "after 1 flip"),
        ("n", "not solved"),
        ("i", "2 to go"),
    ]:
        press(page, keys)
        says(page, said)
    expect(button(page, GHOST)).to_be_visible()

    assert page.evaluate("window.tones") == 2
    press(page, "m u")
    says(page, "after 0 flips")
    expect(button(page, "Sound off")).to_be_visible()
    assert page.evaluate("window.tones") == 2

    version = api.get(session).json()["version"]
    press(page, "Escape")
    expect(page.get_by_role("dialog", name="Paused")).to_be_visible()
    press(page, "r l Escape")
    expect(page.get_by_role("dialog")).to_be_hidden()
    press(page, "Escape")
    button(page, "Resume").click()
    press(page, "k")
    says(page, "Saved")
    assert api.get(session).json()["version"] == version


def test_the_pause_dialog_stays_on_top_in_full_screen(page, api):
    visit(page, api, api.new(P))
    press(page, "Escape")
    for count in 1, 0:
        press(page, "f")
        expect(page.locator(":fullscreen")).to_have_count(count)
        button(page, "Resume").click(trial=True)


def test_the_corridor_and_its_gaps_are_drawn(page, api):
    room = {
        "start": ["#.B..", "..A..", ".....", "....."],
        "goal": ["#.B..", ".....", ".....", "..A.."],
    }
    visit(page, api, api.new(P, levels=[room]))
    says(page, "Get each token onto its own square")
    press(page, "1")
    expect(page.locator(".band")).to_have_count(1)
    expect(page.locator(".ruler")).to_have_count(0)
    press(page, "v")
    expect(page.locator(".ruler")).to_have_text(["2"])
    cell = page.locator(".cell").nth(7).bounding_box()
    for part, first, length in (".band", 0, 3), (".ruler", 1, 2):
        box = {**cell, "y": cell["y"] + first * cell["height"], "height": length * cell["height"]}
        assert page.locator(part).bounding_box() == pytest.approx(box, abs=1)


def test_a_save_is_downloaded(page, api):
    session = api.new(P)
    visit(page, api, session)
    press(page, "1 h Enter")
    with page.expect_download() as download:
        button(page, "Download").click()
    assert json.loads(download.value.path().read_text()) == api.get(f"{session}/save").json()


def test_saves_as_files(page, api, tmp_path):
    path, text = (
        tmp_path / "save.json",
        json.dumps(save_of("gap-flip", campaign("gap-flip"), ["A h"])),
    )
    visit(page, api, api.new(P))
    other = {**json.loads(text), "format_version": 9}
    for content, said in [
        (b"", "save.json is empty. Choose a save"),
        (b"{", "save.json is not JSON"),
        (b"[]", "save.json is JSON, but not a save"),
        (json.dumps({"levels": [ENDLESS]}).encode(), "is a level file"),
        (json.dumps(other).encode(), "is a save from a newer flipgames"),
        (json.dumps(save_of("gap-flip", [ENDLESS], ["B h"])).encode(), "its action 1 cannot"),
    ]:
        path.write_bytes(content)
        open_file(page, "Open file", path)
        warns(page, said)
        expect(page.get_by_role("alert").locator("p")).to_have_css("color", "rgb(179, 38, 30)")
    path.write_bytes(text.upper().encode("utf-16"))
    open_file(page, "Open file", path)
    says(page, "Room 1 of 10 solved in 1 flip.")
    page.get_by_role("link", name="flipgames").click()
    open_file(page, "Open a save file", path)
    says(page, "Room 1 of 10 solved in 1 flip.")
