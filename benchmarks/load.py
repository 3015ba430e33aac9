"""HTTP load from wrk, and what one round of load measures."""

import json
import subprocess
from collections.abc import Iterable, Sequence
from statistics import median
from tempfile import NamedTemporaryFile
from typing import NamedTuple
from uuid import uuid4

from benchmarks.servers import HERE, Server

CONNECTIONS = 32
Requests = Iterable[tuple[str, object]]


class Round(NamedTuple):
    rate: float
    """Moves a second."""
    cpu: float
    """The server's microseconds for a move."""
    p50: float
    p99: float
    worst: float
    """Like p50 and p99, milliseconds for a request."""


def middle(rounds: Sequence[Round]) -> Round:
    return Round(*map(median, zip(*rounds, strict=True)))


def wrk(
    server: Server,
    requests: Requests,
    seconds: int,
    moves_each: int = 1,
    connections: int = CONNECTIONS,
    pause_ms: int = 0,
    keyed: bool = False,
) -> Round:
    with NamedTemporaryFile("w") as file:
        file.writelines(f"{path} {json.dumps(body)}\n" for path, body in requests)
        file.flush()
        options = ["-t1", f"-c{connections}", f"-d{seconds}", "--timeout", "30"]
        script = ["-s", str(HERE / "requests.lua"), server.url, "--", file.name, str(pause_ms)]
        script += [str(uuid4())[:-8]] if keyed else []
        before = server.cpu_seconds()
        printed = subprocess.check_output(["wrk", *options, *script], text=True)
        cpu = server.cpu_seconds() - before
    count, microseconds, errors, *latencies = map(int, printed.splitlines()[-1].split())
    if errors:
        raise RuntimeError(f"{errors} of {count} requests failed")
    moves = count * moves_each
    return Round(moves / microseconds * 1e6, cpu / moves * 1e6, *(one / 1000 for one in latencies))
