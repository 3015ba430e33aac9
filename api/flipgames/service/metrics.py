"""Prometheus metrics. Every label comes from a short fixed list, so none can hold an id."""

import asyncio
import os
from collections.abc import Iterator, Sequence
from functools import cache

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.multiprocess import MultiProcessCollector
from prometheus_client.registry import Collector

SHARED_FOLDER = "PROMETHEUS_MULTIPROC_DIR"
"""The variable that tells several workers where to keep their figures."""

_BUCKETS = (0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.1, 0.25, 1, 2.5, 10)


class Metrics:
    def __init__(self) -> None:
        self._registry = CollectorRegistry()
        latency = Histogram(
            "flipgames_request_duration_seconds",
            "Time until an answer starts. Its count is the number of requests.",
            ["operation", "status"],
            buckets=_BUCKETS,
            registry=self._registry,
        )
        outcomes = Counter(
            "flipgames_outcomes",
            "Actions, restarts and loads in sessions.",
            ["game", "outcome"],
            registry=self._registry,
        )
        # Looking up labels costs more than counting does.
        self.latency = cache(latency.labels)
        self._outcomes = cache(outcomes.labels)
        self._uncounted: dict[str, list[str]] = {}
        self.streams = self._gauge("flipgames_streams", "Open streams.")
        self.searches = self._gauge("flipgames_search_queue", "Searches running or waiting.")
        self.replays = self._gauge("flipgames_replay_queue", "Long replays running or waiting.")
        self.pictures = self._gauge("flipgames_picture_queue", "PNGs being drawn or waiting.")
        self.rebuilds = self._gauge("flipgames_rebuild_queue", "Long rebuilds running or waiting.")

    def count_outcomes(self, game: str, outcomes: Sequence[str]) -> None:
        """All from one turn of the loop are added together, since each addition takes a lock."""
        if game not in self._uncounted:
            self._uncounted[game] = []
            asyncio.get_running_loop().call_soon(self._add_outcomes, game)
        self._uncounted[game] += outcomes

    def _add_outcomes(self, game: str) -> None:
        outcomes = self._uncounted.pop(game)
        for outcome in set(outcomes):
            self._outcomes(game, outcome).inc(outcomes.count(outcome))

    def _gauge(self, name: str, meaning: str) -> Gauge:
        return Gauge(name, meaning, registry=self._registry, multiprocess_mode="livesum")

    def export(self, sessions: int | None, is_writable: bool) -> bytes:
        """All workers' figures, and the store's count of sessions if it gave one."""
        registry = CollectorRegistry()
        if SHARED_FOLDER in os.environ:
            MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
        else:
            registry.register(self._registry)
        registry.register(_StoreFigures(sessions, is_writable))
        return generate_latest(registry)


class _StoreFigures(Collector):
    """These are read from the store, so they must not be added up over workers."""

    def __init__(self, sessions: int | None, is_writable: bool) -> None:
        self._sessions = sessions
        self._is_writable = is_writable

    def collect(self) -> Iterator[GaugeMetricFamily]:
        meaning = "1 if the store takes writes, and otherwise 0."
        yield GaugeMetricFamily("flipgames_store_writable", meaning, self._is_writable)
        if self._sessions is not None:
            yield GaugeMetricFamily("flipgames_sessions", "Sessions in the store.", self._sessions)
