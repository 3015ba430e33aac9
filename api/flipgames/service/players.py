"""Erasing a person from the store."""

from collections.abc import Iterable

from flipgames.service.entries import Entries
from flipgames.service.watchers import Watchers
from flipgames.stores.base import Store


async def erase(player: str, store: Store, watchers: Watchers, games: Iterable[Entries]) -> None:
    """Sessions go last, since they lead to the rest. So a repeat can finish what a crash left."""
    sessions = await store.sessions_of(player)
    session_ids = {*sessions}
    for entries in games:
        await entries.erase(player)
        session_ids.update(await entries.first_sessions(player))
    for extras in sessions.values():
        if extras.scorecard:
            await store.delete_card(extras.scorecard)
        if extras.entry:  # This also reaches a game that is no longer served.
            await store.standings.remove(extras.entry.contest, extras.entry.id, bars_return=False)
    for session_id in session_ids:
        if await store.delete(session_id):
            watchers.end(session_id, "deleted")
        await store.delete_card(session_id)
