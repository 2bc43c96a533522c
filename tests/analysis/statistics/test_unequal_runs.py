import numpy as np
import pandas as pd
import pytest

from battleforge.analysis.results.summary_text import change_text, number_text
from battleforge.analysis.statistics.unequal_runs import change_from_longer
from benchmarks.balance import UNEQUAL_CASES, unequal_coverage


def test_a_variant_that_changes_nothing_shows_no_change_however_lucky_its_seeds():
    wins = pd.Series([True] * 50 + [False] * 950)
    health = wins * 7 + np.arange(1_000) % 2
    for outcomes in (wins, health):
        assert change_from_longer(outcomes, outcomes[:60], 60).value == pytest.approx(0)


def test_a_variant_that_always_wins_gains_just_what_is_left():
    wins = pd.Series([False] * 20 + [True] * 1_633 + [False] * 347)
    value, low, high = change_from_longer(wins, pd.Series([True] * 80), 80)
    assert 0 < low < value == pytest.approx(high) == pytest.approx(1 - wins.mean())
    assert (number_text("win_share", wins.mean()), change_text("win_share", value)) == (
        "81.7%",
        "+18.3 points",
    )


def test_a_mean_cannot_fall_below_nothing():
    health = pd.Series([9] * 10 + [1, 0] * 500)
    found = change_from_longer(health, pd.Series([0] * 20), 20)
    assert found.value == pytest.approx(found.low) == pytest.approx(-health.mean())


@pytest.mark.parametrize("case", UNEQUAL_CASES)
def test_the_interval_holds_the_truth(case):
    assert unequal_coverage(*case, trials=400) >= 0.92
