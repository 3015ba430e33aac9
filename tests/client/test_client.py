import inspect
from datetime import UTC, datetime, timedelta
from uuid import uuid4

import httpx
import numpy as np
import pytest

from flipgames.client import ApiError, AsyncClient, Client
from flipgames.models import GapFlipCommand, GapFlipLevel, Problem
from flipgames.server import Settings
from tests.support.processes import free_port
from tests.support.proxy import lose_every_other, proxy
from tests.support.samples import ENDLESS, MIRROR

pytestmark = pytest.mark.anyio


class Awaited:
    """Lets one test drive either client."""

    def __init__(self, game):
        self._game = game

    def __getattr__(self, name):
        async def call(*args, **kwargs):
            answer = getattr(self._game, name)(*args, **kwargs)
            return await answer if inspect.isawaitable(answer) else answer

        return call


@pytest.fixture(params=[Client, AsyncClient])
async def connect(request):
    clients = []

    def connect(url, **options):
        clients.append(request.param(url, **options))
        return Awaited(clients[-1].gap_flip)

    yield connect
    for client in clients:
        await client.aclose() if request.param is AsyncClient else client.close()


async def test_every_operation(connect, flipgames_url):
    game = connect(flipgames_url)
    assert len((await game.describe()).levels) == 10
    session = await game.create(levels=[GapFlipLevel(**MIRROR), ENDLESS])
    flip = (await game.hint(session)).actions[0]
    assert (await game.preview(session, flip)).effect.to.x == 5
    assert (await game.act(session, flip, expected_version=0)).effect.from_.x == 2
    save, fork = await game.save(session.id), await game.fork(session)
    batch = await game.batch(session, [GapFlipCommand(type="next-room"), "undo"])
    assert [one.changed for one in batch.outcomes] == [True, False]
    assert (await game.restart(session)).session.state.level == 2
    assert (await game.load(session, save)).session.state == (await game.get(fork)).state
    assert (await game.create(save=save)).state.status == "solved"
    assert (await game.create(seed=0, difficulty="easy", count=2)).state.name == "Easy 0.1"
    assert (await game.board(session, "svg")).startswith("<svg")
    assert (await game.replay(["A h"], levels=[MIRROR])).state.status == "solved"
    assert [check.par for check in await game.check_levels([MIRROR])] == [1]
    await game.delete(fork)
    played, missed = await game.steps([(session, "undo"), (fork, "undo")])
    assert (played.outcome, missed.code) == ("undone", "session_not_found")
    assert isinstance(missed, Problem)


async def test_contests(connect, serve, clock):
    game = connect(serve("--api-key", "key").url, api_key="key")
    closes_at = datetime.now(UTC) + timedelta(hours=1)
    contest = await game.create_contest(levels=[MIRROR], closes_at=closes_at, open=True)
    winner, other = await game.enter(contest, name="First"), await game.enter(contest, player="2")
    await game.act(winner, "A h")
    first = await game.contest(contest, limit=1)
    [second] = (await game.contest(first, cursor=first.next_cursor)).standings
    assert (first.standings[0].name, (await game.standing(other)).rank) == ("First", second.rank)
    await game.remove_entry(contest, second.entry_id)
    clock.jump(7200)
    assert (await game.contest(contest)).levels[0].start == MIRROR["start"]
    assert len((await game.entry_replay(contest, first.standings[0].entry_id)).frames) == 1
    assert (await game.contest(await game.create_contest())).seed is None


async def test_scores_links_and_replays(connect, flipgames_url):
    game = connect(flipgames_url)
    assert (await game.record(await game.create(ranked=True))).max_actions == 10_000
    assert (await game.record(await game.create(max_actions=3))).max_actions == 3
    card = await game.create_scorecard(levels=[{**MIRROR, "par": 1}] * 2, name="Bot")
    session = (await game.act(card.sessions[0], "A h")).session
    results, link = await game.scorecard(card), await game.share(session)
    assert (results.score, results.episodes[0]) == (0.5, await game.record(link))
    assert (await game.get(link)).id == link
    assert (await game.progress(link)).levels[0].status == "cleared"
    assert (await game.board_png(link)).startswith(b"\x89PNG")
    replay = await game.replay(save=await game.save(link), frames=True)
    assert [(one.effect.to.x, one.state) for one in replay.frames] == [(5, session.state)]
    await game.revoke_share(session)
    with pytest.raises(ApiError, match="revoked"):
        await game.get(link)


async def test_an_error_carries_the_problem(connect, flipgames_url):
    game = connect(flipgames_url)
    with pytest.raises(ApiError, match="version 0, not 4") as caught:
        await game.act(await game.create(), "A h", expected_version=4)
    assert (caught.value.code, caught.value.problem.status) == ("version_conflict", 409)
    with pytest.raises(ApiError) as caught:
        await game.get("no?such#id")
    assert caught.value.code == "session_not_found"


async def test_lost_answers_are_retried_and_nothing_is_applied_twice(connect, serve):
    api = serve("--api-key", "key")
    api.headers["Authorization"] = "Bearer key"
    with proxy(api.url, lose_every_other()) as url:
        game = connect(url, api_key="key")
        session = await game.create(levels=[ENDLESS])
        assert [(await game.act(session, "A h")).session.version for _ in range(3)] == [1, 2, 3]
        await game.delete(await game.fork(session))
        with pytest.raises(ApiError, match="connection_failed"):
            await game.steps([(session, "A h")])
        assert (await connect(api.url).get(session)).version == 4
    assert api.metric("flipgames_sessions") == 1


async def test_a_callers_own_key_makes_a_later_call_a_retry(connect, flipgames_url):
    game, key = connect(flipgames_url), str(uuid4())
    session, same = [await game.create(levels=[ENDLESS], idempotency_key=key) for _ in range(2)]
    for _ in range(2):
        await game.act(same, "A h", idempotency_key="first")
        await game.batch(same, ["A v"], idempotency_key="second")
    with Client(flipgames_url).gap_flip.connect(session) as live:
        assert live.act("A h", idempotency_key="first").session.version == 1
    assert (await game.save(session))["actions"] == ["A h", "A v"]


async def test_a_busy_server_is_tried_again_but_not_for_ever(connect, flipgames_url):
    seen = []

    def busy(request, response):
        seen.append(request.headers["Idempotency-Key"])
        return httpx.Response(503, text="<html>Busy</html>")

    with proxy(flipgames_url, busy) as url, pytest.raises(ApiError, match="unexpected_answer"):
        await connect(url, retries=2).create()
    assert seen == [seen[0]] * 3


async def test_no_server_is_an_error_that_names_the_address(connect):
    port = free_port()
    with pytest.raises(ApiError, match=f"No answer came from 127.0.0.1:{port}"):
        await connect(f"http://127.0.0.1:{port}", retries=1).create()


async def test_fields_and_outcomes_from_a_later_release_are_kept(connect, flipgames_url):
    def later(request, response):
        text = response.text.replace('"outcome":"solved"', '"outcome":"new"')
        return httpx.Response(response.status_code, text=text.replace('"axis"', '"extra":1,"axis"'))

    with proxy(flipgames_url, later) as url:
        game = connect(url)
        result = await game.act(await game.create(), "A h")
    assert (result.outcome, result.effect.action.extra) == ("new", 1)


async def test_numpy_integers_work_wherever_an_integer_does(connect, flipgames_url):
    game = connect(flipgames_url, retries=np.int8(1), timeout=np.int64(30))
    session = await game.create(seed=np.int64(3), count=np.uint8(2), difficulty=np.str_("easy"))
    assert (session.state.name, session.state.level_count) == ("Easy 3.1", 2)
    assert (await game.restart(session, expected_version=np.int32(0))).session.version == 1
    levels = [{**MIRROR, "par": np.int64(7)}, GapFlipLevel(**MIRROR, par=np.int64(8))]
    assert [check.stated_par for check in await game.check_levels(levels)] == [7, 8]
    assert Settings(port=np.int64(80), session_ttl=np.int64(9)) == Settings(port=80, session_ttl=9)


async def test_a_rate_limit_is_waited_out_unless_that_would_take_minutes(connect, serve):
    api = serve("--rate-limit", "1/second")
    game = connect(api.url, retries=1)
    assert len({(await game.create()).id for _ in range(3)}) == 3
    slow = serve("--rate-limit", "1/hour")
    game = connect(slow.url)
    await game.create()
    with pytest.raises(ApiError, match="rate_limited"):
        await game.create()
    assert slow.metric('flipgames_request_duration_seconds_count{operation="gap_flip_create') == 2


def test_the_whole_of_a_long_retry_after_is_waited_for(monkeypatch):
    pauses = []
    monkeypatch.setattr("time.sleep", pauses.append)
    busy = httpx.MockTransport(lambda _: httpx.Response(429, headers={"Retry-After": "40"}))
    with pytest.raises(ApiError):
        Client(transport=busy, retries=2).gap_flip.steps([])
    assert pauses == [40, 40]
