from base64 import urlsafe_b64decode, urlsafe_b64encode
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from tests.support.api import OPERATIONS, refused
from tests.support.samples import ENDLESS, G, P, on_a_cluster_too
from tests.support.streams import events, news, socket

SHARED = f"{P}/shared/{{share_id}}"
VIEWS = [
    path.removeprefix(SHARED)
    for path, *_ in OPERATIONS
    if path.startswith(SHARED) and not path.endswith(("/events", "/permissions"))
]


def share(api, session):
    return api.post(f"{session}/share").json()["url"]


def id_in(path):
    return path.rpartition("/")[2]


def test_a_link_shows_all_that_its_session_does_but_the_id(two_servers):
    api, other = two_servers
    session = api.new(P, ranked={})
    link = share(api, session)
    api.act(session, "A h")
    assert {*VIEWS} >= {"", "/board", "/progress", "/record", "/save"}
    for view in VIEWS:
        own, shown = api.get(session + view), other.get(link + view)
        assert shown.status_code == 200
        assert shown.content == own.content.replace(id_in(session).encode(), id_in(link).encode())
        assert id_in(session) not in str(shown.headers)
    assert urlsafe_b64decode(id_in(session) + "==")[:4] not in urlsafe_b64decode(id_in(link))


def test_a_link_changes_nothing(api):
    session = api.new(P)
    link = share(api, session)
    answers = [api.delete(link), api.get(f"{link}/hint"), api.get(f"{link}/record")]
    for path in link, link.replace("shared", "sessions"):
        answers += [api.post(f"{path}/{route}") for route in ("restart", "fork", "share")]
    assert [one.status_code for one in answers] == [405, 404, 409, *[404] * 6]
    assert not [one for one in answers if id_in(session) in one.text]
    with socket(api, link) as frames:
        assert next(frames)["session"]["id"] == id_in(link)
        problem = frames.ask({"type": "restart", "expected_version": 9, "request_id": 1})
        assert (problem["code"], problem["request_id"]) == ("read_only", 1)
    assert api.get(session).json()["version"] == 0


@on_a_cluster_too
def test_a_link_stays_the_same_until_it_is_revoked_and_that_ends_only_its_streams(two_servers):
    api, other = two_servers
    session = api.new(P, levels=[ENDLESS])
    with ThreadPoolExecutor(4) as pool:
        (link,) = {*pool.map(lambda server: share(server, session), two_servers * 4)}
    with events(other, link) as sse, socket(api, link) as ws, events(other, session) as own:
        assert [news(one)["session"]["version"] for one in (sse, ws, own)] == [0, 0, 0]
        now = api.act(session, "A h").json()["session"]
        assert [news(one)["session"] for one in (sse, ws)] == [{**now, "id": id_in(link)}] * 2
        assert news(own)["session"] == now
        assert api.delete(f"{session}/share").status_code == 204
        assert [news(one) for one in (sse, ws)] == [{"type": "end", "reason": "revoked"}] * 2
        api.act(session, "A h")
        assert news(own)["session"]["version"] == 2
    assert other.delete(f"{session}/share").status_code == 204
    new_link = share(other, session)
    for view in [*VIEWS, "/events"]:
        refused(other.get(link + view), "session_not_found")
    with events(api, new_link) as sse:
        assert news(sse)["session"]["version"] == 2
        other.delete(session)
        assert news(sse) == {"type": "end", "reason": "deleted"}
    refused(api.get(new_link), "session_not_found")


@pytest.mark.parametrize("shared_store", ["sqlite", "redis"], indirect=True)
def test_a_link_outlives_a_load_and_its_server_but_is_not_forked(serve, shared_store):
    api = serve("--store", shared_store)
    session = api.new(P)
    link = share(api, session)
    assert share(api, api.post(f"{session}/fork").headers["location"]) != link
    api.post(f"{session}/load", json={"save": api.get(f"{link}/save").json()})
    api.kill()
    api = serve("--store", shared_store)
    assert (api.get(link).json()["version"], share(api, session)) == (1, link)


def test_a_link_cannot_be_made_up(api):
    mine, theirs = api.new(P), api.new(P)
    link, _ = share(api, mine), share(api, theirs)
    # The owner of a link knows its mask, and can put any id under it.
    data, ids = urlsafe_b64decode(id_in(link)), [id_in(one) + "==" for one in (mine, theirs)]
    masked = bytes(
        a ^ b ^ c for a, b, c in zip(data[14:], *map(urlsafe_b64decode, ids), strict=True)
    )
    forged = urlsafe_b64encode(data[:14] + masked).decode()
    for made_up in forged, id_in(mine), "é" * 40, "A" * 40:
        refused(api.get(f"{P}/shared/{made_up}"), "session_not_found")
    refused(api.get(link.replace(P, G)), "session_not_found")
    refused(api.post(f"{mine.replace(P, G)}/share"), "session_not_found")


def test_spectators_leave_streams_for_those_who_hold_a_session(serve):
    api = serve("--max-streams", 4)
    link = api.post(f"{(session := api.new(P))}/share").json()["url"]
    with ExitStack() as stack:
        spectators = [stack.enter_context(events(api, link)) for _ in range(3)]
        assert all(next(frames)["type"] == "session" for frames in spectators)
        with api.stream("GET", f"{link}/events") as fourth:
            assert fourth.status_code == 503
        assert next(stack.enter_context(events(api, session)))["type"] == "session"
