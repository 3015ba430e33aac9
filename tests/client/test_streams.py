import asyncio
from contextlib import asynccontextmanager

import httpx
import pytest

from flipgames.client import ApiError, AsyncClient, Client
from flipgames.models import GapFlipCommand, Result
from flipgames.testing import live_server
from tests.support.processes import free_port
from tests.support.samples import ENDLESS

pytestmark = pytest.mark.anyio


@pytest.fixture(scope="module")
def url():
    with live_server("--test-mode", "--heartbeat", "0.05") as url:
        yield url


@pytest.fixture
def game(url):
    with Client(url) as client:
        yield client.gap_flip


class Blocking:
    """Lets one test drive either client's streams."""

    def __init__(self, url, **options):
        self.game = Client(url, **options).gap_flip

    @asynccontextmanager
    async def connect(self, session):
        with self.game.connect(session) as self.live:
            yield self

    async def act(self, *arguments, **options):
        return self.live.act(*arguments, **options)

    async def restart(self):
        return self.live.restart()

    @property
    def session(self):
        return self.live.session

    async def watch(self, session):
        sessions = self.game.watch(session)
        while session := await asyncio.to_thread(next, sessions, None):
            yield session


@pytest.fixture(
    params=[Blocking, lambda *a, **k: AsyncClient(*a, **k).gap_flip], ids=["sync", "async"]
)
def streams(request):
    return request.param


def clear_faults(url):
    httpx.delete(f"{url}/test/faults")


def fault(url, name, **fields):
    httpx.post(f"{url}/test/faults", json={"fault": name, **fields}).raise_for_status()


async def test_a_live_session_plays_beside_others(streams, url, game):
    session = game.create(levels=[ENDLESS])
    async with streams(url).connect(session) as live:
        assert live.session == session
        result = await live.act("A h")
        assert (isinstance(result, Result), result.effect.token) == (True, "A")
        for _ in range(40):
            game.act(session, "A h")
        with pytest.raises(ApiError) as caught:
            await live.act("A h", expected_version=1)
        assert (caught.value.code, caught.value.problem.session.version) == ("version_conflict", 41)
        assert (await live.act(GapFlipCommand(type="undo"))).session.state.moves == 40
        assert (await live.restart()).session == live.session == game.get(session)
        game.delete(session)
        with pytest.raises(ApiError, match="session_not_found"):
            await live.act("A h")


@pytest.mark.parametrize("name", ["drop_reply", "drop_request", "drop_stream", "store_unavailable"])
async def test_no_fault_loses_or_doubles_a_move_or_a_no_op(streams, url, game, name):
    session = game.create(levels=[ENDLESS], ranked=True)
    async with streams(url).connect(session) as live:
        for action, outcome in ("A h", "flipped"), ("B h", "unknown_token"), ("undo", "undone"):
            fault(url, name, session_id=session.id, times=2)
            assert (await live.act(action)).outcome == outcome
    clear_faults(url)
    assert (game.record(session).actions, live.session.version) == (3, 2)


async def test_a_reply_that_is_late_is_asked_for_again(streams, url, game):
    session = game.create(levels=[ENDLESS])
    async with streams(url, timeout=1).connect(session) as live:
        fault(url, "delay", session_id=session.id, delay_ms=1500)
        assert (await live.act("A h")).session.version == 1
        await asyncio.sleep(1)
        assert (await live.act("A h")).session.version == 2


async def test_what_cannot_be_reached_is_an_error(streams, url):
    for address, code in (
        (url, "session_not_found"),
        (f"http://127.0.0.1:{free_port()}", "connection_failed"),
    ):
        with pytest.raises(ApiError, match=code):
            async with streams(address, retries=1).connect("nothing"):
                pass
        with pytest.raises(ApiError, match=code):
            await anext(streams(address, retries=1).watch("nothing"))


async def test_watching_goes_on_through_faults_until_the_link_is_revoked(streams, url, game):
    session, versions = game.create(levels=[ENDLESS]), []
    async for seen in streams(url).watch(game.share(session)):
        versions.append(seen.version)
        if seen.version == 1:
            fault(url, "server_busy", operation="gap_flip_follow_shared_events")
            fault(url, "drop_stream")
            asyncio.get_running_loop().call_later(1.5, game.act, session, "A h")
        else:
            game.act(session, "A h") if seen.version < 3 else game.revoke_share(session)
    assert versions == [0, 1, 2, 3]


async def test_both_streams_outlive_a_restart_of_the_server(streams, serve, tmp_path):
    flags = ("--store", f"sqlite:///{tmp_path}/games.db", "--port", free_port())
    api = serve(*flags)
    session = Client(api.url).gap_flip.create(levels=[ENDLESS])
    watched = streams(api.url).watch(session)
    async with streams(api.url).connect(session) as live:
        assert await anext(watched) == session
        api.stop()
        serve(*flags)
        assert (await live.act("A h")).session == await anext(watched)
    await watched.aclose()
