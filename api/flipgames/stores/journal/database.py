"""What a journaled store writes to its database, and what it fetches."""

from collections.abc import Mapping, Sequence

from flipgames.engine.value import Value
from flipgames.stores.journal.format import Block, JournalEnd
from flipgames.stores.standings import Placing


class Header(Value):
    """What a journal starts from."""

    game: str
    levels: bytes
    creation: bytes | None
    """The receipt of the request that made the session, if that had a key."""


class NewSession(Value):
    id: str
    header: Header
    first: Block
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
    block: Block


class Rewrite(Value):
    """Replace the levels, and start the journal again with this block."""

    block: Block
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
