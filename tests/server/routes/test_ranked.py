from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from hashlib import sha256
from uuid import uuid4

import pytest

from tests.support.api import fits, refused
from tests.support.clock import TTL
from tests.support.samples import ENDLESS, MIRROR, G, P, on_a_cluster_too, save_of
from tests.support.streams import socket

ROOM = {**MIRROR, "par": 1}


def play(api, session, *actions):
    return api.post(f"{session}/batch", json={"actions": actions})


def record(api, session):
    return api.get(f"{session}/record").json()


def levels(api, session):
    return [
        (level["cleared"], level["actions"], level["par"])
        for level in record(api, session)["levels"]
    ]


def test_nothing_helps_a_ranked_player(api):
    session, save = api.new(P, ranked={}), save_of("gap-flip", [MIRROR], ["A h"])
    for answer in (
        api.get(f"{session}/hint"),
        api.post(f"{session}/preview", json={"action": "A h"}),
        api.post(f"{session}/fork"),
        api.post(f"{session}/load", json={"save": save}),
    ):
        refused(answer, "ranked_session")
    untouched = {"actions": 0, "max_actions": 10_000, "score": 0, "last_action_at": None}
    assert record(api, session).items() >= untouched.items()
    refused(api.get(f"{api.new(P)}/record"), "not_ranked")
    body = {"save": save, "ranked": {}}
    problem = refused(api.post(f"{P}/sessions", json=body), "invalid_request")
    assert problem["errors"][0]["pointer"] == "/ranked"
    assert not fits("GapFlipCreateRequest", body)


def test_every_way_in_counts_once_and_retries_and_refusals_do_not(two_servers):
    api, other = two_servers
    session = api.new(P, levels=[ENDLESS], ranked={"max_actions": 10})
    api.act(session, "jump")
    assert api.act(session, "A h", key="once").json() == other.act(session, "A h", "once").json()
    refused(other.act(session, "A h", expected_version=0), "version_conflict")
    refused(api.act(session, 5), "invalid_request")
    play(other, session, "A v", "undo", "B h")
    play(other, session)
    api.post(f"{session}/restart")
    step = {"session_id": session.rpartition("/")[2], "action": "undo"}
    other.post(f"{P}/steps", json={"steps": [step]})
    with socket(api, session) as frames:
        next(frames)
        frames.ask({"type": "restart"})
        frames.ask({"type": "action", "action": "jump"})
        assert record(other, session)["actions"] == 9
        assert (
            "1 of its 10"
            in refused(play(api, session, "A h", "A v"), "action_limit_reached")["detail"]
        )
        last = other.act(session, "A v", key="last").json()
        assert next(frames)["session"] == last["session"]
        assert frames.ask({"type": "restart"})["code"] == "action_limit_reached"
    assert api.act(session, "A v", key="last").json() == last
    assert refused(api.act(session, "jump"), "action_limit_reached")["session"] == last["session"]
    assert levels(api, session) == [(True, 10, 1)]


def test_racing_requests_cannot_pass_the_limit(two_servers):
    session = two_servers[0].new(P, levels=[ENDLESS], ranked={"max_actions": 15})
    with ThreadPoolExecutor(8) as pool:
        answers = pool.map(lambda api: api.act(session, "B h").status_code, two_servers * 20)
    assert sorted(answers) == [200] * 15 + [409] * 25


def test_a_level_counts_actions_only_until_it_is_first_cleared(api):
    session = api.new(P, levels=[ROOM] * 3, ranked={})
    play(api, session, "undo", "A h", "undo", "A h", "next-room", "A v", "A v", "A v")
    assert levels(api, session) == [(True, 2, 1), (False, 3, 1), (False, 0, 1)]
    assert record(api, session)["score"] == pytest.approx(1 / 6)
    play(api, session, "A h", "next-room", "A h")
    assert record(api, session)["completed"] is False
    play(api, session, "finish")
    api.post(f"{session}/restart")
    assert levels(api, session) == [(True, 2, 1), (True, 4, 1), (True, 1, 1)]
    final = record(api, session)
    assert (final["actions"], final["completed"]) == (13, True)
    assert final["score"] == pytest.approx(1.75 / 3)
    times = [datetime.fromisoformat(final[name]) for name in ("started_at", "last_action_at")]
    assert datetime.now(UTC) - timedelta(hours=1) < times[0] <= times[1] <= datetime.now(UTC)


def test_playing_a_cleared_corridor_again_is_charged_to_no_level(api):
    session = api.new(G, levels=[{"obstacles": ["ceiling"]}] * 2, ranked={})
    play(api, session, "advance", "flip-advance")
    api.post(f"{session}/restart")
    play(api, session, "advance", "advance")
    assert levels(api, session) == [(True, 1, 1), (True, 3, 1)]
    assert record(api, session)["actions"] == 5


def test_the_digest_is_of_the_puzzles_however_they_were_written(api):
    def digest(level):
        return record(api, api.new(P, levels=[level], ranked={}))["levels_digest"]

    text = b'{"game":"gap-flip","levels":[{"goal":[".A"],"par":1,"start":["A."]}]}'
    assert digest({"start": ["A."], "goal": [".A"], "par": 1}) == sha256(text).hexdigest()
    untidy = {"par": 1.0, "name": "Any", "goal": [" .a"], "start": ["a. "]}
    assert digest(untidy) == sha256(text).hexdigest() != digest({"start": [".A"], "goal": ["A."]})


@pytest.mark.parametrize("shared_store", ["sqlite", "redis"], indirect=True)
def test_a_record_outlives_its_server_and_the_rewriting_of_its_journal(serve, shared_store):
    api = serve("--store", shared_store)
    session = api.new(P, levels=[ENDLESS], ranked={"max_actions": 30_000})
    for _ in range(30):
        play(api, session, *["A h", "undo"] * 500)
    before = record(api, session)
    api.kill()
    api = serve("--store", shared_store)
    assert (record(api, session), before["actions"]) == (before, 30_000)
    refused(api.act(session, "A h"), "action_limit_reached")
    refused(api.get(f"{session}/hint"), "ranked_session")


def test_a_record_is_kept_after_its_session_is_deleted_or_has_expired(serve, any_store, clock):
    api = serve("--store", any_store, "--session-ttl", TTL, "--scorecard-ttl", 3 * TTL)
    card = api.post(f"{P}/scorecards", json={"levels": [ROOM]}).json()
    deleted, expired, plain = api.new(P, ranked={}), api.new(P, ranked={}), api.new(P)
    sessions = deleted, expired, f"{P}/sessions/{card['sessions'][0]}"
    ids = [session.rpartition("/")[2] for session in sessions]
    for session in sessions:
        play(api, session, "A v", "A h")
    before = [record(api, session) for session in sessions]
    api.delete(deleted)
    clock.advance(1.1 * TTL)
    assert [record(api, session) for session in sessions] == before
    for session, id in zip(sessions, ids, strict=True):
        refused(api.get(session), "session_not_found")
        refused(api.get(f"{G}/sessions/{id}/record"), "session_not_found")
        refused(api.get(f"{P}/scorecards/{id}"), "scorecard_not_found")
    for other in plain, f"{P}/sessions/{card['id']}":
        refused(api.get(f"{other}/record"), "session_not_found")
    for kept in ["record", "record", "record"], ["problem", "record", "record"], ["problem"] * 3:
        answer = api.post(f"{P}/records", json={"session_ids": ids}).json()
        assert [one["type"] for one in answer["records"]] == kept
        clock.advance(2.4 * TTL)


@on_a_cluster_too
def test_a_creates_key_cannot_replace_a_poor_record(two_servers):
    api, other = two_servers
    create = {"json": {"ranked": {}}, "headers": {"Idempotency-Key": str(uuid4())}}
    session = api.post(f"{P}/sessions", **create).headers["location"]
    api.act(session, "jump")
    api.delete(session)
    refused(other.post(f"{P}/sessions", **create), "idempotency_key_reused")
    assert record(other, session)["actions"] == 1


@pytest.mark.parametrize("any_store", ["memory", "sqlite"], indirect=True)
def test_kept_records_are_bounded(serve, any_store):
    api = serve("--store", any_store, "--max-sessions", 2)
    for _ in range(2):
        api.delete(api.new(P, ranked={}))
    refused(api.post(f"{P}/sessions", json={"ranked": {}}), "server_full")
    assert api.new(P)
