"""The ids of sessions, scorecards and links. Each is URL-safe text that cannot be guessed."""

import hmac
import secrets
from base64 import urlsafe_b64decode, urlsafe_b64encode

from flipgames.contract.paths import is_share_id
from flipgames.stores.base import ID_BYTES

_NONCE_BYTES = 14


def keyed_id(secret: bytes, scope: str) -> str:
    """A retry arrives at the same id, so making a thing and spending its key are one write."""
    return _as_text(hmac.digest(secret, scope.encode(), "sha256")[:ID_BYTES])


def entry_id(session_id: str) -> str:
    """It is published, and a hash of so many random bits cannot be undone."""
    return keyed_id(session_id.encode(), "entry")


def new_share_id(secret: bytes, session_id: str) -> str:
    """A random nonce, and then the session's id under a mask that only the secret can make of it.

    So a link leads to its session with no second row to keep in step. The session holds its
    current share id and refuses any other, so a link can be revoked and cannot be forged.
    """
    nonce = secrets.token_bytes(_NONCE_BYTES)
    return _as_text(nonce + _masked(secret, nonce, urlsafe_b64decode(f"{session_id}==")))


def session_behind(secret: bytes, share_id: str) -> str | None:
    """The id of the only session that could have this share id."""
    if not is_share_id(share_id):
        return None
    data = urlsafe_b64decode(share_id)
    return _as_text(_masked(secret, data[:_NONCE_BYTES], data[_NONCE_BYTES:]))


def _masked(secret: bytes, nonce: bytes, data: bytes) -> bytes:
    """Doing this twice gives `data` back."""
    mask = hmac.digest(secret, b"share\0" + nonce, "sha256")[:ID_BYTES]
    return bytes(one ^ other for one, other in zip(data, mask, strict=True))


def _as_text(data: bytes) -> str:
    return urlsafe_b64encode(data).decode().rstrip("=")
