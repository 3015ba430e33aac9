"""Races and lost answers, against a real server."""

from concurrent.futures import ThreadPoolExecutor
from uuid import uuid4

import httpx
import pytest

from tests.support.api import OPERATIONS, Api, refused
from tests.support.proxy import lose_every_other, proxy
from tests.support.samples import ENDLESS, G, P, save_of
from tests.support.streams import socket


def race(request, clients=16):
    with ThreadPoolExecutor(clients) as pool:
        return list(pool.map(lambda _: request(), range(clients)))


def test_races_on_every_store(serve, any_store):
    api = serve("--store", any_store)
    session = api.new(P, levels=[ENDLESS])

    guarded = race(lambda: api.act(session, "A h", expected_version=0))
    assert sorted(answer.status_code for answer in guarded) == [200] + [409] * 15
    assert {answer.json()["session"]["version"] for answer in guarded} == {1}

    keyed = race(lambda: api.act(session, "A h", key="once", expected_version=1))
    assert {answer.text for answer in keyed} == {keyed[0].text}
    assert keyed[0].json()["session"]["version"] == 2

    unguarded = race(lambda: api.act(session, "A h"))
    assert sorted(answer.json()["session"]["version"] for answer in unguarded) == list(range(3, 19))

    key = {"Idempotency-Key": str(uuid4())}
    created = race(lambda: api.post(f"{P}/sessions", json={"generate": {"seed": 1}}, headers=key))
    assert len({(answer.status_code, answer.text) for answer in created}) == 1
    assert api.metric("flipgames_sessions") == 2


@pytest.mark.parametrize(
    ("route", "body"),
    [
        ("actions", {"action": "A h"}),
        ("batch", {"actions": ["A h", "A v", "A h"]}),
        ("restart", {}),
        ("load", {"save": save_of("gap-flip", [ENDLESS], ["A h"])}),
    ],
)
def test_a_retry_after_a_lost_answer_applies_nothing(api, flipgames_url, route, body):
    session = api.new(P, levels=[ENDLESS])
    request = {"json": {**body, "expected_version": 0}, "headers": {"Idempotency-Key": "k"}}
    with proxy(flipgames_url, lose_every_other()) as url, Api(url) as lossy:
        with pytest.raises(httpx.RemoteProtocolError):
            lossy.post(f"{session}/{route}", **request)
        applied = api.get(session).json()
        assert lossy.post(f"{session}/{route}", **request).json()["session"] == applied
    assert api.get(session).json() == applied
    assert applied["version"] == 1


def test_spacing_and_field_order_do_not_make_another_request_but_a_route_does(api):
    session = api.new(P, levels=[ENDLESS])
    first = api.act(session, "A h", key="k", expected_version=0)
    headers = {"Idempotency-Key": "k", "Content-Type": "application/json"}
    again = api.post(
        f"{session}/actions", content='{ "expected_version" : 0,\n"action":"A h"}', headers=headers
    )
    assert again.content == first.content
    refused(api.post(f"{session}/restart", headers=headers), "idempotency_key_reused")


def test_a_forks_key_outlives_its_parent_and_belongs_to_it(api):
    parent, other, key = api.new(P), api.new(P), str(uuid4())
    first = api.post(f"{parent}/fork", headers={"Idempotency-Key": key})
    api.delete(parent)
    assert api.post(f"{parent}/fork", headers={"Idempotency-Key": key.upper()}).text == first.text
    assert (
        api.post(f"{other}/fork", headers={"Idempotency-Key": key}).json()["id"]
        != first.json()["id"]
    )


@pytest.mark.parametrize("key", [b"", b"x" * 256, "é".encode()])
def test_a_bad_key_is_refused_and_applies_nothing(api, key):
    session = api.new(P)
    answer = api.post(
        f"{session}/actions", json={"action": "A h"}, headers={"Idempotency-Key": key}
    )
    assert "Idempotency-Key" in refused(answer, "invalid_request")["detail"]
    assert api.get(session).json()["version"] == 0


@pytest.mark.parametrize("route", [f"{P}/sessions", "{}/fork", "{}/restart"])
def test_a_key_in_quotes_is_the_same_key(api, route):
    path, key = route.format(api.new(P)), str(uuid4())
    first, again = (api.post(path, headers={"Idempotency-Key": k}) for k in (f'"{key}"', key))
    assert first.is_success
    assert again.content == first.content


KEYED = [
    (path, operation)
    for path, _, operation in OPERATIONS
    if any(one["name"] == "Idempotency-Key" for one in operation.get("parameters", ()))
]


@pytest.mark.parametrize(("path", "operation"), KEYED, ids=[one["operationId"] for _, one in KEYED])
def test_every_operation_that_publishes_a_key_honours_it(api, path, operation):
    session = api.new(G if path.startswith(G) else P)
    url = path.format(session_id=session.rpartition("/")[2], contest_id="today")
    body = operation["requestBody"]["content"]["application/json"]["examples"]["example"]["value"]
    request = {"json": body, "headers": {"Idempotency-Key": str(uuid4())}}
    first = api.post(url, **request)
    api.post(f"{session}/restart")
    assert first.is_success
    again = api.post(url, **request)
    assert again.content == first.content != api.post(url, json=body).content
    assert [one.headers.get("idempotent-replayed") for one in (first, again)] == [None, "true"]


def test_a_frame_and_a_post_can_each_retry_the_other(api):
    session = api.new(P, levels=[ENDLESS])
    first = api.act(session, "A h", key="one").json()
    with socket(api, session) as frames:
        next(frames)
        frame = {"type": "action", "action": "A h", "idempotency_key": "one"}
        assert frames.ask(frame) == {"type": "result", "replayed": True, **first}
        assert frames.ask({**frame, "action": "A v"})["code"] == "idempotency_key_reused"
        restarted = frames.ask({"type": "restart", "idempotency_key": "two"})
    again = api.post(f"{session}/restart", headers={"Idempotency-Key": "two"}).json()
    assert (again["session"], again["session"]["version"]) == (restarted["session"], 2)


def test_a_repeated_frame_says_so_and_a_first_one_does_not(api):
    session = api.new(P)
    with socket(api, session) as frames:
        next(frames)
        first, second = (frames.ask({"type": "restart", "idempotency_key": "k"}) for _ in range(2))
    assert "replayed" not in first and second == first | {"replayed": True}
