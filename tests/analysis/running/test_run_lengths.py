"""`precision` in `compare` and `sweep`."""

import numpy as np
import pytest

import battleforge as bf
from battleforge.analysis.running import study_runner
from battleforge.analysis.running.run_lengths import EARLY, FULL, SHORT
from battleforge.analysis.statistics import sizing
from benchmarks.coverage import sized_runs

NERF = {"archetypes.striker.attack": 4}


def test_a_comparison_stops_early_and_is_then_an_ordinary_run_of_that_length(ford):
    table = bf.compare(ford, NERF, precision=np.float64(0.04))
    row = table.loc["win_share.wardens"]
    assert row["stopped"] == EARLY
    assert row["matches"] < sizing.most_for_change(0.04) / 4
    assert row["change_high"] - row["change_low"] <= 2 * 0.04
    plain = bf.compare(ford, NERF, int(row["matches"]))
    assert table[plain.columns].equals(plain.iloc[:])
    assert f"Each version played {row['matches']} matches and stopped early" in repr(table)


def test_the_pilot_shares_no_match_with_the_run(ford, monkeypatch):
    seeds, play_all = [], study_runner.play_all

    def noting(designs, run, *rest):
        seeds.append({*run.seeds()})
        return play_all(designs, run, *rest)

    monkeypatch.setattr(study_runner, "play_all", noting)
    bf.compare(ford, NERF, precision=0.1)
    pilot, run = seeds
    assert not pilot & run


def test_each_variant_of_a_sweep_gets_the_matches_that_it_needs(ford):
    table = bf.sweep(ford, {"max_rounds": [0, 1, 50]}, precision=0.05)
    assert list(table["stopped"]) == ["", EARLY, FULL]
    assert 0 == table["matches"][0] < table["matches"][1] < table["matches"][2] / 3
    assert (table["win_share.wardens_high"] - table["win_share.wardens_low"]).max() <= 2 * 0.05
    assert f"{table['matches'][1]} to 382 matches for each" in repr(table)


def test_a_run_that_the_pilot_made_too_short_says_so(ford, monkeypatch):
    monkeypatch.setattr(sizing, "matches_for_share", lambda *_: 20)
    table = bf.sweep(ford, {"max_rounds": [50]}, precision=0.05)
    assert list(table["stopped"]) == [SHORT]
    assert "Where it chose too few" in repr(table)


def test_intervals_and_verdicts_keep_their_error_rate(ford):
    runner = study_runner.StudyRunner(1, "greedy")
    found = sized_runs(*runner.play([ford, ford.tweak(NERF)], 1_000, ""), 0.08, draws=100)
    assert found.filter(like="coverage").min() >= 0.9
    assert found.filter(like="precise enough").min() >= 0.9
    assert found["any false verdict"] <= 0.05


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"precision": 1}, "write 0.01"),
        ({"precision": 0.1, "n": 2_000}, "not both"),
        ({"precision": 0.02, "bots": "search"}, "allow_large=True"),
    ],
)
def test_a_bad_precision_is_refused(ford, options, message, monkeypatch):
    monkeypatch.setattr(study_runner, "SENSIBLE_SECONDS", 1)
    with pytest.raises(bf.BattleForgeError, match=message):
        bf.compare(ford, NERF, **options)
    with pytest.raises(bf.BattleForgeError, match=message):
        bf.sweep(ford, {"max_rounds": [50]}, **options)


def test_a_run_is_refused_once_the_pilot_shows_it_to_be_too_long(ford, monkeypatch):
    monkeypatch.setattr(study_runner, "SENSIBLE_SECONDS", 0.5)
    with pytest.raises(bf.BattleForgeError, match="For that precision, this sweep would play"):
        bf.sweep(ford, {"max_rounds": [50]}, precision=0.008)
