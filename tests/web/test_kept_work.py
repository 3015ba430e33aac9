"""Removing, restoring and backing up lose nothing and double nothing."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.support.samples import ENDLESS, FIXTURES, P, save_of
from tests.web.pages import (
    actions_in,
    back_up,
    button,
    fill_storage,
    games_kept,
    go_home,
    kept,
    open_file,
    press,
    says,
    session_of,
    visit,
    warns,
)
from tests.web.test_editor import cells, centre, new_room, rooms


def stored_games(count):
    def entry(number):
        save = save_of("gap-flip", [ENDLESS], ["A h"] * (number + 1))
        known = {"format": 1, "game": "gap-flip", "sessions": [], "isPlayed": True, "save": save}
        return json.dumps({**known, "key": f"k{number}", "at": number, "title": f"No. {number}"})

    return {f"flipgames.game.k{number}": entry(number) for number in range(count)}


def test_back_to_a_removed_draft_finds_its_rooms_and_a_change_brings_it_back(page, api):
    new_room(page, api)
    press(page, "w")
    button(page, "Add").click()
    go_home(page)
    button(page, "Remove Untitled").click()
    page.go_back()
    warns(page, "You have removed this draft.")
    page.mouse.click(*centre(page, 3, 3))
    go_home(page)
    expect(page.locator(".list li")).to_have_text([re.compile("2 rooms.*Edit")])


def test_back_to_a_removed_game_lists_it_once(page, api):
    visit(page, api, api.new(P, levels=[ENDLESS]))
    press(page, "h Enter")
    says(page, "after 1 flip")
    go_home(page)
    button(page, re.compile("^Remove")).click()
    for keys, flips, way in ("", 1, "Restore"), ("v Enter", 2, "Continue"):
        page.go_back()
        says(page, "after 1 flip")
        press(page, keys)
        says(page, f"after {flips} flip")
        go_home(page)
        expect(page.locator(".list li")).to_have_text([re.compile(f"{flips} move.*{way}")])


def test_a_double_click_removes_one_and_nothing_goes_until_it_is_deleted(page, api):
    fill_storage(page, api, stored_games(25))
    page.goto(f"{api.base_url}/play/")
    button(page, "Remove No. 24").dblclick()
    expect(page.locator(".removed li")).to_have_count(1)
    page.evaluate("for (let n = 0; n < 23; n++) document.querySelector('.going .remove').click()")
    expect(page.locator(".removed li")).to_have_count(24)
    for answer, left in ("Keep them", 25), ("Delete", 1):
        button(page, "Delete these for good").press("Enter")
        expect(page.get_by_role("dialog")).to_contain_text("Delete 24 items for good?")
        button(page, answer).press("Enter")
        assert len(games_kept(page)) == left


def test_a_restored_game_has_its_own_session_and_is_not_doubled(page, api, tmp_path):
    visit(page, api, old := api.new(P, levels=[ENDLESS]))
    press(page, "h Enter v Enter u")
    says(page, "Undone")
    go_home(page)
    back_up(page, path := tmp_path / "all.json")
    page.evaluate("localStorage.clear()")
    api.act(old, "undo")
    open_file(page, "Open a save file", path)
    button(page, re.compile("^Continue")).click()
    says(page, "after 1 flip")
    assert session_of(page) != old and actions_in(api, old) == []
    go_home(page)
    open_file(page, "Open a save file", path)
    warns(page, "has added 0 games and 0 drafts.")
    path.write_text(json.dumps(save_of("gap-flip", [ENDLESS], ["A h"])))
    open_file(page, "Open a save file", path)
    says(page, "after 1 flip")
    assert len(games_kept(page)) == 1


def test_a_draft_that_was_only_looked_at_is_not_doubled(page, api, tmp_path):
    content = json.loads((FIXTURES / "browser-v4.json").read_text())["backup"]
    del content["drafts"][0]["file"]["levels"][0]["par"]
    (path := tmp_path / "all.json").write_text(json.dumps(content))
    page.goto(f"{api.base_url}/play/")
    open_file(page, "Open a save file", path)
    button(page, "Edit Draft").click()
    says(page, "Par is 1")
    go_home(page)
    open_file(page, "Open a save file", path)
    expect(page.get_by_role("alert").locator("p")).to_have_text(
        "all.json has added 0 games and 0 drafts."
    )


def test_the_editor_returns_to_the_room_that_was_on_show(page, api):
    new_room(page, api)
    press(page, "ArrowRight a ArrowRight ArrowRight ArrowRight Shift+A")
    button(page, "Add").click()
    page.get_by_label("Room to edit").select_option(index=0)
    page.reload()
    says(page, "Par is 1")
    button(page, "Play").click()
    button(page, "Back to the editor").click()
    expect(rooms(page)).to_have_count(2)
    expect(cells(page, "token A")).to_be_visible()


def test_a_removed_draft_whose_key_the_fourth_form_used_again_is_saved(page, api):
    storage = json.loads((FIXTURES / "browser-v4.json").read_text())["storage"]
    [(name, draft)] = [(name, json.loads(one)) for name, one in storage.items() if "draft" in name]
    older = draft | {"file": draft["file"] | {"title": "Older"}}
    removed = {"format": 1, "at": 1, "key": draft["key"], "value": older}
    fill_storage(page, api, {**storage, name.replace("draft", "removed"): json.dumps(removed)})
    page.goto(f"{api.base_url}/play/")
    button(page, "Restore Older").click()
    expect(page.locator(".drafts b")).to_have_count(2)


def test_a_game_that_the_fourth_form_listed_twice_is_one_with_its_save(page, api):
    game = json.loads(stored_games(1)["flipgames.game.k0"]) | {"sessions": ["shared"]}
    older = game | {"key": "old", "checkpoint": game["save"]}
    removed = {"format": 1, "at": 1, "key": "old", "value": older}
    stored = {"flipgames.game.k0": game, "flipgames.removed.old": removed}
    fill_storage(page, api, {name: json.dumps(value) for name, value in stored.items()})
    page.goto(f"{api.base_url}/play/")
    expect(page.locator(".list li")).to_have_count(1)
    assert [one["checkpoint"] for one in games_kept(page)] == [game["save"]]


@pytest.mark.parametrize("source", ["storage", "backup"])
def test_the_fifth_form_and_its_backup_open(page, api, tmp_path, source):
    old = json.loads((FIXTURES / "browser-v5.json").read_text())
    fill_storage(page, api, old["storage"] if source == "storage" else {})
    page.goto(f"{api.base_url}/play/")
    if source == "backup":
        (path := tmp_path / "all.json").write_text(json.dumps(old["backup"]))
        open_file(page, "Open a save file", path)
        warns(page, "has added 2 games and 1 draft.")
    else:
        expect(button(page, "Restore Corner")).to_be_visible()
        expect(page.locator(".going li", has_text="31 Dec 2026")).to_contain_text(
            "No score · 1 move"
        )
    expect(page.locator(".going li", has_text="Puzzle of 1 Jan 2027")).to_contain_text("3 moves")
    assert kept(page, "player") == old["backup"]["player"]
    button(page, "Continue Two Axes").click()
    says(page, "Room 2 of 10: 0 of 1 matched after 1 flip")  # That flip was waiting.
    press(page, "l")
    says(page, "after 0 flips")
    go_home(page)
    button(page, "Edit Draft").click()
    says(page, "Par is 1")
