import re

from playwright.sync_api import expect

from tests.support.api import eventually
from tests.support.samples import G, P, save_of
from tests.web.pages import button, fault, go_home, press, says, visit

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
    button(page, "Next mistake").click()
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


def test_a_replay_does_not_wait_for_its_review_which_says_how_it_is_doing(page, api):
    page.set_viewport_size({"width": 390, "height": 664})
    session, held = api.new(P, save=DETOUR), []
    visit(page, api, session)
    expect(page.get_by_role("dialog")).to_contain_text("an orange dot marks")
    page.route("**/replay?*distances=true", lambda route: held.append(route), times=1)
    button(page, "Replay").click()
    says(page, "The start, with 5 to play")
    review = page.get_by_role("region", name="Review")
    expect(review).to_contain_text("Working out the review")
    fault(api, "internal_error", "gap_flip_get_replay")
    eventually(lambda: page.wait_for_timeout(20) or held)[0].continue_()
    expect(review).to_contain_text("The review has failed.")
    button(page, "Try again").click()
    expect(review).to_contain_text("how many moves the goal was away")
    page.evaluate("scrollTo(0, 0)")
    button(page, "Next mistake").click()
    says(page, "which loses ground")
    expect(page.locator(".stage")).to_be_in_viewport(ratio=1)
    button(page, "Back to the game").click()
    says(page, "the run is completed")
