"""Putting a scorecard and its sessions in one hash slot, so that one script can write them all.

The slot comes from the card's id under the store's secret. A card's id is public, and without the
secret it says nothing of where the card is, or so of its sessions' ids.
"""

import hmac
import secrets
import string
from binascii import crc_hqx
from functools import cache
from itertools import count, product

from redis.crc import REDIS_CLUSTER_HASH_SLOTS as SLOTS
from redis.crc import key_slot

from flipgames.stores.base import random_id

_ENDING = 3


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


def random_id_in(slot: int) -> str:
    """An id like any other, of which all but the last three characters are free.

    The hash is linear, so the ending that leads to a slot can be looked up.
    """
    while True:
        start = random_id()[:-_ENDING]
        wanted = slot ^ crc_hqx(start.encode() + bytes(_ENDING), 0) % SLOTS
        if endings := _endings().get(wanted):
            return start + secrets.choice(endings)


@cache
def _endings() -> dict[int, list[str]]:
    """An id's last character holds only two of its bits."""
    letters = string.ascii_letters + string.digits + "-_"
    endings: dict[int, list[str]] = {}
    for ending in map("".join, product(letters, letters, "AQgw")):
        endings.setdefault(slot_of(ending), []).append(ending)
    return endings
