"""The parts of a running server, put together from its settings."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager
from pathlib import Path

from flipgames.engine.game import AnyGame
from flipgames.engine.pictures import Picture
from flipgames.errors.fatal import needing_extra
from flipgames.errors.refusal import Refusal
from flipgames.files.reading import campaign_files
from flipgames.service.contests import Contests
from flipgames.service.entries import Entries
from flipgames.service.levels import Levels
from flipgames.service.links import Links
from flipgames.service.metrics import Metrics
from flipgames.service.rebuilds import Rebuilds
from flipgames.service.referee import Referee
from flipgames.service.replays import Replays
from flipgames.service.scorecards import Scorecards
from flipgames.service.sessions import Sessions
from flipgames.service.settings import SQLITE, Settings
from flipgames.service.watchdog import watching
from flipgames.service.watchers import Watchers
from flipgames.service.workers.pool import WorkerPool
from flipgames.stores.base import Store
from flipgames.stores.memory.store import MemoryStore

log = logging.getLogger("flipgames")

_MIB = 1024 * 1024
_POLL_SECONDS = 3.0
_SWEEP_SECONDS = 1.0
_BETWEEN_SWEEPS_SECONDS = 0.001


class Backend:
    def __init__(
        self, settings: Settings, games: Sequence[AnyGame], metrics: Metrics | None = None
    ) -> None:
        self.settings = settings
        self.is_stopping = False
        self.metrics = metrics = metrics or Metrics()
        # Each kind of work has a pool of its own, so that none waits behind another.
        self._pools = self.searchers, self.replayers, rebuilders, self._painters = [
            WorkerPool(settings.search_workers, settings.search_queue, gauge)
            for gauge in (metrics.searches, metrics.replays, metrics.rebuilds, metrics.pictures)
        ]
        files = campaign_files(settings.levels, games) if settings.levels else {}
        self.levels = {
            game.id: Levels(game, files.get(game.id), self.searchers, settings.search_budget)
            for game in games
        }
        self.replays = Replays(self.replayers, self.searchers, settings.search_budget)
        rebuilds = Rebuilds(games, rebuilders)
        self.store = _store(settings, rebuilds)
        self.watchers = Watchers(
            self.store,
            settings.max_streams,
            settings.heartbeat,
            settings.session_ttl,
            metrics.streams,
        )
        referee = Referee(self.store, is_shared=settings.store != "memory")
        self.sessions = {
            game.id: Sessions(game, self.store, self.watchers, metrics, self.replayers, referee)
            for game in games
        }
        self.scorecards = {game.id: Scorecards(game, self.store) for game in games}
        self.contests = {
            game.id: Contests(game, self.levels[game.id], self.store, rebuilds, referee, settings)
            for game in games
        }
        self.entries = {
            id: Entries(contests, self.sessions[id], self.store, rebuilds, referee)
            for id, contests in self.contests.items()
        }
        self.links = {game.id: Links(game, self.store, self.watchers, referee) for game in games}

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        await self.store.open()
        # The poll also renews watched sessions, so it must come often within a session's life.
        poll_seconds = min(_POLL_SECONDS, self.settings.session_ttl / 8)
        tasks = [
            asyncio.create_task(_repeat(self.watchers.pass_on_news, 0)),
            asyncio.create_task(_repeat(self.watchers.poll, poll_seconds)),
            asyncio.create_task(_repeat(self._sweep, _SWEEP_SECONDS)),
        ]
        try:
            with watching():
                yield
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks)
            await asyncio.gather(*(pool.close() for pool in self._pools))
            await self.store.close()

    async def draw_png(self, picture: Picture) -> bytes:
        try:
            from flipgames.drawing.pixels import draw_png
        except ImportError:
            detail = 'This server draws no PNG. It needs the png extra: pip install ".[png]"'
            raise Refusal("extra_not_installed", detail) from None
        return await self._painters.run(draw_png, picture)

    def begin_shutdown(self) -> None:
        """End all that the server should not wait for: streams, searches and replays."""
        self.is_stopping = True
        self.watchers.close()
        for pool in self._pools:
            pool.refuse_all()

    async def _sweep(self) -> None:
        while await self.store.sweep():  # noqa: ASYNC110 - a pause for requests, not a wait
            await asyncio.sleep(_BETWEEN_SWEEPS_SECONDS)


async def _repeat(task: Callable[[], Awaitable[None]], pause: float) -> None:
    while True:
        await asyncio.sleep(pause)
        try:
            await task()
        except Refusal:
            pass  # The store has logged its outage, and the next round tries again.
        except Exception:
            log.exception("A background task failed")


def _store(settings: Settings, rebuilds: Rebuilds) -> Store:
    ttls, cache = (settings.session_ttl, settings.scorecard_ttl), settings.cache_budget * _MIB
    if settings.store == "memory":
        budget = settings.memory_budget * _MIB
        return MemoryStore(*ttls, settings.max_sessions, budget, time.monotonic)
    if settings.store.startswith(SQLITE):
        from flipgames.stores.sqlite.store import SqliteStore  # Most servers do without it.

        path = Path(settings.store.removeprefix(SQLITE))
        return SqliteStore(
            rebuilds, cache, path, *ttls, settings.max_sessions, settings.sqlite_sync
        )
    with needing_extra("redis", "The Redis store"):
        from flipgames.stores.redis.store import RedisStore
    return RedisStore(rebuilds, cache, settings.store, *ttls, settings.lossy_store)
