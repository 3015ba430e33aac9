"""Python runs this as it starts. It sets the process's clocks ahead by what a test's file says."""

import os
import time
from pathlib import Path

_FILE = Path(os.environ["TEST_CLOCK"])


def _ahead(clock):
    return lambda: clock() + float(_FILE.read_text())


time.time, time.monotonic = _ahead(time.time), _ahead(time.monotonic)
