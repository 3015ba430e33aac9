"""Two bots on the same levels. Pairing takes out the luck of which levels were drawn."""

from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from flipgames.scoring.intervals import t_interval


class Difference(NamedTuple):
    difference: float
    low: float | None
    high: float | None


def paired_difference(differences: Sequence[float], is_by_par: bool = True) -> Difference:
    """The mean of differences in score, with its 95% interval by the paired t test.

    Only scores by par have bounds, which are 0 and 1.
    """
    mean, interval = fmean(differences), t_interval(differences)
    if not is_by_par:
        return Difference(mean, *interval or (None, None))
    if interval:
        return Difference(mean, max(-1, interval[0]), min(1, interval[1]))
    # They are all equal. But up to this share of levels could differ unseen.
    unseen = 1 - 0.025 ** (1 / len(differences))
    return Difference(mean, mean - unseen * (1 + mean), mean + unseen * (1 - mean))
