"""Knowing whether a primary has a replica that could replace it.

Redis replicates a write after it has answered, so a failover could lose it. While a primary has
such a replica, each batch of commands therefore ends with WAIT, and fails unless a replica has all
that the batch wrote or read. Reads wait too, since the retry of such a write is only a read.

A replica that has just been cut off is the dangerous one, and the primary no longer lists it. So
the primary keeps a key that says it had one. The key expires once that replica is too far behind
to be promoted.

A new primary has a copy of that key, but must not wait for the old primary. It knows the copy by
the replication id in it, since a promotion changes the id. A restart changes the id too, and after
that the replica must still be waited for. Only a promotion sets the second id, `master_replid2`.
"""

import time
from typing import Any

from flipgames.stores.redis.safety import Facts

WAIT: tuple[Any, ...] = ("WAIT", 1, 1000)

# Sentinel's default is to promote a replica that has been cut off for up to 300 seconds.
_USUAL_SECONDS = 330
_YEAR = 365 * 24 * 60 * 60
# A new replica takes longer than this to copy its primary.
_LOOK_AGAIN_SECONDS = 0.25

# It writes whenever it gives 1, since WAIT waits only for its own connection's last write. Port 0
# is that of `redis-cli --rdb`, which is no replica.
_HAS_REPLICA = """
local info = redis.pcall('INFO', 'replication')
if type(info) ~= 'string' then return 0 end
local id = info:match('master_replid:(%w+)')
if info:find('port=[1-9]%d*,state=online') then
    redis.pcall('SET', KEYS[1], id)
    return 1
end
local marked = redis.call('GET', KEYS[1])
if not marked then return 0 end
if marked ~= id and info:find('master_replid2:0*[1-9a-f]') then
    redis.pcall('DEL', KEYS[1])
    return 0
end
local left = redis.call('PTTL', KEYS[1])
redis.pcall('PEXPIRE', KEYS[1], left < 0 and ARGV[1] or left)
return 1
"""


class Replicas:
    """What is known of one primary's replicas."""

    def __init__(self) -> None:
        self.key = "flipgames:replicas"
        """In a cluster, it must be in one of this primary's slots."""
        self.seconds = _USUAL_SECONDS
        """How long a replica that is cut off can still be promoted."""
        self.are_expected = False
        self._next_look = 0.0

    def question(self) -> tuple[Any, ...] | None:
        """The command for the end of a batch, if it is time to ask."""
        if self.are_expected or time.monotonic() >= self._next_look:
            return "EVAL", _HAS_REPLICA, 1, self.key, self.seconds * 1000
        return None

    def hear(self, answer: object) -> None:
        """An error, as when the key's slot is moving, changes nothing."""
        if isinstance(answer, int):
            self.are_expected = bool(answer)
            self._next_look = time.monotonic() + _LOOK_AGAIN_SECONDS


def seconds_in_a_cluster(facts: Facts) -> int:
    """Redis's own rule for how long a replica stays fit, and two timeouts for the election."""
    try:
        timeout = int(facts["cluster-node-timeout"]) / 1000
        factor, ping = (
            int(facts["cluster-replica-validity-factor"]),
            int(facts["repl-ping-replica-period"]),
        )
    except KeyError:
        return _USUAL_SECONDS
    return round(timeout * (factor + 2) + ping) if factor else _YEAR
