import math

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from battleforge.analysis.statistics import estimate, ratio, tango, wilson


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


@pytest.mark.parametrize(("gain", "loss"), [(0.01, 0), (0.02, 0.01), (0.3, 0.2)])
def test_tangos_interval_covers_the_change_even_where_few_pairs_differ(gain, loss):
    counts = np.random.default_rng(1).multinomial(200, [gain, loss, 1 - gain - loss], 1_000)
    intervals = [tango(gained, lost, 200) for gained, lost, _ in counts]
    assert 0.93 < np.mean([low <= gain - loss <= high for _, low, high in intervals]) < 0.995


def test_the_interval_of_a_ratio_covers_it():
    rng, covered = np.random.default_rng(1), []
    for _ in range(400):
        costs = pd.Series(rng.poisson(3, 100))
        _, low, high = ratio(pd.Series(rng.poisson(1.5 * costs)), costs)
        covered.append(low <= 1.5 <= high)
    assert 0.92 < np.mean(covered) < 0.98
