import re

from playwright.sync_api import expect

from tests.support.samples import G, P, save_of
from tests.web.pages import button, go_home, press, says, visit

ROOM = {"name": "Corner", "start": ["A...", "....", "...."], "goal": ["....", "....", "...A"]}
DETOUR = save_of("gap-flip", [ROOM], ["A h", "A h", "A v", "A h", "finish"])
REVIEW = re.compile("^Review")


def test_the_summary_charts_a_run_and_leads_to_the_better_move(page, api):
    visit(page, api, api.new(P, save=DETOUR))
    expect(button(page, REVIEW)).to_have_accessible_name(re.compile("1 of 4 lost ground"))
    heights = page.locator(".chart line[class]:not(.goal)").evaluate_all(
        "lines => lines.map((line) => line.getAttribute('y2')).reverse()"
    )
    assert heights == ["50%", "0%", "50%", "100%"]
    button(page, REVIEW).click()
    says(page, "Step 1 of 5: A horizontal. Next comes A horizontal, which loses ground.")
    says(page, "Better: A vertical.")
    expect(button(page, "Flip A to column 4, row 3")).to_be_visible()
    press(page, "ArrowRight")
    expect(page.locator(".ghost")).to_be_hidden()
    button(page, "Next move that lost ground").click()
    says(page, "Step 1 of 5")


def test_a_collision_loses_ground(page, api):
    session = api.new(G, levels=[{"obstacles": ["floor"]}, {"obstacles": ["ceiling"]}])
    api.post(f"{session}/batch", json={"actions": ["advance", "flip-advance", "advance"]})
    visit(page, api, session)
    expect(button(page, REVIEW).last).to_have_accessible_name(re.compile("0 of 1 lost ground"))
    button(page, REVIEW).first.click()
    says(page, "Better: flip advance.")
    expect(page.locator(".gap")).to_be_visible()


def test_a_session_that_forbids_hints_has_a_replay_and_no_review(page, api):
    visit(page, api, api.new(P, save=DETOUR, forbid=["hint"]))
    button(page, "Replay").click()
    press(page, "ArrowRight")
    says(page, " 5")
    expect(page.locator(".chart:visible, .ghost:visible")).to_have_count(0)


def test_a_spectator_replays_without_the_api_key(page, serve):
    api = serve("--api-key", "key")
    made = api.post(f"{P}/sessions", json={"save": DETOUR}, headers={"Authorization": "Bearer key"})
    link = api.post(f"{made.headers['location']}/share").json()["share_id"]
    page.goto(f"{api.url}/play/#gap-flip/watch/{link}")
    button(page, "Replay so far").click()
    says(page, "The start, with 5 to play")
    copied = page.context.new_page()
    copied.goto(page.url)
    says(copied, "The start, with 5 to play")


def test_a_finished_game_is_replayed_after_the_server_has_lost_it(page, api):
    session = api.new(P, save=DETOUR)
    visit(page, api, session)
    expect(button(page, REVIEW)).to_be_visible()
    button(page, "Close").click()
    go_home(page)
    api.delete(session)
    button(page, "Replay Corner").click()
    says(page, "The start, with 5 to play")
