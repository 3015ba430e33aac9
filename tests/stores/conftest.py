import asyncio
import json
from contextlib import AsyncExitStack
from functools import partial

import pytest

from flipgames.games import GAMES
from flipgames.service import turns
from flipgames.service.backend import Backend
from flipgames.service.settings import Settings
from flipgames.stores.base import StoredSession
from flipgames.stores.receipts import Key
from tests.support.samples import ENDLESS, GAP, open_run


@pytest.fixture
async def backend():
    """Start the part of a server that is behind the routes, and give a Gap Flip player on it."""
    async with AsyncExitStack() as stack:

        async def start(store, **settings):
            made = Backend(Settings(store=store, **settings), GAMES)
            await stack.enter_async_context(made.running())
            return Player(made)

        yield start


class Player:
    def __init__(self, backend):
        self.sessions, self.store = backend.sessions[GAP.id], backend.store
        self.scorecards, self.links = backend.scorecards[GAP.id], backend.links[GAP.id]
        self.contests = backend.contests[GAP.id]
        self.entries = backend.entries[GAP.id]
        self.read_answer = json.loads

    async def new(self, *levels, key=None):
        async def opened():
            return StoredSession(open_run(GAP, *(levels or [ENDLESS])))

        return (await self.sessions.create(opened, key and Key.of(key, b"a create")))[0]

    async def do(self, session_id, play, key=None, version=None):
        made = await self.sessions.change(
            session_id, play, version, key and Key.of(key, b"the same")
        )
        await asyncio.sleep(0)  # A server's loop turns between requests.
        return self.read_answer(made.answer)

    async def act(self, session_id, action, **guards):
        return await self.do(session_id, partial(turns.act, action), **guards)

    async def batch(self, session_id, actions, **guards):
        return await self.do(session_id, partial(turns.batch, actions), **guards)

    async def history(self, session_id):
        return list((await self.sessions.read(session_id)).run.history)
