"""What a player has done is hard to lose, and can be shown to others."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.support.samples import ENDLESS, MIRROR, G, P, campaign, save_of
from tests.web.pages import (
    actions_in,
    button,
    heading,
    open_file,
    press,
    says,
    visit,
)


def test_a_restart_and_a_load_can_be_taken_back_even_when_pressed_twice(page, api):
    session = api.new(G)
    visit(page, api, session)
    expect(button(page, "Take back")).to_be_disabled()
    press(page, "k a f r r")
    says(page, "Restarted.")
    button(page, "Take back").click()
    says(page, "column 3")
    press(page, "a l l t")
    says(page, "Taken back")
    says(page, "column 4")
    assert actions_in(api, session) == ["advance", "flip-advance", "advance"]


def test_a_take_back_ends_with_its_room_and_letters_choose_tokens(page, api):
    visit(page, api, api.new(P, levels=[MIRROR, campaign("gap-flip")[9]]))
    press(page, "h Enter r")
    expect(button(page, "Take back")).to_be_enabled()
    press(page, "h Enter n b")
    says(page, "B is chosen")
    expect(button(page, "Take back")).to_be_disabled()
    press(page, "t")
    says(page, "no restart or load")
    says(page, "Room 2 of 2")


def test_only_the_campaign_counts_for_the_best_score(page, api):
    visit(page, api, api.new(G, levels=[{"obstacles": ["ceiling"]}] * 4))
    press(page, "a a a k")
    says(page, "Saved")
    visit(page, api, api.new(G))
    press(page, "a f a f")
    expect(page.locator(".best")).to_have_text("200")


def test_the_end_has_a_summary_and_ways_to_play_again_and_to_practise(page, api):
    rooms = campaign("gap-flip")[:2]
    save = save_of("gap-flip", rooms, ["A h"] * 3 + ["next-room", "A h", "A v"])
    session = api.new(P, save=save)
    visit(page, api, session)
    press(page, "n")
    summary = page.get_by_role("dialog", name="Completed!")
    expect(summary).to_contain_text("2 of 2 cleared in 5 moves, against a par of 3.")
    expect(summary.locator("tbody td:not(.course)")).to_have_text(
        ["3", "1", "Practise", "2", "2", "Practise"]
    )
    button(page, "Practise Two Axes").click()
    says(page, "Room 1 of 1: 0 of 1")
    expect(heading(page)).to_have_text("Two Axes")
    expect(page.locator(".eyebrow")).to_contain_text("Practice")
    button(page, "Back to your game").click()
    button(page, "Play again").click()
    says(page, "Room 1 of 2: 0 of 1")
    press(page, "h Enter n")
    button(page, "Levels").click()
    expect(button(page, re.compile("^Practise"))).to_have_count(1)


def test_a_friend_watches_live_until_the_link_is_ended(page, api):
    session = api.new(P, levels=[ENDLESS])
    visit(page, api, session)
    button(page, "Share").click()
    link = page.get_by_role("textbox", name="Watch-only link").input_value()
    assert session.rpartition("/")[2] not in link
    friend = page.context.new_page()
    friend.goto(link)
    says(friend, "You are watching")
    press(friend, "1 h Enter")
    api.act(session, "A v")
    says(friend, "solved in 1 flip")
    page.bring_to_front()
    button(page, "Stop sharing").click()
    says(friend, "This link has ended")
    assert actions_in(api, session) == ["A v"]


@pytest.mark.own_window
def test_share_copies_the_link(page, api):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    visit(page, api, api.new(G))
    button(page, "Share").click()
    expect(page.get_by_role("dialog")).to_contain_text("is copied")
    assert (
        page.evaluate("navigator.clipboard.readText()")
        == page.get_by_role("textbox", name="Watch-only link").input_value()
    )


def test_a_save_is_replayed_by_steps_by_itself_and_across_pages(page, api, tmp_path):
    path = tmp_path / "long.json"
    path.write_text(json.dumps(save_of("gap-flip", [MIRROR], ["A h"] * 1501 + ["finish"])))
    page.goto(f"{api.base_url}/play/")
    open_file(page, "Replay a save file", path)
    button(page, "Step").click()
    says(page, "Step 1 of 1502: A horizontal.")
    expect(button(page, "Token A at column 6, row 1; on its goal")).to_be_visible()
    press(page, "ArrowLeft")
    expect(button(page, "Back")).to_be_disabled()
    page.get_by_role("slider").fill("1499")
    expect(page.locator(".moves")).to_have_text("1499")
    button(page, "Play").click()
    says(page, "Step 1502 of 1502: finish.")
    expect(button(page, "Play")).to_be_visible()
    page.reload()
    says(page, "The start")
