"""Slips of the finger, slow answers, odd addresses and small screens."""

import json

import pytest
from playwright.sync_api import expect

from tests.support.samples import ENDLESS, MIRROR, G, P, save_of
from tests.web.pages import boxes, button, fault, heading, open_file, press, says, visit, warns


def test_a_warning_goes_when_the_next_move_works(page, api):
    visit(page, api, api.new(G))
    fault(api, "malformed_request", "gravity_flip_share")
    button(page, "Share").click()
    warns(page, "malformed_request")
    press(page, "a")
    says(page, "column 2")
    expect(page.get_by_role("alert")).to_be_empty()


@pytest.mark.parametrize(("width", "height"), [(320, 568), (390, 844), (568, 320)])
def test_on_a_phone_a_warning_covers_neither_the_board_nor_its_controls(page, api, width, height):
    page.set_viewport_size({"width": width, "height": height})
    visit(page, api, api.new(P))
    fault(api, "store_unavailable", "gap_flip_act", times=1000)
    press(page, "h Enter")
    warns(page, "Still trying")
    [notice] = boxes(page.get_by_role("alert"))
    for box in boxes(page.locator(".stage, .controls")):
        assert notice["bottom"] <= box["top"] or notice["left"] >= box["right"]


def test_in_landscape_a_confirmation_is_in_view(page, api):
    page.set_viewport_size({"width": 568, "height": 320})
    visit(page, api, api.new(P))
    page.evaluate("scrollTo(0, 1000)")
    button(page, "Save").click()
    expect(page.locator(".echo")).to_have_text("Saved in this browser.")
    expect(page.locator(".echo")).to_be_in_viewport(ratio=1)


def test_a_second_tap_does_not_press_what_has_come_under_the_finger(page, api):
    visit(page, api, api.new(P, save=save_of("gap-flip", [MIRROR], ["A h"])))
    page.evaluate(
        """async () => {
          const tap = (one) => one.dispatchEvent(
            new MouseEvent("click", { bubbles: true, detail: 1, clientX: 99, clientY: 99 }));
          // The clock stands still, so that a slow machine cannot stretch the time between taps.
          Object.defineProperty(Event.prototype, "timeStamp", { value: 1 });
          tap(document.querySelector("[data-do=leave]"));
          while (!document.querySelector(".summary")) await new Promise(requestAnimationFrame);
          tap(document.querySelector(".summary [data-do=close]"));
        }"""
    )
    expect(page.get_by_role("dialog", name="Completed!")).to_be_visible()


def test_the_summary_has_the_score_and_goes_when_another_tab_restarts(page, api):
    session = api.new(G, levels=[{"obstacles": ["ceiling"]}])
    visit(page, api, session)
    press(page, "a")
    expect(page.get_by_role("dialog")).to_contain_text("The score is 200.")
    api.post(f"{session}/restart")
    expect(page.get_by_role("dialog")).to_be_hidden()


def test_a_deadlock_is_explained_to_the_player_and_to_a_spectator(page, api):
    session = api.new(G, levels=[{"obstacles": ["ceiling"]}, {"obstacles": ["floor"] * 3}])
    actions = ["advance", "advance", "flip-advance", "flip-advance"]
    api.post(f"{session}/batch", json={"actions": actions})
    visit(page, api, session)
    says(page, "Restart goes back to level 1")
    page.goto(
        f"{api.base_url}/play/#gravity-flip/watch/{api.post(f'{session}/share').json()['share_id']}"
    )
    expect(page.locator(".message")).to_contain_text("deadlocked")


def test_a_slow_start_does_not_pull_the_player_out_of_another_game(page, api):
    page.goto(f"{api.base_url}/play/")
    fault(api, "delay", "gap_flip_create_session", delay_ms=1500)
    button(page, "Generate").last.click()
    button(page, "Play the campaign").first.click()
    says(page, "Level 1 of 5")
    page.wait_for_timeout(2000)
    says(page, "Level 1 of 5")


def test_the_words_are_a_players(page, api):
    visit(page, api, api.new(P))
    says(page, "Press Horizontal Flip")
    page.get_by_text("How to play").click()
    expect(page.locator(".rules")).to_contain_text("Next room")
    visit(page, api, api.new(P, save=save_of("gap-flip", [ENDLESS], ["A h"])))
    press(page, "u")
    says(page, "Undone: A is back at")


def test_at_320_px_titles_are_whole_and_figures_stand_apart(page, api):
    page.set_viewport_size({"width": 320, "height": 568})
    for made in {}, {"generate": {"seed": 20261227}}, {"generate": {"seed": 1234567890}}:
        visit(page, api, api.new(P, **made))
        for part in heading(page), page.locator(".eyebrow"):
            is_whole = "e => e.scrollWidth <= e.clientWidth && e.scrollHeight <= e.clientHeight + 2"
            assert part.evaluate(is_whole)
    expect(page.locator(".figures > div").last).to_have_css("border-left-width", "1px")


@pytest.mark.parametrize(
    "address", ["gap-flip/..", "gap-flip/watch", "gap-flip/watch/%zz", "gap-flip/replay", "chess/x"]
)
def test_an_address_that_leads_nowhere_says_so(page, api, address):
    page.goto(f"{api.base_url}/play/#{address}")
    warns(page, "address")
    expect(button(page, "Open a save file")).to_be_visible()


def test_a_damaged_save_is_not_replayed(page, api, tmp_path):
    (path := tmp_path / "bad.json").write_text(json.dumps(save_of("gap-flip", [MIRROR], ["B h"])))
    page.goto(f"{api.base_url}/play/")
    open_file(page, "Replay a save file", path)
    warns(page, "bad.json is a damaged save")
    expect(button(page, "Open a save file")).to_be_visible()


def test_a_slow_hint_holds_up_no_move(page, api):
    visit(page, api, api.new(P, levels=[ENDLESS]))
    page.route("**/hint", lambda route: None)
    press(page, "i h Enter")
    says(page, "after 1 flip")


def test_a_tap_on_the_board_leaves_the_next_step_on_show(page, api):
    visit(page, api, api.new(P))
    for keys, said in (
        ("", "Press Horizontal Flip"),
        ("h", "Select the outline"),
        ("Enter", "Press Next room"),
    ):
        press(page, keys)
        says(page, said)
        page.locator(".tokens button").click()
        page.locator(".cell").first.click(force=True)
        expect(page.locator(".message")).to_contain_text(said)


@pytest.mark.parametrize("typed", ["gap-flip", "gap-flip/", "gap-flip/edit/key"])
def test_an_address_that_is_typed_without_its_hash_opens_the_page(page, api, typed):
    page.goto(f"{api.base_url}/play/{typed}")
    expect(heading(page)).to_have_text("Room editor" if "edit" in typed else "Pick a puzzle")


def test_a_click_after_one_that_just_missed_counts(page, api):
    visit(page, api, api.new(P))
    [box] = boxes(button(page, "Save"))
    page.mouse.click(box["x"] + 20, box["y"] - 2)
    page.mouse.move(box["x"] + 20, box["y"] + 2)
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    says(page, "Saved in this browser.")


def test_a_disabled_button_says_why(page, api):
    visit(page, api, api.new(P))
    button(page, "Next room").click(force=True)
    expect(page.locator(".echo")).to_have_text("Solve this room first.")
