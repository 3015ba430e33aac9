"""Contests' standings in SQLite."""

from apsw import Connection
from msgspec.json import encode

from flipgames.engine.contests import Entrant
from flipgames.stores.journal.format import read_row
from flipgames.stores.sqlite.queries import NOW, drop_some_standings, renew
from flipgames.stores.sqlite.thread import ConnectionThread
from flipgames.stores.standings import Page, Placing, Row, Standings

_LIVE = f"(SELECT id FROM scorecards WHERE id = ?1 AND expires > {NOW})"
_OF_ENTRY = f"scorecard = {_LIVE} AND entry = ?2"


class SqliteStandings(Standings):
    reader: ConnectionThread
    writer: ConnectionThread
    """The store sets these when it opens."""

    async def page(self, contest: str, first_place: str, count: int) -> Page:
        def read(db: Connection) -> Page:
            rows = "FROM standings WHERE scorecard = ? AND place"
            query = f"SELECT standing, entrant {rows} >= ? ORDER BY place LIMIT ?"
            found = [*db.execute(query, (contest, first_place, count))]
            ahead = db.execute(f"SELECT count(*) {rows} < ?", (contest, first_place)).get
            total = db.execute("SELECT entries FROM scorecards WHERE id = ?", [contest]).get
            return Page([read_row(*row) for row in found], ahead, total or 0)

        return await self.reader.run(read)

    async def find(self, contest: str, entry_id: str) -> tuple[Row, bytes] | None:
        query = f"SELECT standing, entrant, save FROM standings WHERE {_OF_ENTRY}"
        found = await self.reader.run(lambda db: db.execute(query, (contest, entry_id)).get)
        return (read_row(found[0], found[1]), found[2]) if found else None

    async def set_entrant(self, contest: str, entry_id: str, entrant: Entrant) -> bool:
        query = f"UPDATE standings SET entrant = ?3 WHERE {_OF_ENTRY} RETURNING 1"
        values = contest, entry_id, encode(entrant)
        return await self.writer.run(lambda db: bool(db.execute(query, values).get))

    async def remove(self, contest: str, entry_id: str, bars_return: bool) -> bool:
        def remove(db: Connection) -> bool:
            query = f"DELETE FROM standings WHERE {_OF_ENTRY} RETURNING 1"
            if (was_there := bool(db.execute(query, (contest, entry_id)).get)) and bars_return:
                db.execute("REPLACE INTO barred VALUES (?, ?)", (contest, entry_id))
            return was_there

        return await self.writer.run(remove)

    async def clear(self, contest: str) -> None:
        while await self.writer.run(lambda db: drop_some_standings(db, contest)):
            pass
        query = "DELETE FROM barred WHERE scorecard = ?"
        await self.writer.run(lambda db: db.execute(query, [contest]).get)


def has_entered(db: Connection, placing: Placing) -> bool:
    query = (
        f"SELECT 1 FROM standings WHERE {_OF_ENTRY} UNION SELECT 1 FROM barred WHERE {_OF_ENTRY}"
    )
    return bool(db.execute(query, (placing.entry.contest, placing.entry.id)).get)


def place(db: Connection, placing: Placing, lifetime: float) -> None:
    """It does nothing if the contest has expired, or if the entry has been removed."""
    entry, standing = placing.entry, placing.standing
    values = entry.contest, entry.id, standing.place, encode(standing), placing.save or None
    if placing.entrant:
        query = f"INSERT INTO standings SELECT id, ?2, ?3, ?4, ?5, ?6 FROM {_LIVE}"
        db.execute(query, (*values, encode(placing.entrant)))
    else:
        changes = "place = ?3, standing = ?4, save = coalesce(?5, save)"
        db.execute(f"UPDATE standings SET {changes} WHERE {_OF_ENTRY}", values)
    if db.changes():
        renew(db, "scorecards", entry.contest, lifetime)
