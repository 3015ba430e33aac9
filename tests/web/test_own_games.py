"""A game of one's own plays well with no front end written."""

import os
from itertools import combinations

import pytest
from playwright.sync_api import expect

from flipgames.testing import live_server
from tests.support.api import Api, eventually
from tests.support.samples import ROOT
from tests.web.pages import (
    actions_in,
    boxes,
    button,
    go_home,
    heading,
    open_file,
    press,
    says,
    session_of,
    visit,
    warns,
)

pytestmark = pytest.mark.own_window

SOKOBAN, MINES, LIGHTS = (f"/v1/games/{one}" for one in ("sokoban", "minesweeper", "lights-out"))
HALL = {"rows": ["@      $."]}


@pytest.fixture(scope="module")
def api():
    games = "sokoban:Sokoban", "minesweeper:Minesweeper", "lights_out:LightsOut"
    with pytest.MonkeyPatch.context() as patch:
        for name in "sokoban", "minesweeper", "lights-out":
            patch.setenv("PYTHONPATH", str(ROOT / "examples" / name), prepend=os.pathsep)
        with live_server(*(f"--game={one}" for one in games)) as url, Api(url) as client:
            yield client


def hold_moves(page):
    """Gives a function that lets the moves through to the server."""
    held = []
    page.route("**/actions", lambda route: held.append(route), times=1)
    return lambda: eventually(lambda: page.wait_for_timeout(20) or held)[0].continue_()


def test_keys_undo_go_on_and_say_what_is_blocked(page, api):
    visit(page, api, api.new(SOKOBAN))
    says(page, "Push every box onto a goal.")
    expect(page.locator(".controls button")).to_have_text(
        ["Up", "Down", "Left", "Right", "Undo", "Restart", "Hint", "Next level"]
    )
    for keys, said in [
        ("ArrowUp", "Up is blocked."),
        ("u", "There is no move to undo."),
        ("ArrowRight", "after 1 move"),
        ("u", "after 0 moves"),
        ("ArrowRight ArrowDown", "Down is blocked."),
        ("z", "after 0 moves"),
        ("ArrowRight ArrowRight Enter", "Level 2 of 3"),
    ]:
        press(page, keys)
        says(page, said)


def test_a_held_arrow_repeats_and_piles_up_no_moves(page, api):
    visit(page, api, session := api.new(SOKOBAN, levels=[HALL]))
    release = hold_moves(page)
    for _ in range(5):
        page.keyboard.down("ArrowRight")
    release()
    says(page, "after 1 move")
    page.wait_for_timeout(100)
    assert actions_in(api, session) == ["right"]
    eventually(lambda: page.keyboard.down("ArrowRight") or len(actions_in(api, session)) > 2)


@pytest.mark.parametrize("flags", [1, 2])
def test_a_press_is_judged_against_the_moves_that_are_waiting(page, api, flags):
    visit(page, api, api.new(MINES))
    release, mine = hold_moves(page), button(page, "e1: #")
    for _ in range(flags):
        mine.click(button="right")
    mine.click()
    release()
    if flags == 1:
        says(page, "That square is blocked.")
        says(page, "Level 1 of 2 after 1 move.")
    else:
        says(page, "lost after 3 moves")


def test_a_lost_or_finished_game_offers_another(page, api):
    visit(page, api, lost := api.new(MINES))
    button(page, "e1: #").click()
    says(page, "the game is over")
    button(page, "New game").click()
    says(page, "Level 1 of 1 after 0 moves")
    assert session_of(page) != lost
    expect(page.locator(".squares button")).to_have_count(64)
    go_home(page)
    expect(page.locator(".finished li")).to_contain_text("Meadow")

    visit(page, api, api.new(LIGHTS, levels=[{"rows": ["#"]}]))
    button(page, "a1: #").press("Enter")
    expect(page.get_by_role("dialog")).to_contain_text("Completed!")
    press(page, "Enter")
    says(page, "after 0 moves")
    expect(page.locator(".squares button")).to_have_count(9)

    visit(page, api, api.new(SOKOBAN, levels=[{"name": "Short", "rows": ["@$."]}]))
    press(page, "ArrowRight")
    button(page, "Close").click()
    says(page, "the game is finished")
    press(page, "Enter")
    says(page, "after 0 moves")
    expect(heading(page)).to_have_text("Short")


@pytest.mark.parametrize(("width", "height"), [(390, 844), (568, 320), (844, 390)])
def test_on_a_phone_board_and_goal_are_in_view_and_no_control_covers_another(
    browser, api, width, height
):
    size = {"width": width, "height": height}
    with browser.new_context(viewport=size, has_touch=True, is_mobile=True) as context:
        page = context.new_page()
        for game, said in [
            (SOKOBAN, "Swipe on the board to move."),
            (MINES, "Hold a square to flag it."),
            (LIGHTS, "Turn every light off."),
        ]:
            visit(page, api, api.new(game))
            says(page, said)
            for part in page.locator(".squares, .message, .controls button:visible").all():
                expect(part).to_be_in_viewport(ratio=0.99)
            parts = boxes(page.locator(".stage, .status, :is(.controls, .tools) button:visible"))
            for one, other in combinations(parts, 2):
                assert any(
                    min(one[end], other[end]) <= max(one[start], other[start])
                    for start, end in [("left", "right"), ("top", "bottom")]
                )


def test_an_unfinished_game_with_secrets_asks_for_no_save_and_a_backup_says_so(page, api, tmp_path):
    refused = []
    page.on("response", lambda answer: answer.status == 403 and refused.append(answer.url))
    visit(page, api, session := api.new(MINES))
    button(page, "e1: #").click(button="right")
    says(page, "after 1 move")
    go_home(page)
    expect(page.locator(".going li")).to_contain_text("Only on the server")
    with page.expect_download() as download:
        button(page, "Download everything").click()
    warns(page, "Of 1 unfinished game the file has only the address")
    download.value.save_as(path := tmp_path / "all.json")
    page.evaluate("localStorage.clear()")
    open_file(page, "Open a save file", path)
    warns(page, "has added 1 game and 0 drafts. Of 1 unfinished game")
    api.act(session, "flag e3")
    button(page, "Continue Meadow").click()
    warns(page, "This game has gone on in another browser.")
    assert refused == []
