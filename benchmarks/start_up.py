"""From starting a server to its first answer, and what its first move then costs."""

import time
from collections.abc import Callable
from contextlib import AbstractContextManager
from http.client import HTTPConnection
from statistics import median

from benchmarks import report
from benchmarks.servers import Server, flipgames, peer
from benchmarks.workloads import GAME

_ROUNDS = 15


def _post(server: Server, path: str, body: str) -> str:
    """The path of what it made, if anything. Setting up httpx would take longer than this does."""
    connection = HTTPConnection("127.0.0.1", server.port)
    connection.request("POST", path, body, {"Content-Type": "application/json"})
    with connection.getresponse() as answer:
        if answer.status >= 300:
            raise RuntimeError(f"{path} answered {answer.status}")
        return answer.headers.get("Location", "")


def _milliseconds(
    start: Callable[[], AbstractContextManager[Server]], path: str, body: str
) -> tuple[float, float]:
    began = time.perf_counter()
    with start() as server:
        session = _post(server, path, body)
        answered = time.perf_counter()
        if session:
            _post(server, f"{session}/actions", '{"action": "A h"}')
        return (answered - began) * 1000, (time.perf_counter() - answered) * 1000


def start_up() -> list[list[str]]:
    rounds = [
        (
            *_milliseconds(lambda: flipgames("memory"), f"{GAME}/sessions", "{}"),
            _milliseconds(lambda: peer("FastAPI"), f"{GAME}/sessions", "{}")[0],
        )
        for _ in range(_ROUNDS)
    ]
    ours, first_move, bare = map(median, zip(*rounds, strict=True))
    rows = [["flipgames, to a new session", f"{ours:.0f}"], ["An ordinary endpoint", f"{bare:.0f}"]]
    report.table("From start to first answer", ["", "ms"], rows)
    return [
        report.at_most("Start-up, to an ordinary endpoint's", ours / bare, 2),
        report.at_most("The first move", first_move, 50, " ms"),
    ]
