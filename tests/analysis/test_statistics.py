import math

import pandas as pd
import pytest
from scipy import stats

from battleforge.analysis.statistics import estimate, wilson


@pytest.mark.parametrize(
    ("successes", "trials"), [(0, 1), (1, 1), (0, 40), (3, 10), (5130, 10_000)]
)
def test_wilson_agrees_with_scipy(successes, trials):
    interval = stats.binomtest(successes, trials).proportion_ci(method="wilson")
    assert wilson(successes, trials) == pytest.approx((successes / trials, *interval))


def test_a_mean_has_students_interval():
    rounds = pd.Series([12, 15, 9, 30, 11], dtype="int16")
    interval = stats.ttest_1samp(rounds, 0).confidence_interval()
    assert estimate(rounds) == pytest.approx((15.4, *interval))


def test_a_count_has_no_negative_end_and_one_value_has_no_interval():
    assert estimate(pd.Series([0, 0, 9])).low == 0
    assert estimate(pd.Series([4])) == pytest.approx((4, math.nan, math.nan), nan_ok=True)
