"""The browser's list of games: no game that has been played disappears."""

import json
import random
import re
from collections import Counter

import pytest
from playwright.sync_api import expect

from tests.support.api import eventually
from tests.support.processes import free_port
from tests.support.samples import ENDLESS, FIXTURES, MIRROR, G, P, save_of
from tests.web.pages import (
    actions_in,
    button,
    fault,
    fill_storage,
    games_kept,
    go_home,
    heading,
    open_file,
    press,
    says,
    session_of,
    visit,
    warns,
)

CONTINUE = re.compile("^Continue")


def test_no_game_replaces_another_and_todays_puzzle_resumes(page, api):
    visit(page, api, api.new(P))
    press(page, "h Enter n k")
    says(page, "Saved")
    go_home(page)
    button(page, "Today's puzzle").last.click()
    button(page, "Skip").click()
    says(page, "Room 1 of 1")
    press(page, "l")
    says(page, "no save of yours")
    api.act(session_of(page), api.get(session_of(page)).json()["legal_actions"][0])
    says(page, "after 1 flip")
    go_home(page)
    button(page, "New campaign").click()
    says(page, "Room 1 of 10")
    go_home(page)
    expect(button(page, CONTINUE)).to_have_count(2)
    button(page, "Today's puzzle").last.click()
    says(page, "after 1 flip")
    go_home(page)
    button(page, "Continue Two Axes").click()
    says(page, "Room 2 of 10")


def test_continue_rebuilds_a_lost_session_with_every_move(page, api):
    session = api.new(P)
    visit(page, api, session)
    eventually(lambda: games_kept(page))
    fault(api, "store_unavailable", "gap_flip_get_save", times=1000)
    press(page, "h Enter n v Enter u v Enter")
    says(page, "Room 2 of 10: 0 of 1 matched after 1 flip")
    press(page, "h")
    says(page, "Select the outline")
    before = api.get(session).json()["state"]
    go_home(page)
    api.delete("/test/faults")
    api.delete(session)
    button(page, CONTINUE).click()
    says(page, "Room 2 of 10")
    rebuilt = session_of(page)
    assert rebuilt != session and api.get(rebuilt).json()["state"] == before
    page.goto(f"{api.base_url}/play/#gap-flip/{session.rpartition('/')[2]}")
    eventually(lambda: page.wait_for_timeout(20) or session_of(page) == rebuilt)
    assert len(games_kept(page)) == 1


def test_play_goes_on_through_a_restart_of_the_server(page, serve):
    port = free_port()
    api = serve("--port", port)
    visit(page, api, api.new(P))
    press(page, "h Enter n")
    says(page, "Room 2 of 10")
    api.kill()
    press(page, "v Enter h Enter")
    warns(page, "The connection is lost.")
    api = serve("--port", port)
    says(page, "Room 2 of 10 solved")
    warns(page, "The server had lost this game, so it was rebuilt")
    assert actions_in(api, session_of(page)) == ["A h", "next-room", "A v", "A h"]


@pytest.mark.parametrize("flags", [(), ("--api-key", "key")], ids=["open", "with a key"])
def test_a_rebuild_is_told_drops_no_move_and_leaves_a_second_tab_playing(page, serve, flags):
    flags = ("--port", free_port(), *flags)
    api = serve(*flags)
    api.headers["Authorization"] = "Bearer key"
    session, other = api.new(P, levels=[ENDLESS]), page.context.new_page()
    visit(page, api, session)
    button(page, "Share").click()
    button(page, "Close").click()
    visit(other, api, session)
    api.kill()
    press(page, "h Enter v Enter")
    warns(page, "The connection is lost.")
    api = serve(*flags)
    if "key" in flags:
        says(page, "Continue also plays the 2 moves that it never got.")
        button(page, "Continue").click()
        page.get_by_label("API key").fill("key")
        press(page, "Enter")
        says(page, "after 2 flips")
        button(other, "Continue").click()
    warns(page, "Its watch-only link has ended.")
    says(other, "after 2 flips")
    press(other, "h Enter")
    says(page, "3 flips")
    assert actions_in(api, session_of(page)) == ["A h", "A v", "A h"]


@pytest.mark.own_window
@pytest.mark.parametrize("plays_on", [False, True], ids=["and waits", "and plays on"])
def test_a_second_tab_rebuilds_with_the_waiting_moves_of_the_first(page, api, plays_on):
    session, other = api.new(P, levels=[ENDLESS]), page.context.new_page()
    visit(page, api, session)
    visit(other, api, session)
    page.route("**/v1/**", lambda route: route.abort())
    press(page, "h Enter v Enter")
    warns(page, "The connection is lost.")
    api.delete(session)
    says(other, "after 2 flips")
    if plays_on:
        press(other, "v Enter")
        says(other, "after 3 flips")
    page.unroute_all()
    actions = ["A h", "A v", *["A v"] * plays_on]
    says(page, f"after {len(actions)} flips")
    warns(page, "it was rebuilt")
    expect(page.get_by_role("alert")).not_to_contain_text("not played")
    press(page, "h Enter")
    says(other, f"{len(actions) + 1} flips")
    assert actions_in(api, session_of(page)) == [*actions, "A h"]
    eventually(
        lambda: [game["save"]["actions"] for game in games_kept(page)] == [[*actions, "A h"]]
    )


@pytest.mark.own_window
@pytest.mark.parametrize("keys", ["v Enter", "r"], ids=["a move", "a restart"])
def test_input_for_a_position_that_a_rebuilt_game_has_left_is_not_played(page, api, keys):
    session, other = api.new(P, levels=[ENDLESS]), page.context.new_page()
    page.route_web_socket("**/ws", lambda socket: None)
    visit(page, api, session)
    visit(other, api, session)
    api.delete(session)
    warns(other, "it was rebuilt")
    press(other, "h Enter")
    says(other, "after 1 flip")
    press(page, keys)
    warns(page, "your last input was not played")
    says(page, "after 1 flip")
    assert actions_in(api, session_of(page)) == ["A h"]


def test_save_and_download_work_while_the_server_is_down_or_has_forgotten(page, serve):
    api = serve("--port", port := free_port())
    visit(page, api, api.new(P, levels=[ENDLESS]))
    press(page, "h Enter")
    says(page, "after 1 flip")
    api.kill()
    for moves in 1, 2:
        press(page, "v Enter k" if moves == 1 else "k")
        says(page, "Saved in this browser.")
        with page.expect_download() as download:
            button(page, "Download").click()
        [game] = games_kept(page)
        save = json.loads(download.value.path().read_text())
        assert save == game["checkpoint"] == save_of("gap-flip", [ENDLESS], ["A h", "A v"][:moves])
        if moves == 1:
            serve("--port", port)
            says(page, "A moved to")
            says(page, "after 2 flips")


def test_save_does_not_pass_off_an_older_position_as_this_one(page, api):
    session = api.new(P, levels=[ENDLESS])
    visit(page, api, session)
    eventually(lambda: games_kept(page))
    fault(api, "internal_error", "gap_flip_get_save", times=1000)
    api.act(session, "A h")
    says(page, "after 1 flip")
    press(page, "k")
    warns(page, "The server failed.")
    assert "checkpoint" not in games_kept(page)[0]
    with page.expect_download() as download:
        button(page, "Download").click()
    warns(page, "may lack the latest moves")
    assert json.loads(download.value.path().read_text())["actions"] == []


def test_a_game_that_cannot_be_rebuilt_can_be_downloaded_after_a_reload(page, api):
    session = api.new(P, levels=[ENDLESS])
    visit(page, api, session)
    press(page, "h Enter")
    eventually(lambda: [game["moves"] for game in games_kept(page)] == [1])
    fault(api, "internal_error", "gap_flip_create_session", times=1000)
    api.delete(session)
    page.reload()
    says(page, "this browser has every move")
    with page.expect_download() as download:
        button(page, "Download").click()
    assert json.loads(download.value.path().read_text()) == save_of("gap-flip", [ENDLESS], ["A h"])
    expect(page.get_by_role("alert")).to_be_empty()


def test_take_back_outlasts_a_reload_and_the_list_counts_only_moves(page, api):
    visit(page, api, api.new(P))
    press(page, "h Enter n v Enter u v Enter r")
    says(page, "Restarted")
    page.reload()
    button(page, "Take back").click()
    says(page, "Taken back")
    press(page, "u v Enter")
    says(page, "A moved to")
    go_home(page)
    expect(page.locator(".going li")).to_contain_text("Room 2 of 10 · 2 moves")


@pytest.mark.own_window
def test_one_file_has_all_games_and_drafts_and_replaces_nothing(page, api, tmp_path):
    page.add_init_script("navigator.storage.persist = async () => (window.hasAsked = true)")
    fill_storage(page, api, json.loads((FIXTURES / "browser-v3.json").read_text())["storage"])
    page.goto(f"{api.base_url}/play/")
    with page.expect_download() as download:
        button(page, "Download everything").click()
    download.value.save_as(path := tmp_path / "all.json")
    before = games_kept(page)
    page.evaluate("localStorage.clear()")
    for added in "1 game and 1 draft", "0 games and 0 drafts":
        open_file(page, "Open a save file", path)
        warns(page, f"all.json has added {added}.")
    assert [game["save"] for game in games_kept(page)] == [game["save"] for game in before]
    assert page.evaluate("window.hasAsked")
    expect(page.get_by_role("alert").locator("p")).to_have_css("color", "rgb(30, 34, 53)")
    button(page, "Continue Two Axes").click()
    says(page, "after 1 flip")
    press(page, "u")
    says(page, "after 0 flips")
    go_home(page)
    open_file(page, "Open a save file", path)
    warns(page, "0 games and 0 drafts. Since it was last opened, you have changed or deleted 1.")
    expect(button(page, CONTINUE)).to_have_count(1)
    button(page, "Add the file's version too").click()
    expect(button(page, CONTINUE)).to_have_count(2)
    path.write_text(json.dumps({"format": "flipgames-browser", "games": [7], "drafts": []}))
    open_file(page, "Open a save file", path)
    warns(page, "is damaged")


def test_a_game_that_cannot_be_rebuilt_does_not_look_alive(page, api):
    session = api.new(G)
    visit(page, api, session)
    press(page, "a")
    eventually(lambda: [game["moves"] for game in games_kept(page)] == [1])
    fault(api, "malformed_request", "gravity_flip_create_session")
    api.delete(session)
    says(page, "this browser has every move")
    expect(button(page, "Advance")).to_be_hidden()
    button(page, "Continue").click()
    says(page, "column 2")


def test_a_restart_that_gives_up_levels_leaves_the_old_run_until_it_is_taken_back(page, api):
    visit(page, api, api.new(G))
    press(page, "a f a f r")
    says(page, "Restarted")
    eventually(lambda: sorted(game["level"] for game in games_kept(page)) == [1, 2])
    press(page, "t")
    eventually(lambda: [game["level"] for game in games_kept(page)] == [2])


@pytest.mark.parametrize(
    ("release", "places"),
    [
        ("v1", ["solved in 1 flip"]),
        ("v2", ["Level 2 of 5", "Room 1 of 1: ", "Room 2 of 10"]),
    ],
)
def test_what_earlier_releases_kept_is_taken_over(page, api, release, places):
    old = json.loads((FIXTURES / f"browser-{release}.json").read_text())
    fill_storage(page, api, old)
    page.goto(f"{api.base_url}/play/")
    said = []
    for _ in places:
        expect(button(page, "Open a save file")).to_be_visible()
        page.evaluate("document.querySelector('.going details').open = true")
        button(page, "Continue Saved game").first.click()
        says(page, " of ")
        press(page, "l")
        says(page, "The save is loaded")
        said.append(page.locator(".where").text_content())
        go_home(page)
    assert all(any(place in one for one in said) for place in places), said
    titles = {json.loads(value)["title"] for name, value in old.items() if "current" in name}
    assert titles <= {game["title"] for game in games_kept(page)}
    visit(page, api, api.new(G))
    expect(page.locator(".best")).to_have_text(old["flipgames.gravity-flip.best"])


def test_a_session_that_an_earlier_release_kept_gets_a_save(page, api):
    session = api.new(P, save=save_of("gap-flip", [ENDLESS], ["A h"]))
    old = json.dumps({"id": session.rpartition("/")[2], "title": "Loop"})
    fill_storage(page, api, {"flipgames.gap-flip.current.puzzle": old})
    page.goto(f"{api.base_url}/play/")
    eventually(lambda: any(game.get("save") for game in games_kept(page)))
    api.delete(session)
    button(page, "Continue Loop").click()
    says(page, "after 1 flip")


def test_only_the_player_removes_a_played_game_and_can_restore_it(page, api):
    def entry(key, **fields):
        save = save_of("gap-flip", [MIRROR], [])
        known = {"format": 1, "game": "gap-flip", "sessions": [], "isPlayed": True, "save": save}
        return f"flipgames.game.{key}", json.dumps({**known, "key": key, "at": 1, **fields})

    played = [entry(f"played{one}", title="Twin", at=one) for one in range(120)]
    fill_storage(
        page, api, dict([*played, *(entry(f"new{one}", isPlayed=False) for one in range(30))])
    )
    visit(page, api, api.new(P))
    press(page, "h Enter k")
    says(page, "Saved")
    assert Counter(game["isPlayed"] for game in games_kept(page)) == {True: 121, False: 20}
    go_home(page)
    button(page, "Remove Twin (2)").click()
    page.reload()
    assert [game["key"] for game in games_kept(page) if "removedAt" in game] == ["played118"]
    button(page, "Restore Twin").click()
    assert json.loads(played[118][1]) | {"format": 2} in games_kept(page)


@pytest.mark.parametrize(
    "trouble",
    [
        "Storage.prototype.setItem = () => { throw new DOMException('', 'QuotaExceededError') }",
        "Object.defineProperty(window, 'localStorage', { get() { throw new DOMException() } })",
    ],
    ids=["full", "blocked"],
)
@pytest.mark.own_window
def test_without_storage_games_last_as_long_as_the_page(page, api, trouble):
    page.add_init_script(trouble)
    visit(page, api, api.new(P))
    press(page, "h Enter n")
    says(page, "Room 2 of 10")
    warns(page, "cannot keep your games")
    go_home(page)
    button(page, "Continue Two Axes").click()
    expect(heading(page)).to_have_text("Two Axes")


CLICK_ONE = """(chance) => {
  const area = document.querySelector("dialog[open]") ?? document;
  const all = [...area.querySelectorAll("button:enabled, a.brand")].filter((one) =>
    one.checkVisibility() && !/file|Download|Full screen|Remove/.test(one.textContent));
  all[Math.floor(chance * all.length)]?.click();
}"""


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.own_window
def test_clicking_around_loses_no_played_game(page, api, seed):
    rng, best = random.Random(seed), {}
    page.goto(f"{api.base_url}/play/")
    for _ in range(130):
        match rng.choices(["click", "play", "home", "back", "lose"], [9, 8, 2, 1, 1])[0]:
            case "click":
                page.evaluate(CLICK_ONE, rng.random())
            case "play" if page.locator(".gap-flip[data-mode=play]").count():
                press(page, "i Enter n")
            case "play":
                press(page, rng.choice(["a f", "f a"]))
            case "home":
                page.evaluate("location.hash = ''")
            case "back":
                page.evaluate("navigation.canGoBack && history.back()")
            case "lose" if re.search(r"#[\w-]+/[\w-]{22}$", page.url):
                api.delete(session_of(page))
        page.wait_for_timeout(40)
        games = games_kept(page)
        for key, level in best.items():
            [game] = [one for one in games if one["key"] == key]
            copies = [one for one in games if one.get("origin") == key]
            assert game["isPlayed"] and max(one["level"] for one in [game, *copies]) >= level
        for game in games:
            # A copy goes when it is taken back, and a deadlocked run has nothing left to keep.
            if game.get("isPlayed") and game["sessions"]:
                best[game["key"]] = 1 if game["status"] == "deadlocked" else game["level"]
    assert len(best) >= 2


def test_the_fourth_form_and_its_backup_open(page, api, tmp_path):
    kept = json.loads((FIXTURES / "browser-v4.json").read_text())
    fill_storage(page, api, kept["storage"])
    page.goto(f"{api.base_url}/play/")
    button(page, "Restore Corner").click()
    button(page, "Continue Two Axes").click()
    says(page, "Room 2 of 10: 0 of 1 matched after 1 flip")  # That flip was waiting.
    assert actions_in(api, session_of(page))[-1] == "A h"
    press(page, "t")
    says(page, "Taken back")
    assert actions_in(api, session_of(page))[-1] == "A v"
    go_home(page)
    button(page, "Edit Draft").click()
    button(page, "Undo").click()
    expect(page.get_by_role("option")).to_have_count(2)
    page.evaluate("localStorage.clear()")
    go_home(page)
    (path := tmp_path / "all.json").write_text(json.dumps(kept["backup"]))
    open_file(page, "Open a save file", path)
    warns(page, "has added 2 games and 1 draft.")
    button(page, "Open Puzzle of 30 Dec 2026").click()
    expect(page.get_by_role("dialog")).to_contain_text("12 moves")
