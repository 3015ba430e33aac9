from playwright.sync_api import expect

from tests.support.samples import G, campaign
from tests.web.pages import button, in_firefox_too, press, says, visit
from tools.transcripts.gravity_oracle import GravityOracle

WAY = [action for level in campaign("gravity-flip") for action in GravityOracle([level]).solution()]


@in_firefox_too
def test_the_campaign_by_buttons_leaves_the_path_and_a_best_score(page, api):
    page.goto(f"{api.base_url}/play/")
    button(page, "Play the campaign").first.click()
    for action in WAY:
        button(page, "Advance" if action == "advance" else "Flip + Advance").click()
    says(page, "Completed on level 5 of 5, column 7 of 7, on the floor, gravity down, score 1000.")
    button(page, "Close").click()
    expect(page.get_by_text("passed on the")).to_have_count(6)
    expect(page.locator(".best")).to_have_text("1000")
    button(page, "Restart").click()
    says(page, "score 0.")
    page.reload()
    expect(page.locator(".best")).to_have_text("1000")


def test_keys_typed_faster_than_a_bad_network_are_neither_dropped_nor_doubled(page, api):
    session, attempts = api.new(G), []

    def lose_some_answers(route):
        attempts.append(route.request.headers["idempotency-key"])
        response = route.fetch()
        return route.abort() if len(attempts) % 5 == 1 else route.fulfill(response=response)

    page.route("**/actions", lose_some_answers)
    visit(page, api, session)
    advances = ["a", "ArrowRight", "A"] * 24
    press(page, " ".join(advances.pop() if action == "advance" else "f" for action in WAY))
    says(page, "score 1000.")
    assert api.get(f"{session}/save").json()["actions"] == WAY
    assert len(attempts) > len(set(attempts)) == 24
    expect(page.get_by_role("alert")).to_be_empty()


def test_a_collision_shows_and_a_deadlock_disables_both_controls_until_restart(page, api):
    visit(page, api, api.new(G))
    press(page, "f")
    says(page, "try the other move. A second mistake in this level ends the run.")
    press(page, "f")
    says(page, "No harm done. That side is blocked, so try the other move. A second mistake")
    expect(page.get_by_text("Column 2: obstacle on the ceiling; collision here.")).to_be_attached()
    expect(page.locator(".hit")).to_be_visible()
    button(page, "Advance").click()
    button(page, "Advance").click()
    press(page, "a f")
    says(page, "Deadlocked: that was a second mistake in one level. Press Restart")
    for name in "Advance", "Flip + Advance":
        expect(button(page, name)).to_be_disabled()
    expect(page.get_by_role("region", name="game area")).to_be_focused()
    button(page, "Restart").press("Space")
    expect(button(page, "Flip + Advance")).to_be_enabled()
    expect(page.locator(".hit")).to_have_count(0)


def test_keys_work_only_in_the_game_area_and_not_as_shortcuts(page, api):
    session = api.new(G)
    visit(page, api, session)
    expect(page.get_by_role("region", name="game area")).to_be_focused()
    press(page, "Alt+a Control+a")
    expect(page.get_by_text("The keys are off")).to_be_hidden()
    page.mouse.click(2, 300)
    expect(page.get_by_text("The keys are off")).to_be_visible()
    press(page, "a f")
    button(page, "Restart").click()
    says(page, "Restarted")
    assert api.get(session).json()["version"] == 1


def test_nothing_but_the_geometry_tells_the_safe_move(page, api):
    def markup(obstacle):
        visit(page, api, api.new(G, levels=[{"obstacles": [obstacle]}]))
        page.reload()
        says(page, "column 1 of 2")
        return (
            page.locator("main")
            .inner_html()
            .replace(f"obstacle on the {obstacle}", "")
            .replace(f'data-obstacle="{obstacle}"', "")
        )

    assert markup("floor") == markup("ceiling")


def test_a_long_corridor_keeps_the_runner_and_the_controls_in_view(page, api):
    page.set_viewport_size({"width": 390, "height": 844})
    session = api.new(G, generate={"seed": 0, "difficulty": "expert"})
    visit(page, api, session)
    api.post(
        f"{session}/batch", json={"actions": api.get(f"{session}/hint").json()["actions"][:34]}
    )
    says(page, "column 35 of 49")
    for part in (
        page.locator(".runner"),
        page.locator(".corridor li").nth(35),
        button(page, "Advance"),
    ):
        expect(part).to_be_in_viewport(ratio=0.9)
