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


def wilson(successes: int, trials: int) -> Estimate:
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
    mean = float(outcomes.mean())
    if count == 1:
        return Estimate(mean)
    margin = float(stdtrit(count - 1, _UPPER_TAIL) * outcomes.std() / math.sqrt(count))
    low = mean - margin if outcomes.min() < 0 else max(0.0, mean - margin)
    return Estimate(mean, low, mean + margin)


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
