"""The bytes of what is stored, which are the same in SQLite and in Redis."""

import secrets
from collections.abc import Iterable, Mapping, Sequence
from functools import reduce

from msgspec import json, msgpack

from flipgames.engine.contests import Contest, Entrant, Standing
from flipgames.engine.value import Value, replace
from flipgames.stores.base import NO_EXTRAS, Card, Extras, KeptRecord, Scorecard
from flipgames.stores.journal.kept_answers import LONGEST_CHAIN, read_chains
from flipgames.stores.receipts import REMEMBERED_KEYS, Addition, Receipts
from flipgames.stores.standings import Row

FORMAT_VERSION = 6
"""Format 5 keeps each keyed answer, as `kept_answers` says, and has no players or own scores.
Format 4 also has no contests or digests of positions, does not say which pars are proven, keeps no
record after its session, and in SQLite expires by the wall clock. Format 3 also has nothing
forbidden, no times of clearing and no versions of rules. Format 2 also has no extras or scorecards.
"""

MARKED_STAMP = "@+"
"""How the stamp of a write starts if that also stored an addition to the receipts."""

_ADDITION = b"\2"
_STAMP_BYTES = 6


class JournalEnd(Value):
    """The last stamp of a journal, and its length in bytes."""

    stamp: bytes
    size: int


class Block(Value):
    text: bytes
    end: JournalEnd
    """The journal's end once this is on it."""


def block(lines: Iterable[str], offset: int = 0, has_addition: bool = False) -> Block:
    stamp = f"{MARKED_STAMP if has_addition else '@'}{secrets.token_urlsafe(_STAMP_BYTES)}\n"
    text = "\n".join([*lines, stamp]).encode()
    return Block(text, JournalEnd(stamp.encode(), offset + len(text)))


def changes_in(journal: bytes) -> list[str]:
    return [line for line in journal.decode().split("\n")[:-1] if not line.startswith("@")]


def count_blocks(journal: bytes) -> int:
    return journal.count(b"\n@") + journal.startswith(b"@")


def count_changes(journal: bytes) -> int:
    return journal.count(b"\n") - count_blocks(journal)


def count_additions(journal: bytes) -> int:
    return (b"\n" + journal).count(f"\n{MARKED_STAMP}".encode())


def write_addition(addition: Addition) -> bytes:
    return _ADDITION + msgpack.encode(addition)


def additions_to_keep(receipts: Receipts) -> int:
    """With these, a reader gets the same receipts. The oldest may need the rest of its chain."""
    return REMEMBERED_KEYS + len(receipts.cuts) + LONGEST_CHAIN - 1


def read_receipts(known: Receipts, stored: Sequence[bytes], dictionary: bytes) -> Receipts:
    """`stored` has what came after `known`, oldest first."""
    if older := [one for one in stored if not one.startswith(_ADDITION)]:
        known = replace(known, answers=tuple(read_chains(older, dictionary))[-REMEMBERED_KEYS:])
    additions = (msgpack.decode(one[1:], type=Addition) for one in stored[len(older) :])
    return reduce(Receipts.add, additions, known)


def write_extras(extras: Extras) -> bytes:
    return b"" if extras is NO_EXTRAS else json.encode(extras)


def read_extras(data: bytes) -> Extras:
    return json.decode(data, type=Extras) if data else NO_EXTRAS


class _Description(Value):
    """How every kind of card is stored. A kept record is its own only session."""

    game: str
    sessions: Sequence[str]
    name: str | None = None
    levels_digest: str = ""
    fingerprint: str | None = None
    contest: Contest | None = None


def write_card(card: Scorecard | Contest) -> bytes:
    if isinstance(card, Contest):
        return json.encode(_Description(card.game, (), card.name, "", card.fingerprint, card))
    return json.encode(
        _Description(card.game, card.sessions, card.name, card.levels_digest, card.fingerprint)
    )


def write_kept_record(game: str, session_id: str) -> bytes:
    return json.encode(_Description(game, [session_id]))


def read_card(card_id: str, description: bytes, episodes: Mapping[str, bytes]) -> Card:
    card = json.decode(description, type=_Description)
    if card.contest:
        return replace(card.contest, game=card.game, name=card.name, fingerprint=card.fingerprint)
    extras = [read_extras(episodes[session_id]) for session_id in card.sessions]
    if card_id in card.sessions:
        return KeptRecord(card.game, extras[0])
    return Scorecard(
        card.game, card.sessions, extras, card.name, card.levels_digest, card.fingerprint
    )


def mark_of(player: str) -> bytes:
    """What the stored extras of this player's sessions have in them."""
    return b'"player":' + json.encode(player)


def read_row(standing: bytes, entrant: bytes | None) -> Row:
    """Format 5 has no entrants, and keeps the name in the standing."""
    found = json.decode(standing, type=Standing)
    return Row(found, json.decode(entrant, type=Entrant) if entrant else Entrant(found.name))
