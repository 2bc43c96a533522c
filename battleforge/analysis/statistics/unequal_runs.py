"""The change from a long run of a design to a shorter run of a variant, on the same first seeds.

The difference on those seeds alone would start from a figure that nobody is shown, and added to
the long run's it could pass 100%. So the matches that only the design played count too.
"""

import math

import numpy as np
import pandas as pd

from battleforge.analysis.statistics import intervals
from battleforge.analysis.statistics.intervals import (
    Estimate,
)


def change_from_longer(
    before: pd.Series, after: pd.Series, played: int, risk: float = intervals.RISK
) -> Estimate:
    """`after` is from the first `played` matches."""
    shared = before[before.index < played]
    if shared.empty or after.empty:
        return Estimate()
    if before.dtype == bool and shared.index.equals(after.index):
        found = _turned_results(intervals.estimate(before, risk), shared, after, risk)
    else:
        # What the variant does not share of the design's luck must not be taken away from it.
        luck = (1 - _slope(shared, after)) * float(shared.mean() - before.mean())
        found = Estimate(*(each + luck for each in intervals.paired_change(shared, after, risk)))
    return within_reach(found, before, after)


def within_reach(change: Estimate, before: pd.Series, after: pd.Series) -> Estimate:
    """Cut so that, added to the first figure, it is a share, or among the values seen."""
    if before.empty or after.empty:
        return change
    level, seen = before.mean(), (min(before.min(), after.min()), max(before.max(), after.max()))
    least, most = (0, 1) if before.dtype == bool else seen
    return Estimate(*np.clip(change, least - level, most - level).tolist())


def reversed_change(change: Estimate) -> Estimate:
    return Estimate(0 - change.value, 0 - change.high, 0 - change.low)  # never -0.0


def _turned_results(share: Estimate, before: pd.Series, after: pd.Series, risk: float) -> Estimate:
    """The part of the losses that turn to wins and the reverse, each weighed by the long run."""
    was, now = before.to_numpy(), after.to_numpy()
    gained, lost = (
        intervals.wilson(int(turned.sum()), len(turned), risk) if len(turned) else Estimate(0, 0, 1)
        for turned in (now[~was], ~now[was])
    )
    wins, losses, turning = share.value, 1 - share.value, gained.value + lost.value
    change = losses * gained.value - wins * lost.value
    below = math.hypot(
        losses * (gained.value - gained.low),
        wins * (lost.high - lost.value),
        turning * (share.high - wins),
    )
    above = math.hypot(
        losses * (gained.high - gained.value),
        wins * (lost.value - lost.low),
        turning * (wins - share.low),
    )
    return Estimate(change, change - below, change + above)


def _slope(before: pd.Series, after: pd.Series) -> float:
    """How closely the variant's matches follow the design's, from 0 to 1."""
    was, now = (each.to_numpy(float) for each in before.align(after, join="inner"))
    if len(was) == 0 or was.var() == 0:
        return 1
    return float(np.clip(((was - was.mean()) * now).mean() / was.var(), 0, 1))
