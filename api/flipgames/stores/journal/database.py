"""The part of a journaled store that differs between SQLite and Redis."""

from collections.abc import Collection, Mapping, Sequence
from typing import Protocol

from flipgames.engine.contests import Contest
from flipgames.engine.value import Value
from flipgames.stores.base import Creation, Scorecard, random_id
from flipgames.stores.journal.format import Entry, JournalEnd
from flipgames.stores.standings import Placing, Standings


class Header(Value):
    """What a journal starts from."""

    game: str
    levels: bytes
    creation: bytes | None
    """The receipt of the request that made the session, if that had a key."""


class NewSession(Value):
    id: str
    header: Header
    first: Entry
    extras: bytes
    placing: Placing | None = None


class StoredCard(Value):
    description: bytes
    episodes: Mapping[str, bytes]
    """The extras of each of its sessions, as they were after that session's last action."""


class Missing:
    """There is no such session."""


class Unchanged:
    """The journal still ends where the reader thought."""


class Tail(Value):
    """The session now, with the part of its journal that the reader has not seen."""

    end: JournalEnd
    version: int
    journal: bytes
    receipts: Sequence[bytes]
    """What came with `journal` and is still kept, oldest first."""
    dictionary: bytes
    """That of the answers that an older format kept."""
    extras: bytes


class Whole(Value):
    """All of a session, for a reader who has none of its journal."""

    header: Header
    tail: Tail


Fetched = Missing | Unchanged | Tail | Whole


class Append(Value):
    entry: Entry


class Rewrite(Value):
    """Replace the levels, and start the journal again with this entry."""

    entry: Entry
    levels: bytes


class Write(Value):
    expected: JournalEnd
    journal: Append | Rewrite
    version: int
    addition: bytes | None
    """To the receipts."""
    additions_to_keep: int
    extras: bytes
    scorecard: str | None
    """If this card is still there and has the session, it gets the extras too, and is renewed."""
    placing: Placing | None = None


class Database(Protocol):
    """Every method is atomic. Those that are not described here are as in `Store`."""

    standings: Standings

    async def open(self) -> None: ...

    async def close(self) -> None: ...

    async def insert(self, session: NewSession) -> Creation: ...

    async def hold(self, session_id: str, seconds: float) -> None: ...

    async def extras_with(self, mark: bytes) -> Mapping[str, bytes]:
        """By session, those of sessions and kept records that have these bytes in them."""

    async def fetch(self, session_id: str, known: JournalEnd | None) -> Fetched:
        """What has happened since the journal ended at `known`, or all of it."""

    async def write(self, session_id: str, write: Write) -> bool:
        """False, with nothing written, unless the journal ends where it is expected to."""

    async def delete(self, session_id: str) -> bool: ...

    async def was_deleted(self, session_id: str) -> bool: ...

    async def ids_for_scorecard(self, scorecard_id: str, count: int) -> list[str]:
        return [random_id() for _ in range(count)]

    async def insert_card(
        self, card_id: str, card: Scorecard | Contest, sessions: Sequence[NewSession]
    ) -> bool: ...

    async def fetch_card(self, card_id: str) -> StoredCard | None: ...

    async def delete_card(self, card_id: str) -> None: ...

    async def replace_contest(self, card_id: str, expected: bytes, contest: Contest) -> bool:
        """False, with nothing written, unless its description is the expected one."""

    async def contest_ids(self, game_id: str) -> list[str]: ...

    def follow(self, session_id: str) -> None: ...

    def unfollow(self, session_id: str) -> None: ...

    async def wait_for_news(self) -> Collection[str] | None: ...

    async def stamps(self, session_ids: Sequence[str]) -> Mapping[str, bytes]:
        """Of those sessions that exist. This renews none of them."""

    async def sweep(self) -> bool: ...

    async def count(self) -> int: ...

    async def secret(self) -> bytes: ...

    async def check_writable(self) -> None: ...
