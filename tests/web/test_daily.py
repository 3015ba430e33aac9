"""Today's puzzle is an entry in the server's daily contest."""

import re
from uuid import UUID

import pytest
from playwright.sync_api import expect

from flipgames import sim
from tests.support.api import eventually
from tests.support.clock import DAY
from tests.support.processes import free_port
from tests.support.samples import MIRROR, G, P
from tests.web.pages import (
    actions_in,
    back_up,
    button,
    fault,
    games_kept,
    go_home,
    heading,
    kept,
    open_file,
    press,
    says,
    session_of,
    warns,
)

OPERATOR = {"Authorization": "Bearer key"}


def begin(page, api, name=""):
    """The keys that clear today's corridor."""
    page.goto(f"{api.url}/play/")
    button(page, "Today's puzzle").first.click()
    page.get_by_role("textbox", name="Name").fill(name)
    button(page, "Begin" if name else "Skip").click()
    says(page, "column 1")
    return [action[0] for action in way_of(api, session_of(page))]


def way_of(api, session):
    return sim.start("gravity-flip", save=api.get(f"{session}/save").json()).solution()


def test_it_asks_once_for_a_name_and_ends_with_the_standings(page, serve):
    api = serve()
    for number in range(11):
        rival = api.post(f"{G}/contests/today/entries", json={"name": f"<i>{number}</i>"})
        session = rival.headers["location"]
        api.post(f"{session}/batch", json={"actions": way_of(api, session)})
    keys = begin(page, api, "Owl")
    expect(heading(page)).to_have_text(re.compile(r"^Puzzle of \d\d? \w+ 20\d\d$"))
    expect(button(page, "Load")).to_be_disabled()
    press(page, " ".join([keys[0], "r", *keys]))
    standings = page.get_by_role(
        "table", name=f"Place 12 of 12, with {len(keys) + 2} moves counted."
    )
    expect(standings.get_by_role("rowheader")).to_have_count(11)
    expect(standings.get_by_role("rowheader").first).to_have_text(re.compile(r"^1. <i>\d+</i>$"))
    expect(standings.get_by_role("rowheader").last).to_have_text("12. Owl (you)")
    par, counted = len(keys), len(keys) + 2
    expect(page.get_by_role("dialog")).to_contain_text(
        f"in {counted} moves, against a par of {par}"
    )
    button(page, "Copy result").click()
    result = (
        rf"^Gravity Flip: Puzzle of .*\n{counted} moves, par {par}\nPlace 12.*\n(🟦){{{par}}}🟧🟧$"
    )
    expect(page.get_by_role("textbox", name="Your result")).to_have_value(re.compile(result))
    press(page, "Escape Escape r")
    says(page, "stays as you finished it")
    expect(button(page, "Restart")).to_be_disabled()
    go_home(page)
    expect(page.locator(".finished li")).to_contain_text(f"{counted} moves")
    expect(page.locator(".today").first).to_contain_text(f"Place 12 of 12, with {counted} moves")
    expect(page.locator(".today").last).to_have_text(
        re.compile(r"^The day ends on \w+day at \d\d:")
    )
    button(page, "Today's puzzle").last.click()
    says(page, "Room 1 of 1")
    assert api.get(f"{session_of(page)}/standing").json()["name"] == "Owl"


def test_a_server_that_forgets_the_entry_does_not_lose_the_game(page, serve):
    api = serve("--port", port := free_port())
    keys = begin(page, api)
    press(page, keys[0])
    eventually(lambda: [game.get("moves") for game in games_kept(page)] == [1])
    api.kill()
    api = serve("--port", port)
    press(page, " ".join(keys[1:]))
    expect(page.get_by_role("dialog")).to_contain_text("This game has no score in the standings.")
    assert len(actions_in(api, session_of(page))) == len(keys)
    expect(page.locator(".standings td")).to_have_count(0)
    button(page, "Today's puzzle").click()
    says(page, "column 1 of")
    assert entries(api) == 1


@pytest.mark.parametrize("cause", ["restart", "replaced"])
def test_an_entry_that_is_gone_is_said_to_be_and_the_new_puzzle_is_offered(page, serve, cause):
    api = serve(*(flags := ("--port", free_port(), "--api-key=key", "--public")))
    press(page, begin(page, api)[0])
    says(page, "column 2")
    go_home(page)
    if cause == "restart":
        api.kill()
        api = serve(*flags)
    else:
        levels = {"levels": [{"obstacles": ["floor"]}]}
        api.put(f"{G}/contests/today", json=levels, headers=OPERATOR).raise_for_status()
    page.reload()
    expect(page.locator(".today").first).to_contain_text("The server no longer has your entry.")
    button(page, "Today's puzzle").first.click()
    warns(page, "The server no longer has your entry.")
    expect(page.locator(".going li")).to_contain_text("No score")
    button(page, "Enter again").click()
    says(page, "column 1")
    assert api.get(f"{session_of(page)}/standing").json()["total"] == 1
    go_home(page)
    expect(page.locator(".going li")).to_have_text([re.compile("No score · 1 move")])


def test_a_removed_entry_and_a_removed_day_are_explained(page, serve):
    begin(page, api := serve("--api-key=key", "--public"))
    eventually(lambda: "counted" in games_kept(page)[0]["contest"])  # The page has nothing to ask.
    entry = api.get(f"{session_of(page)}/standing").json()["entry_id"]
    api.delete(f"{G}/contests/today/entries/{entry}", headers=OPERATOR).raise_for_status()
    page.reload()
    button(page, "Enter again").click()
    warns(page, "Your entry has been removed")
    api.delete(f"{G}/contests/today", headers=OPERATOR).raise_for_status()
    go_home(page)
    button(page, "Today's puzzle").first.click()
    warns(page, "There is no puzzle today.")


def test_an_attempt_leads_nowhere_else_and_has_no_place_until_it_is_solved(page, serve):
    keys = begin(page, api := serve())
    api.post(f"{G}/contests/today/entries", json={"name": "Idle"})
    wrong = {"a": "f", "f": "a"}
    press(page, f"{wrong[keys[0]]} {keys[0]} {wrong[keys[1]]}")
    says(page, "Deadlocked")
    button(page, "Standings").click()
    dialog = page.get_by_role("dialog")
    expect(dialog).to_contain_text("Restart goes on with your entry, and can still earn one.")
    expect(dialog).to_contain_text("The day ends on")
    expect(dialog.get_by_role("button")).to_have_text(["Replay", "Change name", "Close"])
    button(page, "Change name").click()
    page.get_by_role("textbox", name="Name").fill("Lark")
    press(page, "Enter")
    expect(page.locator(".standings .own")).to_have_text("Lark (you)\N{EN DASH}Lost")
    expect(page.locator(".standings tbody tr:not(.own)")).to_have_text("Idle\N{EN DASH}Playing")
    press(page, " ".join(["Escape", "r", *keys]))
    expect(dialog).to_contain_text(f"Place 1 of 2, with {len(keys) + 4} moves counted.")
    button(page, "Practise, for no score").click()
    says(page, "column 1")


def test_a_lost_level_of_an_own_game_goes_on_with_its_entry(page, serve):
    page.goto(f"{serve('--game', 'tests.support.thin_ice:DailyIce').url}/play/")
    button(page, "Today's puzzle").click()
    button(page, "Skip").click()
    for way in "East", "South", "West":
        button(page, way).click()
    says(page, "Undo or Restart goes on with your entry.")
    expect(button(page, "New game")).to_be_disabled()
    entry = session_of(page)
    press(page, "Enter r")
    says(page, "after 0 moves")
    expect(page.locator(".moves")).to_have_text("4")
    assert session_of(page) == entry


def test_finish_after_the_close_keeps_the_result_and_its_one_figure(page, serve, clock):
    clock.jump_past_midnight(DAY - 3600)
    api = serve("--api-key=key", "--public")
    api.put(f"{P}/contests/today", json={"levels": [MIRROR]}, headers=OPERATOR).raise_for_status()
    page.goto(f"{api.url}/play/")
    button(page, "Today's puzzle").last.click()
    button(page, "Skip").click()
    says(page, "after 0 flips")
    press(page, "u h Enter")
    says(page, "Place 1 of 1, with 2 moves counted.")
    expect(page.locator(".moves")).to_have_text("2")
    expect(button(page, "Undo")).to_be_disabled()
    clock.jump(7300)
    button(page, "Finish").click()
    warns(page, "has closed. Your result stands.")
    expect(page.get_by_role("dialog")).to_contain_text("Place 1 of 1, with 2 moves counted.")
    expect(page.get_by_role("dialog")).to_contain_text("1 of 1 cleared in 2 moves")


def test_begin_after_midnight_enters_the_new_day_which_has_an_hour_of_grace(page, serve, clock):
    clock.jump_past_midnight(DAY - 600)
    page.goto(f"{(api := serve()).url}/play/")
    button(page, "Today's puzzle").first.click()
    expect(button(page, "Begin")).to_be_visible()
    clock.jump(DAY)
    button(page, "Begin").click()
    says(page, "column 1")
    assert games_kept(page)[0]["contest"]["day"] == api.get(f"{G}/contests/today").json()["id"]
    clock.jump(1200)
    press(page, " ".join(action[0] for action in way_of(api, session_of(page))))
    expect(page.get_by_role("dialog")).to_contain_text("Place 1 of 1")


def test_a_game_goes_on_past_midnight_for_no_score(page, serve, clock):
    clock.jump_past_midnight(DAY - 3600)
    api = serve()
    keys = begin(page, api)
    press(page, keys[0])
    says(page, "column 2")
    clock.jump(7200)
    press(page, " ".join(keys[1:]))
    warns(page, "contest has closed")
    expect(page.get_by_role("dialog")).to_contain_text("This game has no score in the standings.")
    assert len(actions_in(api, session_of(page))) == len(keys)


def test_a_game_with_secrets_ends_at_midnight_since_it_has_no_save(page, serve, clock):
    clock.jump_past_midnight(DAY - 3600)
    page.goto(f"{serve('--game', 'tests.support.vault:Vault').url}/play/")
    button(page, "Today's puzzle").click()
    button(page, "Skip").click()
    says(page, "Guess the secret")
    clock.jump(7200)
    button(page, "a").click()
    says(page, "That day's contest has closed.")
    expect(button(page, "Play on for no score")).to_have_count(0)


def entries(api):
    return api.get(f"{G}/contests/today").json()["total"]


def test_neither_removing_nor_deleting_gives_a_second_entry(page, serve):
    page.add_init_script("delete Crypto.prototype.randomUUID")  # As on plain HTTP.
    press(page, begin(page, api := serve())[0])
    says(page, "column 2")
    for deletes in False, True:
        go_home(page)
        button(page, re.compile("^Remove Puzzle")).press("Enter")
        if deletes:
            button(page, "Delete these for good").press("Enter")
            button(page, "Delete").press("Enter")
        button(page, "Today's puzzle").first.click()
        says(page, "column 2")
    assert (entries(api), len(games_kept(page)), UUID(kept(page, "player")).version) == (1, 1, 4)


def test_two_tabs_and_a_lost_answer_give_one_entry(page, serve):
    api, tabs = serve("--test-mode"), [page, page.context.new_page()]
    for tab in tabs:
        tab.goto(f"{api.url}/play/")
        button(tab, "Today's puzzle").first.click()
        expect(button(tab, "Skip")).to_be_visible()
    fault(api, "drop_reply", "gravity_flip_enter_contest", times=1000)
    button(page, "Skip").click()
    expect(button(page, "Try again")).to_be_visible()
    api.delete("/test/faults")
    button(page, "Try again").click()
    button(tabs[1], "Skip").click()
    for tab in tabs:
        says(tab, "column 1")
    assert (entries(api), len(games_kept(page))) == (1, 1)


def test_a_backup_brings_its_player_unless_this_browser_has_entered(page, serve, tmp_path):
    begin(page, api := serve())
    first = session_of(page)
    go_home(page)
    back_up(page, path := tmp_path / "all.json")
    for has_entered in False, True:
        page.evaluate("localStorage.clear()")
        if has_entered:
            begin(page, api)
            go_home(page)
        own = kept(page, "player")
        open_file(page, "Open a save file", path)
        warns(page, "has added")
        assert (kept(page, "player") == own) == has_entered
        button(page, "Today's puzzle").first.click()
        if not has_entered:
            button(page, "Skip").click()
        says(page, "column 1")
        assert (session_of(page) == first) != has_entered
