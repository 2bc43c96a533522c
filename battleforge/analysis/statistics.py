"""Estimates with their 95% intervals."""

import math
from collections.abc import Mapping
from statistics import NormalDist
from typing import NamedTuple

import pandas as pd
from scipy.special import stdtrit

_UPPER_TAIL = 0.975
_Z = NormalDist().inv_cdf(_UPPER_TAIL)


class Estimate(NamedTuple):
    value: float = math.nan
    low: float = math.nan
    high: float = math.nan


def wilson(successes: float, trials: int) -> Estimate:
    """A share. Unlike the textbook interval, Wilson's holds near 0 and 1 and for few trials."""
    if trials == 0:
        return Estimate()
    centre = (successes + _Z**2 / 2) / (trials + _Z**2)
    margin = (
        _Z * math.sqrt(successes * (trials - successes) / trials + _Z**2 / 4) / (trials + _Z**2)
    )
    low = 0.0 if successes == 0 else centre - margin
    high = 1.0 if successes == trials else centre + margin
    return Estimate(successes / trials, low, high)


def estimate(outcomes: pd.Series) -> Estimate:
    """The share of true values in a boolean series, or else its mean with Student's interval."""
    count = len(outcomes)
    if outcomes.dtype == bool or count == 0:
        return wilson(int(outcomes.sum()), count)
    mean = _mean(outcomes)
    return mean._replace(low=0.0) if mean.low < 0 <= outcomes.min() else mean


def _mean(outcomes: pd.Series) -> Estimate:
    count, mean = len(outcomes), float(outcomes.mean())
    if count == 1:
        return Estimate(mean)
    margin = float(stdtrit(count - 1, _UPPER_TAIL) * outcomes.std() / math.sqrt(count))
    return Estimate(mean, mean - margin, mean + margin)


def paired_change(before: pd.Series, after: pd.Series) -> Estimate:
    """The change between two runs on the same seeds, which share much of their luck."""
    if before.dtype == bool:
        return tango(int((after & ~before).sum()), int((before & ~after).sum()), len(before))
    return _mean(after.astype(float) - before)


def tango(gained: int, lost: int, pairs: int) -> Estimate:
    """The change in a share. Tango's score interval holds even where few pairs differ."""
    change = (gained - lost) / pairs

    def is_plausible(true: float) -> bool:
        linear = (2 * pairs - gained + lost) * true - gained - lost
        root = math.sqrt(max(0, linear**2 + 8 * pairs * lost * true * (1 - true)))
        variance = (root - linear) / (2 * pairs) + true * (1 - true)
        return pairs * (change - true) ** 2 <= _Z**2 * variance

    def end(inside: float, outside: float) -> float:
        for _ in range(50):
            middle = (inside + outside) / 2
            inside, outside = (middle, outside) if is_plausible(middle) else (inside, middle)
        return inside

    return Estimate(change, end(change, -1), end(change, 1))


def ratio(amounts: pd.Series, costs: pd.Series) -> Estimate:
    """One total over another, with an interval from how the matches scatter about it."""
    if not costs.sum():
        return Estimate()
    value = float(amounts.sum() / costs.sum())
    margin = _mean((amounts - value * costs) / costs.mean()).high
    return Estimate(value, max(0, value - margin) if margin >= 0 else math.nan, value + margin)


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
