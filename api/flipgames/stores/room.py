"""How a store's room is shared out, so that results never crowd out play.

Results outlive their sessions, and anyone who may play can leave them. So they have a share of
their own. When that is full, the newcomer is refused and nothing is dropped. Days and the
operator's contests are reserved: they have a further share, which other results cannot take.
"""

from flipgames.errors.refusal import Refusal
from flipgames.stores.standings import Placing

SHARE_FOR_NEW_SESSIONS = 0.9
"""The rest of a store's memory is kept for the games that are in progress."""
_RESERVED_CARDS = 1_000_000


def share_for_results(is_reserved: bool) -> float:
    """Of a store's memory."""
    return 0.8 if is_reserved else 0.5


def most_cards(max_sessions: int, is_reserved: bool) -> int:
    """Each live ranked session may leave a card beyond the limit, so the reserve is above both."""
    return 2 * max_sessions + _RESERVED_CARDS if is_reserved else max_sessions


def most_sessions(max_sessions: int, placing: Placing | None) -> int:
    """A player's entry keeps its session until the close, which a stranger may set years ahead."""
    is_held = placing and placing.entrant and placing.entrant.player and not placing.is_reserved
    return (max_sessions + 1) // 2 if is_held else max_sessions


def full() -> Refusal:
    return Refusal("server_full", "The server is full. Delete a session, or try again later.")


def full_of_results() -> Refusal:
    return Refusal(
        "server_full",
        "The server is full of results, and takes more when those expire. Unranked play goes on.",
    )
