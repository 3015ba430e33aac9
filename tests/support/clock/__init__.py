"""Letting time pass for a test's servers at once, so that no test waits for a real lifetime."""

import time
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path

from flipgames.stores.sqlite.file import connect

DAY = 24 * 60 * 60
TTL = 1000
"""A lifetime, in seconds, that no test comes near in real time."""

_AGE_EVERY_KEY = """
for _, key in ipairs(redis.call('KEYS', '*')) do
    local left = redis.call('PTTL', key)
    if left > 0 then redis.call('PEXPIRE', key, left - ARGV[1]) end
end
"""


def from_now(seconds):
    """The real time that long from now, as a request writes it."""
    return (datetime.now(UTC) + timedelta(seconds=seconds)).isoformat()


class Clock:
    """The clock of every Python process that is started after it is made."""

    def __init__(self, file, monkeypatch, redis_nodes=()):
        self._file, self._redis_nodes, self._ahead = file, redis_nodes, 0
        file.write_text("0")
        monkeypatch.setenv("TEST_CLOCK", str(file))
        monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parent))

    def advance(self, seconds):
        """Let that long pass while the servers run."""
        self.age_the_store(seconds)
        self.jump(seconds)

    def age_the_store(self, seconds):
        """Redis and SQLite have clocks of their own."""
        for node in self._redis_nodes:
            node.client.eval(_AGE_EVERY_KEY, 0, round(seconds * 1000))
        for path in self._file.parent.glob("*.db"):
            with closing(connect(path)) as db:
                db.execute("UPDATE store SET clock = clock + ?", [seconds])

    def jump(self, seconds):
        """Set only the processes' clocks ahead, as a pause, a stop or a wrong time server does."""
        self._ahead += seconds
        draft = self._file.with_suffix(".draft")
        draft.write_text(str(self._ahead))
        draft.replace(self._file)

    def jump_past_midnight(self, seconds):
        """From the real time to that long into the next UTC day."""
        self.jump(DAY - time.time() % DAY + seconds)
