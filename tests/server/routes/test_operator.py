"""What an operator can do with contests and players, and the calendar."""

import subprocess
from datetime import UTC, date, datetime, timedelta
from uuid import uuid4

import pytest

from flipgames import sim
from flipgames.client import Client
from flipgames.engine.fields import visible
from flipgames.service.days import Calendar
from flipgames.stores.sqlite.backup import back_up
from tests.server.routes.test_contests import KEY, enter, new_contest, table
from tests.support.api import refused
from tests.support.clock import DAY, TTL, from_now
from tests.support.samples import MIRROR, STAIRS, G, P

HOUR = 3600


def operate(serve, store, *flags):
    """Two servers where the store allows it. Each request has the key."""
    first = serve("--store", store, "--api-key", "key", *flags)
    second = first if store == "memory" else serve("--store", store, "--api-key", "key", *flags)
    first.headers.update(KEY), second.headers.update(KEY)
    return first, second


def entry_of(api, contest, session):
    return f"{contest}/entries/{api.get(f'{session}/standing').json()['entry_id']}"


def test_the_life_of_a_contest(serve, any_store):
    api, other = operate(serve, any_store)
    cup = f"{P}/contests/cup"
    for _ in range(2):
        api.put(cup, json={"generate": {}, "name": "Cup"}).raise_for_status()
        session = enter(other, cup, "jump", player="org/1", name="One")
    assert table(api, cup, "name", "player", "status") == [["One", "org/1", "playing"]]
    assert api.put(cup, json={"levels": [MIRROR]}).json()["total"] == 0
    refused(other.act(session, "A h"), "contest_closed")
    again = enter(other, cup, "A v", "A h", player="org/1", name="One")
    idle = enter(other, cup, "A v", "A v", player="2")
    refused(api.get(f"{session}/standing"), "entry_not_found")
    assert api.put(cup, json={"levels": [MIRROR], "name": "Mug"}).json()["total"] == 2
    assert api.put(cup, json={"levels": [{**MIRROR, "name": "Renamed"}]}).json()["total"] == 2
    entry = entry_of(api, cup, again)
    assert api.patch(entry, json={"name": "Uno"}).json()["name"] == "Uno"
    assert table(other, cup, "name", "status") == [["Uno", "won"], [None, "playing"]]
    refused(api.get(entry), "not_permitted")

    other.act(idle, "A v")
    assert api.patch(cup, json={"closes_at": "now"}).json()["closed"]
    refused(other.act(idle, "A h"), "contest_closed")
    assert other.post(f"{again}/share").is_success
    for one in again, idle:
        assert other.get(entry_of(api, cup, one)).json() == api.get(f"{one}/record").json()
    refused(api.patch(cup, json={"closes_at": from_now(DAY)}), "contest_closed")
    for level in MIRROR, STAIRS:
        refused(api.put(cup, json={"levels": [level]}), "contest_closed")
    assert api.get(f"{entry}/replay").is_success and api.get(cup).json()["total"] == 2

    api.put(f"{P}/contests/later", json={"levels": [STAIRS], "opens_at": from_now(DAY)})
    refused(other.post(f"{P}/contests/later/entries"), "contest_not_open")
    with Client(other.url, api_key="key") as client:
        game = client.gap_flip
        today = game.standing(game.enter("today", player="org/1")).contest_id
        first = game.contests(limit=2)
        assert [one.id for one in first.contests] == [today, "cup"]
        assert [one.id for one in game.contests(cursor=first.next_cursor).contests] == ["later"]
        newest = game.entries("org/1", limit=1)
        [older] = game.entries("org/1", cursor=newest.next_cursor).entries
        assert (newest.entries[0].contest_id, older.contest_id, older.rank) == (today, "cup", 1)
        for contest in "cup", "today":
            game.delete_contest(contest)
            refused(api.get(f"{P}/contests/{contest}"), "contest_not_found")
        assert [one.id for one in game.contests().contests] == ["later"]
        assert game.put_contest("today", levels=[MIRROR]).total == 0
        assert game.act(game.enter("today", player="org/1"), "A h").outcome == "solved"


def test_erasing_or_removing_leaves_no_name(serve, any_store, tmp_path):
    api, other = operate(serve, any_store)
    contests = [new_contest(api), f"{G}/contests/today"]
    sessions = [enter(api, one, player="gone", name="Erased Name") for one in contests]
    api.delete(sessions[1])
    kept = enter(api, contests[0], player="gone too", name="Stays")
    assert other.delete("/v1/players/gone").status_code == 204
    for session in sessions:
        for route in "", "/record", "/standing":
            refused(api.get(session + route), "session_not_found")
    assert [table(api, one, "name") for one in contests] == [[["Stays"]], []]
    assert api.get(f"{P}/players/gone/entries").json()["entries"] == []
    assert api.act(kept, "A h").json()["outcome"] == "solved"
    contest = new_contest(api)
    api.delete(entry_of(api, contest, enter(api, contest, "A h", name="Removed Name")))
    if any_store.startswith("sqlite"):
        back_up(tmp_path / any_store.removeprefix("sqlite:///"), copy := tmp_path / "copy")
    elif any_store.startswith("redis:"):
        cli, copy = ["redis-cli", "-u", any_store], tmp_path / "copy"
        subprocess.run([*cli, "CONFIG", "SET", "rdbcompression", "no"], check=True)
        subprocess.run([*cli, "CONFIG", "SET", "repl-diskless-sync-delay", "0"], check=True)
        subprocess.run([*cli, "--rdb", copy], check=True)
    else:
        return
    stored = copy.read_bytes()
    assert b"Stays" in stored
    assert not [text for text in (b"Erased Name", b"Removed Name", b'"gone"') if text in stored]


def test_a_player_can_go_on_until_the_close_and_a_removed_one_never(serve, any_store, clock):
    api, _ = operate(serve, any_store, "--session-ttl", TTL, "--scorecard-ttl", 2 * TTL)
    contest = new_contest(api, levels=[STAIRS], closes_at=from_now(4 * TTL))
    far = new_contest(api, levels=[STAIRS], closes_at="8000-01-01T00:00:00Z")
    session, anonymous = enter(api, contest, "A h", player="1"), enter(api, contest)
    api.delete(entry_of(api, contest, enter(api, contest, player="rude")))
    position = api.get(session).json()
    api.patch(contest, json={"closes_at": from_now(12 * TTL)}).raise_for_status()
    clock.advance(9 * TTL)
    refused(api.get(anonymous), "session_not_found")
    assert api.post(f"{contest}/entries", json={"player": "1"}).json() == position
    refused(api.post(f"{contest}/entries", json={"player": "rude"}), "already_entered")
    assert api.act(session, "undo").is_success and api.get(far).is_success


def test_a_day_takes_entries_until_midnight_and_closes_an_hour_later(serve, clock):
    clock.jump_past_midnight(60)
    api, key = serve(), {"Idempotency-Key": str(uuid4())}
    today = f"{P}/contests/today"
    first, session = api.get(today).json(), enter(api, today, headers=key)
    save = api.get(f"{session}/save").json()
    [level] = save["levels"]
    twin = {**level, "name": "Twin", "start": level["start"][::-1], "goal": level["goal"][::-1]}
    copy = api.new(P, levels=[twin])

    def ways_to_solve():
        yield api.get(f"{copy}/hint")
        yield api.get(f"{copy}/replay?distances=true")
        yield api.post(f"{P}/levels/check", json={"levels": [MIRROR, twin]})
        yield api.post(f"{P}/replay", json={"save": save, "distances": True})

    assert api.get(f"{api.new(P, levels=[MIRROR])}/hint").is_success
    clock.advance(DAY - HOUR)
    api.get(session), api.get(copy)
    clock.advance(HOUR)
    for answer in ways_to_solve():
        refused(answer, "hints_disabled")
    assert enter(api, today, headers=key) == session
    assert api.get(today).json()["id"] > first["id"]
    refused(api.post(f"{P}/contests/{first['id']}/entries"), "contest_closed")
    api.post(f"{session}/batch", json={"actions": sim.start("gap-flip", save=save).solution()})
    assert table(api, f"{P}/contests/{first['id']}", "status") == [["won"]]
    clock.advance(HOUR)
    refused(api.act(session, "undo"), "contest_closed")
    assert all(answer.is_success for answer in ways_to_solve())


def test_next_week_can_be_planned(serve, clock):
    clock.jump_past_midnight(60)
    api, _ = operate(serve, "memory", "--public")
    day = date.fromisoformat(api.get(f"{P}/contests/today").json()["id"]) + timedelta(2)
    api.put(planned := f"{P}/contests/{day}", json={"levels": [MIRROR]}).raise_for_status()
    refused(api.put(f"{P}/contests/2030-02-30", json={"levels": [MIRROR]}), "invalid_request")
    refused(api.put(f"{P}/contests/2020-02-03", json={"levels": [MIRROR]}), "contest_closed")
    del api.headers["Authorization"]
    refused(api.post(f"{planned}/entries"), "contest_not_open")
    assert api.get(planned).json()["levels"] is None
    clock.advance(2 * DAY)
    enter(api, f"{P}/contests/today", "A h")
    assert table(api, planned, "score") == [[1]]


@pytest.mark.parametrize(
    ("zone", "day", "hours"),
    [
        ("America/New_York", date(2027, 3, 14), 23),
        ("America/New_York", date(2027, 11, 7), 25),
        ("America/Havana", date(2027, 3, 14), 23),  # Its summer time skips midnight itself.
    ],
)
def test_a_change_of_summer_time_leaves_no_gap(zone, day, hours, monkeypatch):
    calendar = Calendar(zone)
    start, end = calendar.end_of(day - timedelta(1)), calendar.end_of(day)
    assert end - start == hours * HOUR
    for moment, days in (start - 1, -1), (start, 0), (end - 1, 0), (end, 1):
        monkeypatch.setattr("time.time", lambda moment=moment: moment)
        assert calendar.today() == day + timedelta(days)


def test_a_change_of_zone_leaves_no_time_without_a_puzzle(serve, clock, tmp_path):
    clock.jump_past_midnight(DAY - 60)
    store, today = ("--store", f"sqlite:///{tmp_path}/games.db"), f"{P}/contests/today"
    first = serve(*store).get(today).json()
    west = serve(*store, "--day-zone", "america/new_york")
    assert west.get(today).json() == first
    clock.advance(120)
    enter(west, today)
    second = west.get(today).json()
    assert date.fromisoformat(second["id"]) == date.fromisoformat(first["id"]) + timedelta(1)
    assert datetime.fromisoformat(second["day_ends_at"]).astimezone(UTC).hour in (4, 5)


def test_a_standing_says_when_the_run_is_lost(api):
    body = {"levels": [{"obstacles": ["floor", "floor"]}], "max_actions": 5}
    contest = api.post(f"{G}/contests", json=body).headers["location"]
    session = enter(api, contest, "advance", "flip-advance", "flip-advance")
    assert table(api, contest, "status") == [["lost"]]
    api.post(f"{session}/restart")
    assert table(api, contest, "status") == [["playing"]]
    api.act(session, "jump")
    assert table(api, contest, "status") == [["lost"]]


def test_a_name_that_shows_nothing_is_none(api):
    for name in "\u200b \u200b", "\u3164", "\u2800\ufe0f", "\u200d", "\U000e0041":
        assert visible(name) is None
    contest, family = new_contest(api), "\U0001f469\u200d\U0001f467"
    enter(api, contest, name="\u3164"), enter(api, contest, name=family)
    assert sorted(table(api, contest, "name"), key=str) == [[family], [None]]


@pytest.mark.parametrize("store", ["memory", "sqlite"])
def test_what_strangers_leave_blocks_no_game(serve, store, tmp_path):
    url = store if store == "memory" else f"sqlite:///{tmp_path}/games.db"
    api = serve("--store", url, "--api-key", "key", "--public", "--max-sessions", 4)
    left = [api.new(P, ranked={}, levels=[MIRROR]) for _ in range(4)]
    for session in left:
        api.delete(session)
    full = refused(api.post(f"{P}/sessions", json={"ranked": {}}), "server_full")
    assert "results" in full["detail"]
    api.new(P), enter(api, f"{P}/contests/today"), enter(api, new_contest(api, KEY), headers=KEY)
    assert all(api.get(f"{session}/record").is_success for session in left)


def test_strangers_contests_take_only_their_share_of_memory(serve):
    api = serve("--memory-budget", 2)
    body = {"levels": [{**MIRROR, "name": "x" * 80}] * 100, "closes_at": "8000-01-01T00:00:00Z"}
    while (answer := api.post(f"{P}/contests", json=body)).is_success:
        pass
    refused(answer, "server_full")
    api.new(P), enter(api, f"{P}/contests/today")
