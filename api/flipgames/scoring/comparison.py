"""Two bots on the same levels. Pairing takes out the luck of which levels were drawn."""

import math
from collections.abc import Sequence
from functools import cache
from statistics import fmean, stdev
from typing import NamedTuple

# Beyond this, Student's distribution is the same to two decimal places.
_MOST_DEGREES = 1000


class Difference(NamedTuple):
    difference: float
    low: float
    high: float


def paired_difference(differences: Sequence[float]) -> Difference:
    """The mean of differences in score, with its 95% interval by the paired t test."""
    mean, count = fmean(differences), len(differences)
    if len(set(differences)) == 1:
        # A t interval would have no width. But up to this share of levels could differ unseen.
        unseen = 1 - 0.025 ** (1 / count)
        return Difference(mean, mean - unseen * (1 + mean), mean + unseen * (1 - mean))
    spread = _critical_t(min(count - 1, _MOST_DEGREES)) * stdev(differences) / math.sqrt(count)
    return Difference(mean, max(-1, mean - spread), min(1, mean + spread))


@cache
def _critical_t(degrees: int) -> float:
    """With t = sqrt(degrees) * tan(angle), the angle's density is cos(angle) ** (degrees - 1)."""
    steps = 20_000
    step = math.pi / 2 / steps
    weights = [math.cos((index + 0.5) * step) ** (degrees - 1) for index in range(steps)]
    left = 0.95 * math.fsum(weights)
    for index, weight in enumerate(weights):
        if left <= weight:
            return math.sqrt(degrees) * math.tan((index + left / weight) * step)
        left -= weight
    raise AssertionError("The weights add up to more than 95% of their sum")
