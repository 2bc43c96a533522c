"""How many matches a precision needs, told from a pilot run.

Each takes the least favourable figures that the pilot allows, so a run seldom falls short.
"""

import math
from bisect import bisect_left
from collections.abc import Callable

import pandas as pd

from battleforge.analysis.statistics.intervals import (
    Estimate,
    estimate,
    matches_for,
    paired_change,
    tango,
    wilson,
)


def most_for_share(precision: float) -> int:
    return matches_for(precision)


def most_for_change(precision: float) -> int:
    """A change runs from -1 to 1, twice as far as a share."""
    return matches_for(precision / 2)


def pilot_for(most: int) -> int:
    """A longer pilot sizes the run more tightly. This power about balances that with its cost."""
    return 2 * math.ceil(math.pow(most, 2 / 3) / 2)


def matches_for_share(pilot: pd.Series, precision: float) -> int:
    share = _nearest(0.5, estimate(pilot))
    return _fewest(lambda n: wilson(share * n, n), precision, most_for_share(precision))


def matches_for_change(before: pd.Series, after: pd.Series, precision: float) -> int:
    """It depends on how many matches the change turns round, and few is the usual case."""
    turned, change = estimate(before != after).high, _nearest(0, paired_change(before, after))
    gained, lost = max(0, turned + change) / 2, max(0, turned - change) / 2
    return _fewest(lambda n: tango(gained * n, lost * n, n), precision, most_for_change(precision))


def _nearest(worst: float, found: Estimate) -> float:
    return min(max(worst, found.low), found.high)


def _fewest(interval: Callable[[int], Estimate], precision: float, most: int) -> int:
    """Rounded up to two figures, and even for the two starters."""
    n = 1 + bisect_left(range(1, most), True, key=lambda n: interval(n).reach <= precision)
    step = max(2, int(10 ** (len(str(n)) - 2)))
    return min(most, step * math.ceil(n / step))
