"""Python runs this as it starts. It sets the process's clocks ahead by what a test's file says."""

import os
import secrets
import time
from pathlib import Path

_FILE = Path(os.environ["TEST_CLOCK"])


def _ahead(clock):
    return lambda: clock() + float(_FILE.read_text())


time.time, time.monotonic = _ahead(time.time), _ahead(time.monotonic)

# A day's puzzle follows from the date and the store's secret, which is the only draw of 32 bytes.
if _SEED := os.environ.get("TEST_STORE_SEED"):
    _draw = secrets.token_bytes
    secrets.token_bytes = lambda size: _SEED.encode().ljust(32) if size == 32 else _draw(size)
