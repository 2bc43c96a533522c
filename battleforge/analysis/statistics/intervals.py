"""Estimates with their intervals. `risk` is the chance that an interval misses the truth."""

import math
from collections.abc import Mapping, Sequence
from functools import lru_cache
from statistics import NormalDist
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Array = NDArray[np.float64]
RISK = 0.05
_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(48)


class Estimate(NamedTuple):
    value: float = math.nan
    low: float = math.nan
    high: float = math.nan

    @property
    def opposite(self) -> "Estimate":
        """The rest of a share."""
        return Estimate(1 - self.value, 1 - self.high, 1 - self.low)

    @property
    def reach(self) -> float:
        """Half the interval's width."""
        return (self.high - self.low) / 2

    def is_apart(self, other: "Estimate") -> bool:
        return self.low > other.high or other.low > self.high


def _z(risk: float) -> float:
    return -NormalDist().inv_cdf(risk / 2)


@lru_cache(maxsize=1_024)
def _t(count: int, risk: float) -> float:
    """Student's quantile. SciPy's takes longer to import than a first result does to play.

    The angle whose tangent is `t / sqrt(count - 1)` has the density `cos ** (count - 2)`, so
    Newton's method finds the one that leaves `risk` of the area beyond it.
    """
    if count < 2:
        return math.nan
    end = min(math.pi / 2, 12 / math.sqrt(count))  # next to nothing lies further out

    def density(angles: Any) -> Any:
        return np.exp((1 - count / 2) * np.log1p(np.tan(angles) ** 2))

    def beyond(angle: float) -> float:
        half = (end - angle) / 2
        return float(half * (_WEIGHTS * density(angle + half * (_NODES + 1))).sum())

    angle, wanted = 0.0, risk * beyond(0)
    while (step := (beyond(angle) - wanted) / density(angle)) > 1e-14 * angle:
        angle += step
    return math.sqrt(count - 1) * math.tan(angle)


def matches_for(half_width: float) -> int:
    """Enough for any share, and so fixed before a match is played. Even, for the two starters."""
    return 2 * math.ceil(_z(RISK) ** 2 * (1 / (4 * half_width**2) - 1) / 2)


def wilson(successes: float, trials: int, risk: float = RISK) -> Estimate:
    """A share. Unlike the textbook interval, Wilson's holds near 0 and 1 and for few trials."""
    if trials == 0:
        return Estimate()
    z = _z(risk)
    centre = (successes + z**2 / 2) / (trials + z**2)
    margin = z * math.sqrt(successes * (trials - successes) / trials + z**2 / 4) / (trials + z**2)
    low = 0.0 if successes == 0 else centre - margin
    high = 1.0 if successes == trials else centre + margin
    return Estimate(successes / trials, low, high)


def score(points: pd.Series, risk: float = RISK) -> Estimate:
    """The mean of points from 0 to 1. Those in between make the interval wider than it need be."""
    return wilson(float(points.sum()), len(points), risk)


def pooled_score(runs: Sequence[pd.Series], risk: float = RISK) -> Estimate:
    """Of runs on the same seeds. The more luck they share, the fewer matches they count for."""
    seeds = min(map(len, runs))
    by_seed = np.mean([each.to_numpy(float)[:seeds] for each in runs], axis=0)
    mean = float(by_seed.mean())
    # As if there were one more seed on which all the runs agreed, so a few cannot seem sure.
    scatter = (float(((by_seed - mean) ** 2).sum()) + mean * (1 - mean)) / seeds
    apart = mean * (1 - mean) / scatter if scatter else 1
    trials = round(seeds * min(len(runs), max(1, apart)))
    return wilson(mean * trials, trials, risk)._replace(value=mean)


def estimate(outcomes: pd.Series | NDArray[Any], risk: float = RISK) -> Estimate:
    """The share of true values in a boolean series, or else its mean."""
    values = np.asarray(outcomes)
    if values.dtype == bool or len(values) == 0:
        return wilson(int(values.sum()), len(values), risk)
    mean = _mean(values, risk)
    return mean._replace(low=0.0) if mean.low < 0 <= values.min() else mean


def _mean(outcomes: NDArray[Any], risk: float = RISK) -> Estimate:
    count, mean = len(outcomes), float(outcomes.mean())
    if count == 1:
        return Estimate(mean)
    t, error = _t(count, risk), float(outcomes.std(ddof=1)) / math.sqrt(count)
    return _stretched(mean, t * error, t**2 * _skew((outcomes - mean) / count))


def _skew(influences: Array) -> float:
    """The skewness of a mean times its standard error, from how far each match pulls it."""
    squares = influences * influences
    return float((squares * influences).sum() / squares.sum()) if squares.any() else 0.0


def _stretched(value: float, margin: float, skew: float) -> Estimate:
    """Student's interval, reaching further on the side of a long tail.

    A run with too few of the rare long matches understates both the mean and the scatter. So, as
    in Wilson's interval, the far end is judged by the scatter that there would be at that end.
    """
    far = abs(skew) + math.hypot(skew, margin)
    below, above = (margin, far) if skew > 0 else (far, margin)
    return Estimate(value, value - below, value + above)


def difference(one: Estimate, other: Estimate) -> Estimate:
    """One figure less another that has luck of its own, by Newcombe's method."""
    gap = one.value - other.value
    below = math.hypot(one.value - one.low, other.high - other.value)
    above = math.hypot(one.high - one.value, other.value - other.low)
    return Estimate(gap, gap - below, gap + above)


def paired_change(before: pd.Series, after: pd.Series, risk: float = RISK) -> Estimate:
    """The change between two runs on the same seeds, which share much of their luck.

    Each is indexed by match, and leaves out those in which the metric does not count.
    """
    if before.empty or after.empty:
        return Estimate()
    if before.dtype == bool and before.index.equals(after.index):
        was, now = before.to_numpy(), after.to_numpy()
        return tango(int((now & ~was).sum()), int((was & ~now).sum()), len(was), risk)
    return _paired_means(before, after, risk)


def _paired_means(before: pd.Series, after: pd.Series, risk: float) -> Estimate:
    """Student's interval, on how far each match pulls the change one way or the other."""
    is_share, count = before.dtype == bool, min(len(before), len(after))
    values = np.full((2, max(before.index.max(), after.index.max()) + 1), np.nan)
    for row, series in zip(values, (before, after), strict=True):
        row[series.index] = series.to_numpy()
    means = np.nanmean(values, axis=1, keepdims=True)
    change = float(means[1, 0] - means[0, 0])
    if count == 1:
        return Estimate(change)
    was, now = np.nan_to_num(values - means) / [[len(before)], [len(after)]]
    variance = float(((now - was) ** 2).sum()) * count / (count - 1)
    # Where few pairs differ, their scatter is too small. So, as Wilson's interval does for a
    # share, this allows for a few more of the usual size.
    steps = np.nan_to_num(values[1] - values[0])
    steps = steps[steps != 0]
    step = 1 if is_share else math.sqrt((steps**2).mean()) if len(steps) else np.nanstd(values[0])
    allowance = (_z(risk) * step / count) ** 2 * (1 - len(steps) / count)
    t = _t(count, risk)
    margin = t * math.sqrt(variance + allowance)
    if is_share:
        return Estimate(change, max(-1, change - margin), min(1, change + margin))
    return _stretched(change, margin, t**2 * _skew(now - was))


def tango(gained: float, lost: float, pairs: int, risk: float = RISK) -> Estimate:
    """The change in a share. Tango's score interval holds even where few pairs differ."""
    change, z = (gained - lost) / pairs, _z(risk)

    def is_plausible(true: float) -> bool:
        linear = (2 * pairs - gained + lost) * true - gained - lost
        root = math.sqrt(max(0, linear**2 + 8 * pairs * lost * true * (1 - true)))
        variance = (root - linear) / (2 * pairs) + true * (1 - true)
        return pairs * (change - true) ** 2 <= z**2 * variance

    def end(inside: float, outside: float) -> float:
        for _ in range(40):
            middle = (inside + outside) / 2
            inside, outside = (middle, outside) if is_plausible(middle) else (inside, middle)
        return inside

    return Estimate(change, end(change, -1), end(change, 1))


def ratio(amounts: pd.Series, costs: pd.Series) -> Estimate:
    """One total over another, with an interval from how the matches scatter about it."""
    gained, spent = amounts.to_numpy(), costs.to_numpy()
    if not spent.sum():
        return Estimate()
    value = float(gained.sum() / spent.sum())
    _, below, above = _mean((gained - value * spent) / spent.mean())
    return Estimate(value, float(np.maximum(0, value + below)), value + above)


def mean_of_groups(values: pd.Series, groups: pd.Series) -> Estimate:
    """The mean of values that share their luck within a group, as the fights of one run do."""
    if values.empty:
        return Estimate()
    _, members, counts = np.unique(groups, return_inverse=True, return_counts=True)
    mean = float(values.mean())
    _, below, above = _mean((np.bincount(members, values) - mean * counts) / counts.mean())
    low = mean + below
    return Estimate(mean, 0.0 if low < 0 <= values.min() else low, mean + above)


def contrast(runs: Sequence[pd.Series], weights: Sequence[float], risk: float = RISK) -> Estimate:
    """A weighted sum of the means of runs on the same seeds, by the interval of a paired change."""
    if runs[0].empty:
        return Estimate()
    parts = [weight * run.astype(float) for weight, run in zip(weights, runs, strict=True)]
    found = _paired_means(-parts[0], sum(parts[2:], parts[1]), risk)
    if runs[0].dtype == bool and found.reach == 0:  # one match more could still have differed
        margin = _z(risk) ** 2 / len(runs[0])
        return Estimate(found.value, found.value - margin, found.value + margin)
    return found


def resampled(values: NDArray[Any], cases: int, risk: float = RISK) -> Estimate:
    """The first value, with an interval from the rest: its resamples, from so many cases."""
    value, margin = float(values[0]), _t(cases, risk) * float(values[1:].std(ddof=1))
    return Estimate(value, value - margin, value + margin)


def estimates(outcomes: Mapping[str, pd.Series]) -> pd.DataFrame:
    """A row for each metric: value, low and high."""
    rows = [estimate(series) for series in outcomes.values()]
    return pd.DataFrame(rows, index=pd.Index(list(outcomes), name="metric"))


def shared_outcomes(matches: pd.DataFrame) -> dict[str, pd.Series]:
    """What each match adds to the metrics that every game has."""
    winner = matches["winner"]
    return {
        **{f"win_share.{team}": winner == team for team in winner.cat.categories},
        "undecided": winner.isna(),
        "rounds": matches["rounds"],
    }
