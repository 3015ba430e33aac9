"""Input is played once, in order, on the position that it was meant for; or the player is told."""

import shutil

import pytest
from playwright.sync_api import expect

from tests.support.api import eventually
from tests.support.processes import flipgames, free_port
from tests.support.samples import ENDLESS, MIRROR, G, P
from tests.web.pages import (
    actions_in,
    button,
    fault,
    games_kept,
    press,
    says,
    session_of,
    visit,
    warns,
)

OPEN = {"obstacles": ["ceiling", "ceiling", "floor", "floor", "floor"]}
WAY = ["advance", "advance", "flip-advance"]
ACT = "gravity_flip_act"


@pytest.mark.parametrize("name", ["rate_limited", "request_timeout", "drop_reply"])
def test_a_move_that_fails_is_tried_again_before_the_next(page, api, name):
    session = api.new(G, levels=[OPEN])
    visit(page, api, session)
    fault(api, name, ACT, times=2)
    press(page, "a a f")
    says(page, "column 4")
    assert actions_in(api, session) == WAY
    expect(page.get_by_role("alert")).to_be_empty()


@pytest.mark.parametrize("trouble", ["store_unavailable", "drop_reply", "the session is lost"])
@pytest.mark.parametrize(
    ("game", "level", "keys", "way"),
    [(G, OPEN, "a a f", WAY), (P, ENDLESS, "h Enter v Enter u", ["A h"])],
    ids=["gravity-flip", "gap-flip"],
)
def test_waiting_moves_outlast_a_reload(page, api, trouble, game, level, keys, way):
    session = api.new(game, levels=[level])
    visit(page, api, session)
    eventually(lambda: games_kept(page))
    operation = ACT if game == G else "gap_flip_act"
    fault(api, trouble if "_" in trouble else "server_busy", operation, times=1000)
    press(page, keys)
    warns(page, "Still trying")
    address = page.url
    page.goto(f"{api.base_url}/play/icon.svg")
    api.delete("/test/faults")
    if "lost" in trouble:
        api.delete(session)
    page.goto(address)
    eventually(
        lambda: page.wait_for_timeout(20) or api.get(session_of(page)).json().get("version") == 3
    )
    assert actions_in(api, session_of(page)) == way


@pytest.mark.own_window
def test_input_that_waited_for_its_turn_is_played_in_a_rebuilt_session(page, api):
    session, held = api.new(P, levels=[ENDLESS]), []
    page.route_web_socket("**/ws", lambda socket: None)  # So only a move finds the session gone.
    visit(page, api, session)
    eventually(lambda: games_kept(page))
    page.route("**/save", lambda route: held.append(route), times=1)
    press(page, "k h Enter v Enter")
    api.delete(session)
    eventually(lambda: page.wait_for_timeout(20) or held)[0].continue_()
    says(page, "after 2 flips")
    assert actions_in(api, session_of(page)) == ["A h", "A v"]


def test_a_refusal_stops_the_queue_and_says_so(page, api):
    session = api.new(G, levels=[OPEN])
    visit(page, api, session)
    fault(api, "malformed_request", ACT, delay_ms=1500)
    press(page, "a a f")
    warns(page, "What you did after that was not played.")
    assert actions_in(api, session) == []


@pytest.mark.parametrize("name", ["rate_limited", "internal_error", "host_not_allowed"])
def test_a_page_that_cannot_load_its_game_does_not_call_it_gone(page, api, name):
    session_id = api.new(G).rpartition("/")[2]
    # Every operation fails, because the session's stream would bring the game as well as a read.
    fault(api, name, None, session_id=session_id, times=1000)
    page.goto(f"{api.base_url}/play/#gravity-flip/{session_id}")
    warns(page, "Still trying")
    api.delete("/test/faults")
    says(page, "Level 1 of 5")


def test_queued_moves_do_not_land_on_another_tabs_position(page, api):
    session = api.new(G, levels=[OPEN])
    visit(page, api, session)
    fault(api, "store_unavailable", ACT, times=1000)
    press(page, "a a f")
    warns(page, "Still trying")
    api.post(f"{session}/batch", json={"actions": ["advance"]})
    api.delete("/test/faults")
    warns(page, "changed elsewhere")
    assert actions_in(api, session) == ["advance"]
    press(page, "a")
    says(page, "column 3")


def test_moves_that_are_queued_when_the_player_goes_back_are_sent(page, api):
    session = api.new(G, levels=[OPEN])
    page.goto(f"{api.base_url}/play/")
    visit(page, api, session)
    fault(api, "store_unavailable", ACT, times=1000)
    press(page, "a a f")
    page.evaluate("history.back()")
    expect(button(page, "Open a save file")).to_be_visible()
    warns(page, "your moves will be sent in order")
    api.delete("/test/faults")
    eventually(lambda: actions_in(api, session) == WAY)
    expect(page).to_have_title("flipgames")


def test_the_page_follows_a_server_back_to_an_older_backup(page, serve, tmp_path):
    port, live = free_port(), tmp_path / "live" / "games.db"
    live.parent.mkdir()
    api = serve("--port", port, "--store", f"sqlite:///{live}")
    session = api.new(G, levels=[OPEN])
    api.act(session, "advance")
    assert flipgames("backup", "--store", f"sqlite:///{live}", tmp_path / "old.db").returncode == 0
    visit(page, api, session)
    press(page, "a f")
    says(page, "column 4")
    api.kill()
    shutil.rmtree(live.parent)
    serve("--port", port, "--store", f"sqlite:///{tmp_path / 'old.db'}")
    says(page, "column 2")
    press(page, "a")
    says(page, "column 3")


def test_a_held_enter_presses_a_button_once(page, api):
    session = api.new(G, levels=[OPEN])
    visit(page, api, session)
    button(page, "Advance").focus()
    for _ in range(4):
        page.keyboard.down("Enter")
    page.keyboard.up("Enter")
    press(page, "k")
    says(page, "Saved")
    assert actions_in(api, session) == ["advance"]


def test_a_double_click_leaves_one_room_and_enter_after_a_hint_plays_it(page, api):
    session, hints = api.new(P, levels=[MIRROR] * 2), []
    page.on("request", lambda request: request.url.endswith("/hint") and hints.append(request))
    visit(page, api, session)
    for way_out, said in ("Next room", "Get A onto its square"), ("Finish", "Well played"):
        fault(api, "delay", "gap_flip_get_hint", delay_ms=300)
        button(page, "Hint").click()
        press(page, "Enter")
        fault(api, "delay", "gap_flip_act", delay_ms=300, times=2)
        button(page, way_out).dblclick()
        says(page, said)
    expect(page.get_by_role("dialog")).to_be_visible()
    assert (actions_in(api, session), len(hints)) == (["A h", "next-room", "A h", "finish"], 2)
    says(page, "Well played")


@pytest.mark.parametrize(
    "keys",
    [
        [("1", "Digit1"), ("\u0440", "KeyH")],
        [("1", "Digit1"), ("\u0397", "KeyH")],
        [("&", "Digit1"), ("\u00e9", "KeyV"), ("h", "KeyJ")],
    ],
    ids=["Russian", "Greek", "Latin"],
)
def test_other_scripts_go_by_position_and_latin_letters_by_themselves(page, api, keys):
    visit(page, api, api.new(P, levels=[ENDLESS]))
    press(page, "8")
    for key, code in keys:
        page.locator(".game").dispatch_event("keydown", {"key": key, "code": code})
    says(page, "The horizontal flip swaps gaps of 0 and 3. Select the outline")


def test_a_slow_answer_and_a_slow_start_show_a_sign_of_waiting(page, api):
    sign = page.get_by_text("Waiting for the server")
    page.goto(f"{api.base_url}/play/")
    fault(api, "delay", "gravity_flip_create_session", delay_ms=2500)
    button(page, "Generate").first.click()
    expect(sign).to_be_in_viewport()
    says(page, "column 1")
    expect(sign).to_be_hidden()
    fault(api, "delay", ACT, delay_ms=2500)
    press(page, "a")
    expect(sign).to_be_in_viewport()
