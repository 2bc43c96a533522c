import math
from functools import partial

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.special import stdtrit

from battleforge.analysis.findings.findings import Answer, agreement
from battleforge.analysis.findings.questions import change_question
from battleforge.analysis.results.samples import Sample
from battleforge.analysis.statistics.claims import Claim, above, beyond, holm
from battleforge.analysis.statistics.intervals import (
    Estimate,
    _t,
    estimate,
    paired_change,
    ratio,
    tango,
    wilson,
)
from benchmarks import synthetic


@pytest.mark.parametrize(
    ("successes", "trials"), [(0, 1), (1, 1), (0, 40), (3, 10), (5130, 10_000)]
)
def test_wilson_agrees_with_scipy(successes, trials):
    interval = stats.binomtest(successes, trials).proportion_ci(method="wilson")
    assert wilson(successes, trials) == pytest.approx((successes / trials, *interval))


def test_a_mean_with_no_tail_has_students_interval():
    rounds = pd.Series([12, 15, 9, 21, 18], dtype="int16")
    interval = stats.ttest_1samp(rounds, 0).confidence_interval()
    assert estimate(rounds) == pytest.approx((15, *interval))


def test_a_mean_reaches_further_on_the_side_of_its_tail_alone():
    rounds = pd.Series([12, 15, 9, 30, 11] * 4, dtype="int16")
    low, high = stats.ttest_1samp(rounds, 0).confidence_interval()
    found = estimate(rounds)
    assert found.low == pytest.approx(low)
    assert found.high > high + 1
    assert estimate(-rounds) == pytest.approx((-found.value, -found.high, -found.low))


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


@pytest.mark.parametrize("kind", synthetic.CASES)
def test_each_kind_of_interval_covers_the_truth_over_2000_replications(kind):
    assert min(map(synthetic.coverage, synthetic.CASES[kind])) >= 0.93


def test_a_paired_mean_is_hardly_wider_than_students_where_many_pairs_differ():
    before, after = (pd.Series(each) for each in np.random.default_rng(1).poisson(9, (2, 1_000)))
    interval = stats.ttest_rel(after, before).confidence_interval()
    assert paired_change(before, after)[1:] == pytest.approx(interval, abs=0.002)


def test_a_change_needs_matches_on_both_sides_and_more_than_one_for_an_interval():
    some, none = pd.Series([True, False]), pd.Series([], dtype=bool)
    assert math.isnan(paired_change(some, none).value)
    assert paired_change(pd.Series([3]), pd.Series([5]))[:2] == pytest.approx(
        (2, math.nan), nan_ok=True
    )


def test_a_change_that_is_the_same_in_every_match_is_exact():
    assert paired_change(pd.Series([740] * 9), pd.Series([550] * 9)) == (-190, -190, -190)


def test_holm_steps_down():
    def claim(wins):
        return Claim(partial(wilson, wins, 400), beyond(0.5))

    # p is about 0.000, 0.021, 0.036 and 0.62. Bonferroni would keep only the first of three.
    assert holm([claim(260), claim(223), claim(221)]) == [True, True, True]
    assert holm([claim(260), claim(223), claim(221), claim(205)]) == [True, False, False, False]
    assert holm([Claim(partial(wilson, 0, 0), above(-1))]) == [False]
    assert holm([]) == []


def test_identical_designs_on_independent_seeds_seldom_give_a_finding(ford):
    assert synthetic.false_finding_rate(ford) <= 0.05
    rng = np.random.default_rng(1)
    assert synthetic.has_finding(*(synthetic.drawn_sample(rng, ford, p) for p in (0.3, 0.6)))


@pytest.mark.parametrize(
    ("other", "expected"),
    [
        ((25, 5, 45), "agrees"),
        ((90, 80, 100), "agrees"),
        ((15, -10, 40), "cannot tell"),
        ((math.nan,) * 3, "cannot tell"),
        ((10, -5, 25), "disagrees"),
        ((-10, -20, -1), "disagrees"),
        ((2, 1, 3), "disagrees"),
    ],
)
def test_what_other_players_make_of_a_change(other, expected):
    answer = Answer(change_question("", [], 1, "gold", ""), Estimate(40, 35, 45))
    assert agreement(answer, Estimate(*other)) == expected


def test_other_players_are_not_asked_to_gain_more_than_is_left():
    question = change_question("", [], 1, "win_share.red", "")
    answer, other = Answer(question, Estimate(0.45, 0.4, 0.5)), Estimate(0.06, 0.01, 0.1)
    for wins, expected in ((98, "cannot tell"), (90, "agrees"), (30, "disagrees")):
        before = Sample(
            None, {}, pd.DataFrame(), {"win_share.red": pd.Series(np.arange(100) < wins)}
        )
        assert agreement(answer, other, question.possible([before])) == expected


@pytest.mark.parametrize("risk", [0.9, 0.05, 0.001, 1e-6])
def test_students_quantile_is_scipys(risk):
    counts = [*range(1, 130), 1_000, 5_000, 50_000_000]
    expected = [-stdtrit(count - 1, risk / 2) for count in counts]
    assert [_t(count, risk) for count in counts] == pytest.approx(expected, rel=1e-9, nan_ok=True)
