"""Keeping file descriptors back from connections, for the store and the worker processes."""

import math
import sys
from contextlib import suppress

# This is enough for Redis's pool, and for the pipes of every worker at the default settings.
_RESERVED = 192
_WANTED = 65_536

if sys.platform == "win32":

    def raise_limit() -> None:
        """Windows has no such limit."""

    def max_connections() -> float:
        return math.inf

else:
    import resource

    def raise_limit() -> None:
        """The usual soft limit of 1,024 is too low for the default number of streams."""
        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = _WANTED if hard == resource.RLIM_INFINITY else min(hard, _WANTED)
        if soft != resource.RLIM_INFINITY and soft < wanted:
            with suppress(OSError, ValueError):  # macOS may allow fewer than its hard limit says.
                resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))

    def max_connections() -> float:
        limit = resource.getrlimit(resource.RLIMIT_NOFILE)[0]
        return math.inf if limit == resource.RLIM_INFINITY else max(limit - _RESERVED, limit // 4)
