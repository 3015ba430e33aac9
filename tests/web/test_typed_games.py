"""Typed actions, an own score and chance play well with no front end written."""

import os
import re
from itertools import combinations, cycle

import pytest
from playwright.sync_api import expect

from flipgames.testing import live_server
from tests.support.api import Api, eventually
from tests.support.samples import ROOT
from tests.web.pages import (
    actions_in,
    boxes,
    button,
    games_kept,
    go_home,
    press,
    says,
    session_of,
    visit,
)
from tests.web.test_own_games import hold_moves

pytestmark = pytest.mark.own_window

WORDS, TILES, SUDOKU, NOTEBOOK, COUNTDOWN = (
    f"/v1/games/{one}" for one in ("words", "2048", "sudoku", "notebook", "countdown")
)
GAMES = (
    "words:Words",
    "twenty48:Twenty48",
    "tests.support.sudoku:Sudoku",
    "tests.support.typed_games:Notebook",
    "tests.support.typed_games:Countdown",
)


@pytest.fixture(scope="module")
def api():
    """The server has an operator, and the page is never given the key."""
    flags = "--api-key=key", "--public", *(f"--game={one}" for one in GAMES)
    with pytest.MonkeyPatch.context() as patch:
        for folder in ROOT, ROOT / "examples/words", ROOT / "examples/2048":
            patch.setenv("PYTHONPATH", str(folder), prepend=os.pathsep)
        with live_server(*flags) as url, Api(url) as client:
            yield client


def guess(page, word):
    page.keyboard.type(f"{word}\n")


def square(page, row, column):
    return button(page, re.compile(f"^place row {row} column {column}:"))


def digit(page, name):
    return button(page.locator(".forms"), name)


def card(page, api, title):
    page.goto(f"{api.base_url}/play/")
    return page.get_by_role("article").filter(has_text=title)


def test_a_word_is_typed_and_one_that_is_refused_stays(page, api):
    visit(page, api, api.new(WORDS))
    field = page.get_by_role("textbox", name="Word")
    for word, said in ("cra", "“cra” does not fit"), ("zz", "That is not in the word list."):
        guess(page, word)
        says(page, said)
    expect(field).to_have_value("crazz")
    press(page, "Backspace Backspace")
    guess(page, "NE")
    says(page, "after 1 move")
    expect(page.locator(".figures div:visible")).to_have_text(["Moves1", "Score\N{EN DASH}"])
    expect(page.locator(".controls button:visible")).to_have_text(["Guess", "New game"])
    page.locator(".stage").click()
    guess(page, "plant")
    expect(page.get_by_role("dialog")).to_contain_text("The score is 5.")
    button(page, "Replay").click()
    button(page, "Step").click()
    says(page, "Step 1 of 2: guess crane.")
    go_home(page)
    expect(page.locator(".finished li")).to_contain_text("2 moves · Score 5")


def test_letters_never_undo_and_a_save_is_spelled_as_the_server_does(page, api):
    visit(page, api, session := api.new(NOTEBOOK))
    guess(page, "12")
    says(page, "after 1 move")
    page.locator(".game").focus()
    guess(page, 'uzr "k"')
    says(page, "after 2 moves")
    form = page.get_by_role("form", name="Set dial").last
    form.get_by_label("Dial").select_option("right")
    form.get_by_label("Label").fill("7")
    form.get_by_label("Path").fill("nowhere")
    form.get_by_role("button").click()
    says(page, "Path: Input should be")
    form.get_by_label("Path").fill('["a b"]')
    form.get_by_role("button").click()
    says(page, "after 3 moves")
    played = ["say 12", r'say "uzr \"k\""', r'set-dial right 0.0 7 ["a\u0020b"]']
    assert actions_in(api, session) == played
    eventually(lambda: games_kept(page)[0]["save"]["actions"] == played)
    button(page, "Undo").click()
    says(page, "after 2 moves")
    page.locator(".game").focus()
    press(page, "s")
    expect(page.get_by_role("dialog")).to_contain_text("The score is 1.")


def test_a_digit_goes_into_the_square_that_was_pressed(page, api):
    visit(page, api, session := api.new(SUDOKU))
    digit(page, "1").click()
    says(page, "Choose a square first.")
    square(page, 1, 1).click()
    press(page, "3")
    says(page, "There is a 3 in line with that square.")
    release = hold_moves(page)
    press(page, "Shift+Digit2 1 ArrowRight")
    button(page, "Note").click()
    digit(page, "4").click()
    button(page, "Place").click()
    square(page, 2, 3).click(button="right")
    press(page, "3")
    square(page, 1, 2).click()
    press(page, "2")
    release()
    says(page, "after 5 moves")
    played = ["note 1 1 2", "place 1 1 1", "note 1 2 4", "note 2 3 3", "place 1 2 2"]
    assert actions_in(api, session) == played
    expect(page.locator(".score")).to_have_text("2")
    press(page, "u")
    expect(square(page, 1, 2)).to_have_text("(4)")
    press(page, "ArrowRight 2")
    says(page, "That square is blocked.")

    api.delete(session)
    go_home(page)
    button(page, re.compile("^Continue")).click()
    says(page, "after 4 moves")
    assert actions_in(api, session_of(page)) == played[:-1]


def test_listed_typed_actions_are_dimmed_and_hinted(page, api):
    visit(page, api, api.new(COUNTDOWN, levels=[{"target": 5}]))
    press(page, "3")
    expect(button(page, "3")).to_be_disabled()
    press(page, "3")
    says(page, "Add 3 is blocked.")
    press(page, "i")
    says(page, "Try Add 2.")
    button(page, "2").click()
    expect(page.get_by_role("dialog")).to_contain_text("Completed!")


def test_2048_ends_with_a_score_for_its_player_and_a_spectator(page, api):
    session = api.new(TILES, levels=[{"chance_seed": 1}])
    link = api.post(f"{session}/share").json()["share_id"]
    (spectator := page.context.new_page()).goto(f"{api.base_url}/play/#2048/watch/{link}")
    expect(button(spectator, "Replay so far")).to_be_disabled()
    ways = cycle(["left", "down", "right", "up"])
    batch = {"actions": [next(ways) for _ in range(1000)]}
    api.post(f"{session}/batch", json=batch, headers={"Authorization": "Bearer key"})
    visit(page, api, session)
    score = f"{api.get(session).json()['state']['score']:,.0f}"
    says(page, f"No more can be played, so the game is over. The score is {score}.")
    says(spectator, f"This game is over. The score is {score}.")
    button(spectator, "Replay so far").click()
    expect(spectator.locator(".score")).to_have_text("0")
    press(page, "Enter")
    says(page, "after 0 moves")


def test_a_game_with_secrets_is_generated_from_a_secret_seed(page, api):
    with page.expect_request("**/sessions") as request:
        card(page, api, "Words").get_by_role("button", name="Generate").click()
    assert request.value.post_data_json == {"generate": {"difficulty": "medium"}}
    says(page, "after 0 moves")


def test_a_days_word_ends_with_its_score_in_the_standings(page, api):
    today, operator = f"{WORDS}/contests/today", {"Authorization": "Bearer key"}
    api.put(today, json={"levels": [{"word": "moist"}]}, headers=operator).raise_for_status()
    loser = api.post(f"{today}/entries", json={"name": "Out"}).headers["location"]
    for _ in range(6):
        api.act(loser, "crane")
    card(page, api, "Words").get_by_role("button", name="Today's puzzle").click()
    button(page, "Skip").click()
    says(page, "after 0 moves")
    guess(page, "crane\nmoist")
    standings = page.get_by_role("table", name="Place 1 of 2, with a score of 5.")
    expect(standings.get_by_role("row")).to_have_text(
        ["StandingsScoreTime", re.compile(r"^1. No name \(you\)50:"), "Out\N{EN DASH}Lost"]
    )
    button(page, "Copy result").click()
    expect(page.get_by_role("textbox", name="Your result")).to_have_value(
        re.compile(r"^Words: Puzzle of .*\nPlace 1 of 2, with a score of 5.$")
    )


@pytest.mark.parametrize(("width", "height"), [(390, 844), (844, 390)])
def test_on_a_phone_the_form_is_in_view_with_the_board(browser, api, width, height):
    size = {"width": width, "height": height}
    with browser.new_context(viewport=size, has_touch=True, is_mobile=True) as context:
        page = context.new_page()
        for game in WORDS, TILES, SUDOKU:
            visit(page, api, api.new(game))
            for part in page.locator(".squares, .message, .forms form").all():
                expect(part).to_be_in_viewport(ratio=0.99)
            assert button(page, "New game").bounding_box()["width"] >= 44
            parts = boxes(page.locator(".stage, .status, .table button:visible:not(.stage *)"))
            for one, other in combinations(parts, 2):
                assert any(
                    min(one[end], other[end]) <= max(one[start], other[start])
                    for start, end in [("left", "right"), ("top", "bottom")]
                )
        for part in square(page, 1, 1), button(page, "Note"), digit(page, "2"):
            part.tap()
        expect(square(page, 1, 1)).to_have_text("(2)")
