import asyncio
import signal
from contextlib import ExitStack
from functools import partial

import pytest
from websockets.exceptions import ConnectionClosed

from flipgames.games import GAMES
from flipgames.service import turns
from flipgames.service.backend import Backend
from flipgames.service.settings import Settings
from flipgames.service.watchers import Ended, Viewer, Watcher
from flipgames.stores.base import StoredSession
from tests.support.api import eventually, refused
from tests.support.clock import TTL
from tests.support.samples import ENDLESS, GAP, G, P, on_a_cluster_too, open_run
from tests.support.streams import events, news, socket

both = pytest.mark.parametrize("stream", [events, socket])


@both
def test_a_stream_opens_with_the_session_follows_it_and_says_why_it_ends(api, stream):
    session = api.new(G)
    with stream(api, session) as frames:
        assert next(frames)["session"] == api.get(session).json()
        api.act(session, "nonsense")
        moved = api.act(session, "advance").json()["session"]
        assert next(frames)["session"] == moved
        api.delete(session)
        assert next(frames) == {"type": "end", "reason": "deleted"}
        with pytest.raises((StopIteration, ConnectionClosed)):
            next(frames)


def test_a_quiet_stream_has_heartbeats_and_keeps_its_session_alive(serve, any_store, clock):
    api = serve("--store", any_store, "--heartbeat", 0.5, "--session-ttl", TTL)
    first, second, unwatched = api.new(G), api.new(G), api.new(G)
    with events(api, first) as sent, socket(api, second) as frames:
        clock.advance(0.6 * TTL)
        for stream in sent, frames:  # These outlast the three seconds between two renewals.
            assert [next(stream)["type"] for _ in range(10)] == ["session"] + ["heartbeat"] * 9
        clock.advance(0.6 * TTL)
        assert api.get(first).is_success and api.get(second).is_success
    refused(api.get(unwatched), "session_not_found")


def test_a_socket_plays_and_survives_bad_frames(api):
    session = api.new(P, levels=[ENDLESS])
    with socket(api, session) as frames, socket(api, session) as other:
        assert next(frames) == next(other)
        preview = api.post(f"{session}/preview", json={"action": "A h"}).json()
        preview["session"]["version"] = 1
        reply = frames.ask({"type": "action", "action": "A h", "request_id": 'a"b'})
        assert reply == {"type": "result", "request_id": 'a"b', **preview}
        assert next(other)["session"] == reply["session"]
        for frame, code in [
            ("{", "malformed_json"),
            (b"\xff", "malformed_json"),
            (" " * 70_000, "body_too_large"),
            ('{"type": "action", "action": "%s"}' % ("門" * 22_000), "body_too_large"),
            ([], "invalid_request"),
            ({"type": "x" * 9000}, "invalid_request"),
            ({"type": "restart", "request_id": ["x"]}, "invalid_request"),
            ({"type": "restart", "expected_version": 0}, "version_conflict"),
        ]:
            problem = frames.ask(frame)
            assert (problem["type"], problem["code"]) == ("problem", code)
            assert len(str(problem)) < 2000
        problem = frames.ask({"type": "action", "action": 5, "request_id": 7})
        assert (problem["request_id"], problem["errors"][0]["pointer"]) == (7, "/action")
        reply = frames.ask({"type": "restart", "expected_version": 1})
        assert (reply["outcome"], reply["session"]["version"]) == ("restarted", 2)


@on_a_cluster_too
def test_two_busy_sockets_get_every_reply_in_order_and_versions_never_fall(two_servers):
    api = two_servers[0]
    session = api.new(P, levels=[ENDLESS])
    with socket(api, session) as one, socket(api, session) as two:
        for number in range(50):
            for frames in one, two:
                frames.connection.send(
                    f'{{"type": "action", "action": "A h", "request_id": {number}}}'
                )
        for frames in one, two:
            seen = [news(frames)]
            while seen[-1]["session"]["version"] < 100:
                seen.append(news(frames))
            versions = [frame["session"]["version"] for frame in seen]
            assert versions == sorted(set(versions))
            assert [frame["request_id"] for frame in seen if "request_id" in frame] == list(
                range(50)
            )


def test_a_socket_to_no_session_is_told_so(api):
    with socket(api, f"{G}/sessions/none") as frames:
        assert next(frames)["code"] == "session_not_found"
        with pytest.raises(ConnectionClosed, match="4404"):
            next(frames)
    refused(api.get(f"{G}/sessions/none/events"), "session_not_found")


def test_streams_are_capped_and_a_dropped_one_frees_its_slot(serve):
    api = serve("--max-streams", 2)
    session = api.new(G)
    for _ in range(3):
        with events(api, session) as one, socket(api, session) as two:
            assert next(one) == next(two)
            refused(api.get(f"{session}/events"), "server_busy")
            with socket(api, session) as three:
                assert next(three)["code"] == "server_busy"
            assert api.metric("flipgames_streams") == 2
            two.connection.socket.shutdown(2)  # No closing handshake.
        eventually(lambda: api.metric("flipgames_streams") == 0)
    assert api.get(session).is_success
    assert api.log.read_text() == ""


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
@pytest.mark.parametrize("workers", [1, 2])
def test_a_signal_ends_open_streams_with_a_goodbye(serve, tmp_path, number, workers):
    api = serve("--store", f"sqlite:///{tmp_path / 'games.db'}", "--workers", workers)
    session = api.new(G)
    with events(api, session) as one, socket(api, session) as two:
        assert next(one) == next(two)
        api.process.send_signal(number)
        assert next(one) == next(two) == {"type": "end", "reason": "shutting_down"}
        api.process.wait(30)
    # A stream that had to be cut off would be logged.
    assert api.whole_log() == ""


@pytest.mark.anyio
async def test_a_slow_reader_skips_to_the_latest_and_queues_nothing():
    watcher = Watcher(heartbeat=60, link_number=None)
    updates = watcher.updates()
    for version in *range(1000), 5:
        watcher.offer(StoredSession(None, version))
    watcher.end("deleted")
    async with asyncio.timeout(30):
        assert [update async for update in updates] == [StoredSession(None, 999), Ended("deleted")]


@pytest.mark.anyio
async def test_a_stream_that_opens_late_hides_no_change_from_an_earlier_one(shared_store):
    here, there = (Backend(Settings(store=shared_store), GAMES) for _ in range(2))
    opening = StoredSession(open_run(GAP, ENDLESS))
    async with here.running(), there.running():
        await there.store.create("id", opening)
        with ExitStack() as stack:
            early, *late = (
                stack.enter_context(here.watchers.watch(Viewer("id", "id"))) for _ in range(50)
            )
            moved = await there.sessions[GAP.id].change("id", partial(turns.act, "A h"))
            early.offer(opening)
            for watcher in late:
                watcher.offer(moved.stored)
            await here.watchers.poll()
            assert early.latest.version == 1
