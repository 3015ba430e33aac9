"""Contests' standings in SQLite."""

from apsw import Connection

from flipgames.stores.journal.format import read_standing, write_standing
from flipgames.stores.sqlite.queries import NOW, renew
from flipgames.stores.sqlite.thread import ConnectionThread
from flipgames.stores.standings import Page, Placing, Standings

_LIVE = f"(SELECT id FROM scorecards WHERE id = ?1 AND expires > {NOW})"
_OF_ENTRY = f"scorecard = {_LIVE} AND entry = ?2"


class SqliteStandings(Standings):
    reader: ConnectionThread
    writer: ConnectionThread
    """The database sets these when it opens."""

    async def page(self, contest: str, first_place: str, count: int) -> Page:
        def read(db: Connection) -> Page:
            rows = "FROM standings WHERE scorecard = ? AND place"
            query = f"SELECT standing {rows} >= ? ORDER BY place LIMIT ?"
            found = [*db.execute(query, (contest, first_place, count))]
            ahead = db.execute(f"SELECT count(*) {rows} < ?", (contest, first_place)).get
            total = db.execute("SELECT entries FROM scorecards WHERE id = ?", [contest]).get
            return Page([read_standing(data) for (data,) in found], ahead, total or 0)

        return await self.reader.run(read)

    async def save(self, contest: str, entry_id: str) -> bytes | None:
        query = f"SELECT save FROM standings WHERE {_OF_ENTRY}"
        save: bytes | None = await self.reader.run(
            lambda db: db.execute(query, (contest, entry_id)).get
        )
        return save

    async def remove(self, contest: str, entry_id: str) -> bool:
        query = f"DELETE FROM standings WHERE {_OF_ENTRY} RETURNING 1"
        return await self.writer.run(lambda db: bool(db.execute(query, (contest, entry_id)).get))


def has_standing(db: Connection, placing: Placing) -> bool:
    query = f"SELECT 1 FROM standings WHERE {_OF_ENTRY}"
    return bool(db.execute(query, (placing.entry.contest, placing.entry.id)).get)


def place(db: Connection, placing: Placing, lifetime: float) -> None:
    """It does nothing if the contest has expired."""
    entry, standing = placing.entry, placing.standing
    db.execute(
        f"INSERT INTO standings SELECT id, ?2, ?3, ?4, ?5 FROM {_LIVE} WHERE true"
        " ON CONFLICT DO UPDATE SET place = ?3, standing = ?4, save = ?5",
        (entry.contest, entry.id, standing.place, write_standing(standing), placing.save),
    )
    if db.changes():
        renew(db, "scorecards", entry.contest, lifetime)
