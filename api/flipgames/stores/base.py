"""What every store offers."""

import secrets
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Literal, Protocol

from flipgames.engine.contests import Contest, Entry
from flipgames.engine.game import Outcome, Run
from flipgames.engine.permissions import Permission
from flipgames.engine.tally import Tally
from flipgames.engine.value import Value
from flipgames.errors.refusal import Refusal
from flipgames.stores.receipts import Addition, Receipts
from flipgames.stores.standings import Placing, Standings

ID_BYTES = 16


class Extras(Value):
    """What only some sessions have. It can change while the version does not."""

    tally: Tally | None = None
    """Only a ranked session has one."""
    scorecard: str | None = None
    """The id of the scorecard that keeps a copy of the tally."""
    share_id: str | None = None
    revocations: int = 0
    """How many of its share ids have been revoked."""
    forbidden: tuple[Permission, ...] = ()
    digest: str | None = None
    """Of an own game's position. Only a store that replays journals sets it, as it writes."""
    entry: Entry | None = None
    player: str | None = None
    """Whose it is: the account that made it, or the `player` of its entry."""


NO_EXTRAS = Extras()


class StoredSession(Value):
    run: Run
    version: int = 0
    receipts: Receipts = Receipts()
    extras: Extras = NO_EXTRAS
    stamp: bytes = b""
    """In a shared store, what tells the write that stored it from every other. A version cannot,
    since it repeats after a failover or a restore."""


class Scorecard(Value):
    game: str
    sessions: Sequence[str]
    episodes: Sequence[Extras]
    """The latest of each of those sessions, even if it is gone."""
    name: str | None = None
    levels_digest: str = ""
    fingerprint: str | None = None
    """In hex, that of the request that made the card, if it had a key."""


class KeptRecord(Value):
    """What a ranked session leaves when it expires or is deleted. It has the session's id."""

    game: str
    extras: Extras


Card = Scorecard | Contest | KeptRecord
"""What outlives sessions. Each has an id, and is kept for `scorecard_ttl` after its last result."""

Creation = Literal["made", "exists", "ended", "entered"]
"""A session is not made if it `exists`, if it has `ended` and left its record, or if its entrant
has `entered` before.
"""


class Appended(Value):
    """These changes, one line each, lead from the old run to the new."""

    lines: Sequence[str]


class Replaced:
    """The new run does not follow from the old, as after a load."""


Edit = Appended | Replaced


class Change(Value):
    stored: StoredSession
    """What to store. If it is the one that was read, nothing is written."""
    edit: Edit
    answer: bytes
    outcomes: Sequence[Outcome] = ()
    is_replayed: bool = False
    """Whether this is the first answer again, to a request whose key was already used."""
    placing: Placing | None = None
    addition: Addition | None = None
    """What the session's receipts have gained."""


Decide = Callable[[StoredSession], Change]


class Store(Protocol):
    """Reading or updating a session renews it. An expired one is simply not there."""

    standings: Standings

    async def open(self) -> None: ...

    async def close(self) -> None: ...

    async def create(
        self, session_id: str, stored: StoredSession, placing: Placing | None = None
    ) -> Creation: ...

    async def hold(self, session_id: str, seconds: float) -> None:
        """Keep it for this long from now even if it is idle, in place of any earlier hold."""

    async def sessions_of(self, player: str) -> Mapping[str, Extras]:
        """This includes ended ones whose records are kept. It scans the store without blocking."""

    async def read(self, session_id: str) -> StoredSession | None: ...

    async def update(
        self, session_id: str, decide: Decide, must_count: bool = False
    ) -> Change | None:
        """Store what `decide` makes of the current session, atomically.

        `decide` must be pure: it is called again if another writer came first. The same write
        copies a changed tally to the session's scorecard, and renews that.

        With `must_count`, the store does what it can to refuse before it calls `decide`, and not
        after. It gives `decide` no session that may be stale.
        """

    async def delete(self, session_id: str) -> bool: ...

    async def was_deleted(self, session_id: str) -> bool:
        """Whether another process has just deleted it. If not, a session that has gone expired."""

    async def ids_for_scorecard(self, scorecard_id: str, count: int) -> list[str]:
        """Ids for its sessions. A store may need them to be such that it can keep all together."""
        return [random_id() for _ in range(count)]

    async def create_card(
        self, card_id: str, card: Scorecard | Contest, sessions: Sequence[StoredSession] = ()
    ) -> bool:
        """Store the card and all of its new sessions, or nothing. False if its id is taken."""

    async def read_card(self, card_id: str) -> Card | None:
        """This does not renew it."""

    async def delete_card(self, card_id: str) -> None:
        """A contest's standings must have been cleared."""

    async def change_contest(
        self, card_id: str, edit: Callable[[Contest], Contest]
    ) -> Contest | None:
        """Store what `edit` makes of it, atomically, and keep it at least until its close."""

    async def contest_ids(self, game_id: str) -> list[str]:
        """The ids of their cards, in order. Each is the game's id, a dot and the contest's."""

    def follow(self, session_id: str) -> None:
        """Ask for news of what other processes do to this session."""

    def unfollow(self, session_id: str) -> None: ...

    async def wait_for_news(self) -> Collection[str] | None:
        """Followed sessions that may have changed, or None if any of them may have.

        News can be lost, so it is only a reason to look sooner.
        """

    async def changed_elsewhere(self, stamps: Mapping[str, bytes]) -> list[str]:
        """The sessions that no longer have these stamps, or are gone."""

    async def sweep(self) -> bool:
        """Free a few expired sessions or scorecards. True if there may be more."""

    async def count(self) -> int: ...

    async def secret(self) -> bytes:
        """Random bytes that all servers on this store agree on."""

    async def check_writable(self) -> None:
        """Refuse unless the store could take a move now. It may write to find out."""


class RulesChanged(Refusal):
    """A stored session that today's rules cannot rebuild. It can still be deleted."""

    def __init__(self, detail: str) -> None:
        super().__init__("rules_changed", f"{detail} It is kept, and opens under its own rules.")
        self.game, self.extras = "", NO_EXTRAS


def random_id() -> str:
    return secrets.token_urlsafe(ID_BYTES)


def scorecard_to_update(old: StoredSession, new: StoredSession) -> str | None:
    return new.extras.scorecard if new.extras.tally is not old.extras.tally else None


def unavailable() -> Refusal:
    return Refusal(
        "store_unavailable",
        "The session store is not answering. Try again, with the same Idempotency-Key.",
    )
