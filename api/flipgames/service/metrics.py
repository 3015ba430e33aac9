"""Prometheus metrics. Every label comes from a short fixed list, so none can hold an id."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from itertools import accumulate
from typing import TYPE_CHECKING

from flipgames.service.figures import Figures, Numbers, add_up

if TYPE_CHECKING:
    from prometheus_client import Metric

_BUCKETS = (0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.1, 0.25, 1, 2.5, 10, float("inf"))
_LATENCY = "flipgames_request_duration_seconds"
_OUTCOMES = "flipgames_outcomes"
_GAUGES = {
    "flipgames_streams": "Open streams.",
    "flipgames_search_queue": "Searches running or waiting.",
    "flipgames_replay_queue": "Long replays running or waiting.",
    "flipgames_picture_queue": "PNGs being drawn or waiting.",
    "flipgames_rebuild_queue": "Long rebuilds running or waiting.",
}


class Gauge:
    def __init__(self, numbers: Numbers) -> None:
        self._numbers = numbers
        numbers[0] = 0  # This worker may have replaced one that died with work in hand.

    def add(self, change: int) -> None:
        self._numbers[0] += change

    @contextmanager
    def counting(self) -> Iterator[None]:
        self.add(1)
        try:
            yield
        finally:
            self.add(-1)


class Metrics:
    def __init__(self, own: Figures | None = None, others: Sequence[Figures] = ()) -> None:
        """`others` are the other workers' figures, which are only read."""
        own = own or Figures()
        self._all = [own, *others]
        self._row = cache(own.row)
        self.streams, self.searches, self.replays, self.pictures, self.rebuilds = (
            Gauge(own.row(name)) for name in _GAUGES
        )

    def count_request(self, operation: str, status: int, seconds: float) -> None:
        numbers = self._row(_LATENCY, operation, status)
        numbers[bisect_left(_BUCKETS, seconds)] += 1
        numbers[len(_BUCKETS)] += seconds

    def count_outcomes(self, game: str, outcomes: Sequence[str]) -> None:
        for outcome in set(outcomes):
            self._row(_OUTCOMES, game, outcome)[0] += outcomes.count(outcome)

    def export(self, sessions: int | None, is_writable: bool) -> bytes:
        """All workers' figures, and the store's count of sessions if it gave one."""
        # Most servers are never scraped, so they need not wait for this at start-up.
        from prometheus_client import core, generate_latest, utils

        meaning = "Time until an answer starts. Its count is the number of requests."
        latency = core.HistogramMetricFamily(_LATENCY, meaning, labels=["operation", "status"])
        meaning = "Actions, restarts and loads in sessions."
        outcomes = core.CounterMetricFamily(_OUTCOMES, meaning, labels=["game", "outcome"])
        meaning = "1 if the store takes writes, and otherwise 0."
        gauges = [core.GaugeMetricFamily("flipgames_store_writable", meaning, is_writable)]
        if sessions is not None:
            meaning = "Sessions in the store."
            gauges.append(core.GaugeMetricFamily("flipgames_sessions", meaning, sessions))
        for (name, *labels), numbers in add_up(self._all).items():
            if name == _LATENCY:
                buckets = zip(
                    map(utils.floatToGoString, _BUCKETS), accumulate(numbers), strict=False
                )
                latency.add_metric(labels, list(buckets), numbers[len(_BUCKETS)])
            elif name == _OUTCOMES:
                outcomes.add_metric(labels, numbers[0])
            else:
                gauges.append(core.GaugeMetricFamily(name, _GAUGES[name], numbers[0]))
        return generate_latest(_Collected([latency, outcomes, *gauges]))


@dataclass
class _Collected:
    families: "list[Metric]"

    def collect(self) -> "list[Metric]":
        return self.families
