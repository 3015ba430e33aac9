"""Watch-only links: making them, revoking them, and following them to their sessions."""

from collections.abc import Callable
from secrets import compare_digest

from flipgames.engine.game import AnyGame
from flipgames.engine.value import replace
from flipgames.errors.refusal import Refusal
from flipgames.service.ids import new_share_id, session_behind
from flipgames.service.referee import Referee
from flipgames.service.sessions import session_not_found
from flipgames.service.watchers import Viewer, Watchers
from flipgames.stores.base import Appended, Change, Extras, Store, StoredSession


class Links:
    """The links to one game's sessions."""

    def __init__(self, game: AnyGame, store: Store, watchers: Watchers, referee: Referee) -> None:
        self._referee = referee
        self._game = game
        self._store = store
        self._watchers = watchers

    async def share(self, session_id: str) -> str:
        secret = await self._store.secret()

        def shared(extras: Extras) -> Extras:
            if extras.share_id:
                return extras
            return replace(extras, share_id=new_share_id(secret, session_id))

        share_id = (await self._change(session_id, shared)).extras.share_id
        assert share_id is not None
        return share_id

    async def revoke(self, session_id: str) -> None:
        def revoked(extras: Extras) -> Extras:
            if not extras.share_id:
                return extras
            return replace(extras, share_id=None, revocations=extras.revocations + 1)

        self._watchers.announce(session_id, await self._change(session_id, revoked))

    async def follow(self, share_id: str) -> tuple[Viewer, StoredSession]:
        session_id = session_behind(await self._store.secret(), share_id)
        stored = await self._store.read(session_id) if session_id else None
        if not (
            session_id
            and stored
            and stored.run.pack.game == self._game.id
            and compare_digest(stored.extras.share_id or "", share_id)
        ):
            detail = "This link shows no session. It may be revoked, or its session may be gone."
            raise Refusal("session_not_found", detail)
        viewer = Viewer(session_id, share_id, stored.extras.revocations)
        return viewer, await self._referee.up_to_date(stored)

    async def _change(self, session_id: str, edit: Callable[[Extras], Extras]) -> StoredSession:
        def decide(stored: StoredSession) -> Change:
            if stored.run.pack.game != self._game.id:
                raise session_not_found()
            if (extras := edit(stored.extras)) is not stored.extras:
                stored = replace(stored, extras=extras)
            return Change(stored, Appended(()), b"")

        change = await self._store.update(session_id, decide)
        if change is None:
            raise session_not_found()
        return change.stored
