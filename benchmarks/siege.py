"""python -m benchmarks.siege

Each long misdeed is done to a server of its own, and then all of them to one server, while both
campaigns are played to the end. Every move must be answered, and the server must stay small.
"""

import os
import sys
import time
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from uuid import uuid4

import httpx
import psutil

from benchmarks import misbehaviour, report
from benchmarks.misbehaviour import Misdeed
from benchmarks.servers import flipgames, peak_memory

_CAP = 2 * 10**9
_MOST_GROWTH_MB = 300
_PAUSE_SECONDS = 0.02


class _Campaign:
    """A session of a game's campaign, which starts again whenever it has been won."""

    def __init__(self, http: httpx.Client, game: str) -> None:
        self._http = http
        self._path = http.post(f"/v1/games/{game}/sessions").headers["location"]
        self._start = http.get(f"{self._path}/save").json()
        self._solution: list[object] = []
        while not self._is_won():
            # A solved room has no hint, and its last legal action is the one that leaves it.
            leave = http.get(self._path).json()["legal_actions"][-1:]
            actions = http.get(f"{self._path}/hint").json()["actions"] or leave
            self._post("batch", {"actions": actions})
            self._solution += actions

    def _is_won(self) -> bool:
        return bool(self._http.get(self._path).json()["state"]["status"] == "completed")

    def _post(self, route: str, body: object) -> float:
        headers, start = {"Idempotency-Key": str(uuid4())}, time.perf_counter()
        self._http.post(f"{self._path}/{route}", json=body, headers=headers).raise_for_status()
        return time.perf_counter() - start

    def play(self) -> list[float]:
        """Play from the first level to the end, and give the seconds that each move took."""
        waits = [self._post("load", {"save": self._start})]
        for action in self._solution:
            time.sleep(_PAUSE_SECONDS)
            waits.append(self._post("actions", {"action": action}))
        if not self._is_won():
            raise RuntimeError("A campaign did not end as won")
        return waits


def _besiege(name: str, misdeeds: Sequence[Misdeed]) -> tuple[str, int, float, float]:
    with (
        flipgames("memory", "--mcp", "--memory-budget", "128") as server,
        httpx.Client(base_url=server.url, timeout=30, trust_env=False) as http,
        # They share the players' core, and a wait for that is not the server's doing.
        ProcessPoolExecutor(len(misdeeds), initializer=os.nice, initargs=(19,)) as pool,
    ):
        server.process.rlimit(psutil.RLIMIT_DATA, (_CAP, _CAP))
        campaigns = [_Campaign(http, game) for game in ("gravity-flip", "gap-flip")]
        before, waits = server.memory(), list[float]()
        doing = [pool.submit(misdeed, server.port) for misdeed in misdeeds]
        while not waits or not all(one.done() for one in doing):
            waits += [wait for campaign in campaigns for wait in campaign.play()]
        for one in doing:
            one.result()
        return name, len(waits), max(waits) * 1000, (peak_memory(server.process.pid) - before) / 1e6


if __name__ == "__main__":
    sieges = {one.__name__.replace("_", " ").capitalize(): [one] for one in misbehaviour.LONG}
    sieges["All at once"] = [*misbehaviour.LONG]
    results = [_besiege(name, misdeeds) for name, misdeeds in sieges.items()]
    report.table(
        "Both campaigns are played to the end under siege",
        ["Misdeed", "Moves answered", "Worst wait, ms", "Growth, MB"],
        [[name, f"{moves:,}", f"{wait:.0f}", f"{mb:.0f}"] for name, moves, wait, mb in results],
    )
    sys.exit(any(growth > _MOST_GROWTH_MB for *_, growth in results))
