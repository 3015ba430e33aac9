"""95% confidence intervals for a mean score."""

import math
from collections.abc import Sequence
from functools import cache
from statistics import NormalDist, fmean, stdev

_Z = NormalDist().inv_cdf(0.975)
# Beyond this, Student's distribution is the same to two decimal places.
_MOST_DEGREES = 1000


def wilson_interval(mean: float, count: int) -> tuple[float, float]:
    """Wilson's 95% interval for a proportion.

    Scores between 0 and 1 vary no more than wins and losses with the same mean do, so it serves
    for them too. Unlike a t interval, it does not shrink to nothing when all scores are equal.
    """
    weight = _Z**2 / count
    centre = mean + weight / 2
    spread = _Z * math.sqrt((mean * (1 - mean) + weight / 4) / count)
    low, high = ((centre + sign * spread) / (1 + weight) for sign in (-1, 1))
    return max(0.0, min(round(low, 4), mean)), min(1.0, max(round(high, 4), mean))


def t_interval(scores: Sequence[float]) -> tuple[float, float] | None:
    """Student's, for scores of any size. None if all are equal, as their spread is then unknown."""
    if len(set(scores)) == 1:
        return None
    mean, count = fmean(scores), len(scores)
    spread = _critical_t(min(count - 1, _MOST_DEGREES)) * stdev(scores) / math.sqrt(count)
    return mean - spread, mean + spread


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
