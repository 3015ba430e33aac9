"""Telling open streams what happens to their sessions."""

import asyncio
import time
from collections.abc import AsyncIterator, Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

from flipgames.contract.frames import EndReason
from flipgames.errors.refusal import Refusal
from flipgames.service.metrics import Gauge
from flipgames.stores.base import Store, StoredSession


class Heartbeat:
    """The stream has been quiet for long enough to show that it is alive."""


class Ended(NamedTuple):
    reason: EndReason


class Viewer(NamedTuple):
    """Who is looking at a session: whoever has its id, or whoever has a watch-only link."""

    session_id: str
    shown_id: str
    """The id that they came with, which is the only one that they may be shown."""
    link_number: int | None = None
    """For a link, how many of the session's links had been revoked before it."""


class Watcher:
    """One stream's mailbox. It holds only the latest version, so a slow reader queues nothing."""

    def __init__(self, heartbeat: float, link_number: int | None) -> None:
        self._link_number = link_number
        self.latest: StoredSession | None = None
        self.ending: EndReason | None = None
        self._heartbeat = heartbeat
        self._next_version = 0
        self._held = False
        self._news = asyncio.Event()

    def offer(self, stored: StoredSession, is_current: bool = False) -> None:
        """News can overtake other news, so a lower version counts only if it `is_current`.

        The session has then gone back, as after a failover or a restore.
        """
        old = self.latest
        if self._link_number is not None and stored.extras.revocations > self._link_number:
            self.end("revoked")
        elif old is None or stored.version >= old.version or is_current:
            self.latest = stored
            if old and stored.version <= old.version and not _shows_the_same(old, stored):
                self._next_version = stored.version
            if self._unsent():
                self._news.set()

    def end(self, reason: EndReason) -> None:
        self.ending = self.ending or reason
        self._news.set()

    def hold(self) -> None:
        """Keep news back while the stream's own request runs, so that versions never fall."""
        self._held = True

    def release(self, shown: StoredSession | None) -> None:
        """The reply is out. `shown` is the session in it, if it had one."""
        self._held = False
        if shown:
            self._next_version = max(self._next_version, shown.version + 1)
        if self.ending or self._unsent():
            self._news.set()

    async def updates(self) -> AsyncIterator[StoredSession | Heartbeat | Ended]:
        """The session at rising versions, with heartbeats between, and at last why it ended."""
        while True:
            self._news.clear()
            if stored := self._unsent():
                self._next_version = stored.version + 1
                yield stored
            elif self.ending and not self._held:
                yield Ended(self.ending)
                return
            else:
                try:
                    async with asyncio.timeout(self._heartbeat):
                        await self._news.wait()
                except TimeoutError:
                    yield Heartbeat()

    def _unsent(self) -> StoredSession | None:
        is_new = not self._held and self.latest and self.latest.version >= self._next_version
        return self.latest if is_new else None


def _shows_the_same(one: StoredSession, other: StoredSession) -> bool:
    return one.version == other.version and (one.run is other.run or one.run == other.run)


class Watchers:
    """All of one process's streams.

    This process's changes are announced at once, and the store brings news of other processes'. A
    slow poll, in one query for all streams, repairs any news that was lost.
    """

    def __init__(
        self, store: Store, max_streams: int, heartbeat: float, ttl: float, gauge: Gauge
    ) -> None:
        self._store = store
        self._max_streams = max_streams
        self._heartbeat = heartbeat
        self._ttl = ttl
        self._gauge = gauge
        self._by_session: dict[str, set[Watcher]] = {}
        self._renewed: dict[str, float] = {}
        self._closing = False
        self.count = self._spectators = 0

    @contextmanager
    def watch(self, viewer: Viewer) -> Iterator[Watcher]:
        is_spectator = viewer.link_number is not None
        # A link may be public, so a quarter of the streams are kept for those who hold a session.
        is_crowded = is_spectator and self._spectators >= self._max_streams - self._max_streams // 4
        if self._closing or is_crowded or self.count >= self._max_streams:
            raise Refusal("server_busy", "No more streams can be opened now. Try again shortly.")
        session_id, watcher = viewer.session_id, Watcher(self._heartbeat, viewer.link_number)
        if session_id not in self._by_session:
            self._store.follow(session_id)
        group = self._by_session.setdefault(session_id, set())
        group.add(watcher)
        self._renewed[session_id] = time.monotonic()
        self.count += 1
        self._spectators += is_spectator
        try:
            with self._gauge.counting():
                yield watcher
        finally:
            self.count -= 1
            self._spectators -= is_spectator
            group.remove(watcher)
            if not group:
                del self._by_session[session_id], self._renewed[session_id]
                self._store.unfollow(session_id)

    def announce(self, session_id: str, stored: StoredSession) -> None:
        for watcher in self._by_session.get(session_id, ()):
            watcher.offer(stored)

    def end(self, session_id: str, reason: EndReason) -> None:
        for watcher in self._by_session.get(session_id, ()):
            watcher.end(reason)

    def close(self) -> None:
        self._closing = True
        self.end_all()

    def end_all(self) -> None:
        for session_id in self._by_session:
            self.end(session_id, "shutting_down")

    async def pass_on_news(self) -> None:
        """Wait for news from the store, and look at what it names."""
        session_ids = await self._store.wait_for_news()
        if session_ids is None:
            await self.poll()
        else:
            await self._refresh_all(session_ids)

    async def poll(self) -> None:
        """Pass on what other processes did, and renew the sessions that are being watched."""
        stamps, due, stale = {}, set(), time.monotonic() - self._ttl / 4
        for session_id, group in self._by_session.items():
            known = {one.latest and one.latest.stamp for one in group if not one.ending}
            # A stream that is still opening may have read the session just before a change.
            if len(known) > 1 or None in known or (known and self._renewed[session_id] < stale):
                due.add(session_id)
            elif known:
                stamps[session_id] = known.pop() or b""
        await self._refresh_all(
            due.union(await self._store.changed_elsewhere(stamps) if stamps else ())
        )

    async def _refresh_all(self, session_ids: Iterable[str]) -> None:
        await asyncio.gather(*map(self._refresh, session_ids))

    async def _refresh(self, session_id: str) -> None:
        with suppress(Refusal):  # The next poll tries again.
            asked = time.monotonic()  # The answer may be held up long after the store renewed it.
            before = {one: one.latest for one in self._by_session.get(session_id, ())}
            stored = await self._store.read(session_id)
            if stored is None:
                is_deleted = await self._store.was_deleted(session_id)
                self.end(session_id, "deleted" if is_deleted else "expired")
            elif session_id in self._renewed:
                self._renewed[session_id] = asked
                for watcher in self._by_session[session_id]:
                    # What was read is current unless other news has come since it was asked for.
                    watcher.offer(stored, is_current=watcher.latest is before.get(watcher))
