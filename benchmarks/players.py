"""Keyed players for the soak runs, who remember each move that was acknowledged."""

import random
import threading
import time
from contextlib import suppress
from typing import Any
from uuid import uuid4

import httpx

from benchmarks.workloads import TEXT_FLIPS

_PAUSE_SECONDS = 0.05
_GIVE_UP_SECONDS = 120


class Player:
    def __init__(self, port: int) -> None:
        self.http = httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=30, trust_env=False)
        self.acknowledged: list[tuple[int, str]] = []
        self.retried = 0
        self.slowest = 0.0
        """The most seconds that an answer has taken, a 503 included."""

    def post(self, path: str, body: object) -> Any:
        """Repeat a request under one key until it is answered. Only a 503 may refuse it."""
        headers, deadline = {"Idempotency-Key": str(uuid4())}, time.monotonic() + _GIVE_UP_SECONDS
        is_retry = False
        while time.monotonic() < deadline:
            with suppress(httpx.TransportError):
                answer = self.http.post(path, json=body, headers=headers)
                self.slowest = max(self.slowest, answer.elapsed.total_seconds())
                if answer.status_code != 503:
                    self.retried += is_retry
                    return answer.raise_for_status().json()
            is_retry = True
            time.sleep(_PAUSE_SECONDS)
        raise RuntimeError("A request was never answered")

    def play(self, session: str, stop: threading.Event) -> None:
        while not stop.wait(random.uniform(0, _PAUSE_SECONDS)):
            action = random.choice(TEXT_FLIPS)
            result = self.post(f"{session}/actions", {"action": action})
            self.acknowledged.append((result["session"]["version"], action))


def wait_for_a_move_by_each(players: list[Player]) -> None:
    before, deadline = (
        [len(one.acknowledged) for one in players],
        time.monotonic() + _GIVE_UP_SECONDS,
    )
    while any(len(one.acknowledged) == moves for one, moves in zip(players, before, strict=True)):
        if time.monotonic() > deadline:
            raise RuntimeError("A player could not go on after a restart")
        time.sleep(0.02)


def check_moves(store: str, players: list[Player], sessions: list[str]) -> None:
    for session in set(sessions):
        own = [one for one, path in zip(players, sessions, strict=True) if path == session]
        acknowledged = sorted(move for one in own for move in one.acknowledged)
        standing = own[0].http.get(f"{session}/save").raise_for_status().json()["actions"]
        if acknowledged != list(enumerate(standing, start=1)):
            odd = sorted({*acknowledged} ^ {*enumerate(standing, start=1)})[:5]
            counts = f"{len(acknowledged)} moves were acknowledged, and {len(standing)} stand"
            raise RuntimeError(f"On {store}, {counts}. The first that differ: {odd}")
