"""Keys, and the hash slots that they lie in.

A scorecard and its sessions share a slot, so that one script can write them all. The slot comes
from the card's id under the store's secret. A card's id is public, and without the secret it says
nothing of where the card is, or so of its sessions' ids.
"""

import hmac
import string
from base64 import urlsafe_b64encode
from binascii import crc_hqx
from functools import cache
from hashlib import sha256
from itertools import count, product

from redis.crc import REDIS_CLUSTER_HASH_SLOTS as SLOTS
from redis.crc import key_slot

_ENDING = 3


def key(id: str, part: str) -> str:
    # No real id is empty or has a brace, but a client may ask for one that does. An empty hash tag
    # would spread its keys over several slots, which a cluster refuses.
    tag = id.replace("}", "?") or "?"
    return f"flipgames:{{{tag}}}:{part}"


def id_of(key: str) -> str:
    return key.partition("{")[2].partition("}")[0]


def slot_of(key: str) -> int:
    return key_slot(key.encode())


def slot_of_scorecard(secret: bytes, scorecard_id: str) -> int:
    return int.from_bytes(hmac.digest(secret, f"slot\0{scorecard_id}".encode(), "sha256")) % SLOTS


def tag_of(slot: int) -> str:
    """The smallest number whose digits hash to this slot. Stored keys hold it."""
    return str(_tags()[slot])


@cache
def _tags() -> dict[int, int]:
    tags: dict[int, int] = {}
    numbers = count()
    while len(tags) < SLOTS:
        number = next(numbers)
        tags.setdefault(crc_hqx(b"%d" % number, 0) % SLOTS, number)
    return tags


def id_in(slot: int, id: str) -> str:
    """An id in this slot that follows from `id`, and has all but its last three characters free.

    The hash is linear, so the ending that leads to a slot can be looked up.
    """
    while True:
        start = id[:-_ENDING]
        wanted = slot ^ crc_hqx(start.encode() + bytes(_ENDING), 0) % SLOTS
        if ending := _endings().get(wanted):
            return start + ending
        id = urlsafe_b64encode(sha256(id.encode()).digest()).decode()[: len(id)]


@cache
def _endings() -> dict[int, str]:
    """An id's last character holds only two of its bits."""
    letters = string.ascii_letters + string.digits + "-_"
    return {slot_of(ending): ending for ending in map("".join, product(letters, letters, "AQgw"))}
