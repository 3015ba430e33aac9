"""Journals in an SQLite file that several processes may share."""

import asyncio
import math
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Literal, TypeVar

from apsw import Connection

from flipgames.engine.contests import Contest
from flipgames.errors.refusal import Refusal
from flipgames.stores.base import Creation, Scorecard
from flipgames.stores.journal.database import (
    Fetched,
    Missing,
    NewSession,
    StoredCard,
    Unchanged,
    Write,
)
from flipgames.stores.journal.format import JournalEnd, read_extras, write_card
from flipgames.stores.journal.store import JournaledStore, Replayer
from flipgames.stores.room import full, full_of_results, most_cards, most_sessions
from flipgames.stores.sqlite import queries
from flipgames.stores.sqlite.connections import Role, connections_to
from flipgames.stores.sqlite.file import prepare
from flipgames.stores.sqlite.lifetimes import Lifetimes
from flipgames.stores.sqlite.queries import NOW, Table
from flipgames.stores.sqlite.standings import SqliteStandings, has_entered, place
from flipgames.stores.sqlite.thread import ConnectionThread
from flipgames.stores.standings import Placing, seconds_to_close

_NEWS_SECONDS = 0.05
# A nearly full disk may take a small write and refuse a move, which changes several pages.
_PROBE_BYTES = 48 * 1024

T = TypeVar("T")


class SqliteStore(JournaledStore):
    standings: SqliteStandings

    def __init__(
        self,
        replayer: Replayer,
        cache_budget: int,
        path: Path,
        ttl: float,
        scorecard_ttl: float,
        max_sessions: int,
        sync: Literal["normal", "full"],
    ) -> None:
        super().__init__(replayer, cache_budget)
        self._path = path
        self._ttls = ttl, scorecard_ttl
        self._max_sessions = max_sessions
        self._sync = sync
        self.standings = SqliteStandings()
        self._followed = 0
        self._data_version = 0

    async def open(self) -> None:
        await asyncio.to_thread(prepare, self._path, *self._ttls)
        # On macOS a plain fsync leaves the data in the drive's cache. Elsewhere it is enough.
        writer, reader = (
            Role("writer", f"synchronous = {self._sync}", "fullfsync = ON"),
            Role("reader"),
        )
        self._connections = connections_to(self._path)
        await asyncio.to_thread(self._connections.open, writer, reader)
        # Reads have a thread of their own, because a write lock does not hold them up.
        self._writer = ConnectionThread(self._connections, writer)
        self._reader = ConnectionThread(self._connections, reader)
        self.standings.reader, self.standings.writer = self._reader, self._writer
        self._lifetimes = Lifetimes(*self._ttls, self._writer)
        self._timekeeper = asyncio.create_task(self._lifetimes.keep_time())

    async def close(self) -> None:
        self._timekeeper.cancel()
        try:
            await self._reader.finish()
            await self._writer.finish()
        finally:
            self._connections.close()

    async def insert(self, session: NewSession) -> Creation:
        placing = session.placing

        def insert(db: Connection) -> Creation | Refusal:
            if (holder := queries.holder_of(db, session.id)) == "sessions":
                return "exists"
            if placing and has_entered(db, placing):
                return "entered"
            if holder:
                return "ended"
            is_reserved = bool(placing and placing.is_reserved)
            if read_extras(session.extras).tally and not self._has_room_for_a_card(db, is_reserved):
                return full_of_results()
            return "made" if self._insert_sessions(db, [session], placing) else full()

        return _unless_refused(await self._writer.run(insert))

    async def hold(self, session_id: str, seconds: float) -> None:
        lifetime = max(seconds, self._lifetimes.of_session)
        await self._writer.run(
            lambda db: queries.set_lifetime(db, "sessions", session_id, lifetime)
        )

    async def extras_with(self, mark: bytes) -> Mapping[str, bytes]:
        found: dict[str, bytes] = {}
        # Sessions come first, since one that ends meanwhile is then found among the episodes.
        tables: tuple[Literal["sessions", "episodes"], ...] = "sessions", "episodes"
        for table in tables:
            after: int | None = 0
            while after is not None:
                search = partial(queries.extras_with, table=table, mark=mark, after=after)
                some, after = await self._reader.run(search)
                found |= some
        return found

    async def insert_card(
        self, card_id: str, card: Scorecard | Contest, sessions: Sequence[NewSession]
    ) -> bool:
        description, lifetime = write_card(card), self._lifetime_of(card)

        def insert(db: Connection) -> bool | Refusal:
            if queries.holder_of(db, card_id):
                return False
            if not self._has_room_for_a_card(db, isinstance(card, Contest) and card.is_reserved):
                return full_of_results()
            if not self._insert_sessions(db, sessions):
                return full()
            episodes = {one.id: one.extras for one in sessions}
            queries.insert_card(db, card_id, description, episodes, lifetime)
            return True

        return _unless_refused(await self._writer.run(insert))

    async def fetch_card(self, card_id: str) -> StoredCard | None:
        return await self._reader.run(lambda db: queries.read_card(db, card_id))

    async def delete_card(self, card_id: str) -> None:
        def delete(db: Connection) -> None:
            queries.holder_of(db, card_id)  # A session that has expired leaves its record now.
            db.execute("DELETE FROM scorecards WHERE id = ?", [card_id])

        await self._writer.run(delete)

    async def replace_contest(self, card_id: str, expected: bytes, contest: Contest) -> bool:
        values = write_card(contest), card_id, expected

        def replace(db: Connection) -> bool:
            db.execute(
                "UPDATE scorecards SET description = ? WHERE id = ? AND description = ?", values
            )
            if is_replaced := bool(db.changes()):
                queries.set_lifetime(db, "scorecards", card_id, self._lifetime_of(contest))
            return is_replaced

        return await self._writer.run(replace)

    async def contest_ids(self, game_id: str) -> list[str]:
        # A slash is the character after a dot.
        query = (
            f"SELECT id FROM scorecards WHERE id > ? AND id < ? AND +expires > {NOW} ORDER BY id"
        )
        bounds = f"{game_id}.", f"{game_id}/"
        return await self._reader.run(lambda db: [id for (id,) in db.execute(query, bounds)])

    async def fetch(self, session_id: str, known: JournalEnd | None) -> Fetched:
        def fetch(db: Connection) -> tuple[Fetched, float]:
            query = (
                f"SELECT session, stamp, size, version, expires - {NOW} FROM sessions WHERE id = ?"
            )
            row = db.execute(query, (session_id,)).fetchone()
            if row is None:
                return Missing(), math.inf
            session, stamp, size, version, seconds_left = row
            end = JournalEnd(stamp, size)
            if end == known:
                return Unchanged(), seconds_left
            return queries.read_since(db, session, end, version, known), seconds_left

        fetched, seconds_left = await self._reader.run(fetch)
        if seconds_left <= 0:
            # This drops it, so that its record can be read. A renewal may have come first.
            await self._writer.run(lambda db: queries.holder_of(db, session_id))
            return await self.fetch(session_id, known)
        if self._lifetimes.needs_renewal(seconds_left):
            self._lifetimes.renew_soon(session_id)
        return fetched

    async def write(self, session_id: str, write: Write) -> bool:
        lifetimes = self._lifetimes

        def apply(db: Connection) -> bool:
            query = f"SELECT session, expires - {NOW} FROM sessions WHERE id = ? AND stamp = ?"
            row = db.execute(query, (session_id, write.expected.stamp)).fetchone()
            session, seconds_left = row or (0, 0)
            if seconds_left <= 0:
                return False
            queries.write_session(db, session, write)
            if lifetimes.needs_renewal(seconds_left):
                queries.renew(db, "sessions", session_id, lifetimes.of_session)
            if card := write.scorecard:
                queries.write_episode(db, card, session_id, write.extras, lifetimes.of_scorecard)
            if write.placing:
                place(db, write.placing, lifetimes.of_scorecard)
            return True

        try:
            return await self._writer.run(apply)
        except Refusal:
            lifetimes.renew_soon(session_id)  # The session is in use, though the move is lost.
            raise

    async def delete_journal(self, session_id: str) -> bool:
        return await self._writer.run(lambda db: queries.delete_session(db, session_id))

    async def was_deleted(self, session_id: str) -> bool:
        query = "SELECT 1 FROM deletions WHERE id = ?"
        return await self._reader.run(lambda db: bool(db.execute(query, [session_id]).get))

    def follow(self, session_id: str) -> None:
        self._followed += 1

    def unfollow(self, session_id: str) -> None:
        self._followed -= 1

    async def wait_for_news(self) -> None:
        """SQLite sends no news, but one number says whether anything at all has been committed."""
        seen = self._data_version
        while self._data_version == seen:
            await asyncio.sleep(_NEWS_SECONDS)
            if self._followed:
                self._data_version = await self._reader.run(queries.data_version)

    async def stamps(self, session_ids: Sequence[str]) -> Mapping[str, bytes]:
        return await self._reader.run(lambda db: queries.read_stamps(db, session_ids))

    async def sweep(self) -> bool:
        await self._lifetimes.write_owed_renewals()
        return await self._sweep_table("sessions") or await self._sweep_table("scorecards")

    async def count(self) -> int:
        return await self._reader.run(lambda db: queries.count(db, "sessions"))

    async def secret(self) -> bytes:
        query = "SELECT secret FROM store"
        return await self._reader.run(lambda db: bytes(db.execute(query).get))

    async def check_writable(self) -> None:
        query = "REPLACE INTO probe VALUES (1, randomblob(?))"
        await self._writer.run(lambda db: db.execute(query, (_PROBE_BYTES,)).get)

    async def _sweep_table(self, table: Table) -> bool:
        """True if there may be more. It takes the write lock only if there is work to do."""
        if not await self._reader.run(lambda db: queries.has_expired(db, table)):
            return False
        return await self._writer.run(lambda db: queries.drop_expired(db, table))

    def _lifetime_of(self, card: Scorecard | Contest) -> float:
        delay = seconds_to_close(card) if isinstance(card, Contest) else 0
        return delay + self._lifetimes.of_scorecard

    def _has_room_for_a_card(self, db: Connection, is_reserved: bool) -> bool:
        return _make_room(db, "scorecards", most_cards(self._max_sessions, is_reserved) - 1)

    def _insert_sessions(
        self, db: Connection, sessions: Sequence[NewSession], placing: Placing | None = None
    ) -> bool:
        """All of them, or none if there is no room."""
        most = most_sessions(self._max_sessions, placing)
        if not _make_room(db, "sessions", most - len(sessions)):
            return False
        lifetimes = self._lifetimes
        for session in sessions:
            queries.insert_session(db, session, lifetimes.of_session, lifetimes.of_scorecard)
        if placing:
            place(db, placing, lifetimes.of_scorecard)
        return True


def _make_room(db: Connection, table: Table, most: int) -> bool:
    while queries.count(db, table) > most:
        if not queries.drop_expired(db, table):
            return False
    return True


def _unless_refused(result: T | Refusal) -> T:
    """A job returns its refusal, because raising would undo the other jobs in its transaction."""
    if isinstance(result, Refusal):
        raise result
    return result
