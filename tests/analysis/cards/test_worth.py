"""The worth of cards, relics and pairs, on runs with a planted answer."""

import numpy as np
import pandas as pd
import pytest

import battleforge as bf
from battleforge.analysis.cards import gifts, pairs, worth
from battleforge.analysis.results.study_table import estimate_in
from battleforge.analysis.running import scheduler
from battleforge.analysis.running.workload import TRIAL_MATCHES
from battleforge.analysis.statistics.intervals import contrast, mean_of_groups
from battleforge.cards.model.run import Gift
from battleforge.core.errors import UsageError
from tests.analysis.cards.support import KILN, KILN_RUN, copies, effect, enemy, planted, skips

ROLL = "d100"


def holds(row, name, truth):
    _, low, high = estimate_in(row, name)
    return low <= truth <= high


@pytest.fixture(scope="module")
def table():
    """Half of the runs are won, and a card moves that by as many points as it moves the harm."""
    harm = f"{ROLL} - 30 * {copies('great')} - 10 * {copies('fair')} + 20 * {copies('curse')}"
    charm = {"on": "harm", "effects": [effect("script", script="amount -= 15")]}
    run = planted(harm, ["great", "fair", "curse", "dud"], relics={"charm": charm})
    return bf.studies.card_worth(run, 400)


def test_it_finds_the_planted_worths_and_names_its_bot(table):
    # Every run has the relic when a card is tried, and the bot takes a card when the relic is.
    for name, truth in {"great": 0.3, "fair": 0.1, "dud": 0, "curse": -0.2}.items():
        assert holds(table.loc["card", name], "worth", truth)
    assert holds(table.loc["relic", "charm"], "worth", 0.15)
    assert [*table.loc["card", "verdict"].items()] == [
        *(("great", worth.BEST), ("fair", worth.ALWAYS)),
        *(("dud", worth.LITTLE), ("curse", worth.NEVER)),
    ]
    assert "greedy" in repr(table)
    assert "given on floor 1" in repr(table)
    assert len(bf.plots.card_worth(table).patches) == 5
    assert "health left" in bf.plots.card_worth(table, "health_left").get_xlabel()
    with pytest.raises(UsageError, match="health_left"):
        bf.plots.card_worth(table, "health")


def test_a_card_can_be_good_early_and_bad_late():
    """Each fight that it sits through adds luck, but it weighs on the hero in the end."""
    run = planted(
        f"{ROLL} - unit.luck + 40 * {copies('seed')}".replace("unit", "target"), ["seed"], 2
    )
    grows = effect("status", f"80 * {copies('seed')}", stat="luck", affects="self")
    run = run.tweak({"triggers.grow": {"on": "fight_end", "effects": [grows]}})
    row = bf.studies.card_worth(run, 100, bots=skips).iloc[0]
    assert row["verdict"] == worth.FADES
    assert holds(row, "early", 0.4)
    assert holds(row, "late", -0.4)
    assert bf.studies.card_worth(run, 60, bots=skips, floors=1).iloc[0]["verdict"] == worth.HELPS


@pytest.mark.parametrize(("health", "metric", "gain"), [(200, "health_left", 5), (1, None, 0)])
def test_health_tells_cards_apart_where_every_run_is_won(health, metric, gain):
    run = planted(f"10 + {ROLL} - 5 * {copies('shield')}", ["shield", "dud"], health=health)
    table = bf.studies.card_worth(run, 100)
    assert table.attrs["metric"] == (metric or gifts.DAMAGE)
    assert table.loc[("card", "shield"), "health_left"] == pytest.approx(gain)
    assert (table.loc[("card", "shield"), "verdict"] == worth.BEST) == bool(metric)
    assert "tells little" in repr(table)


def test_the_floor_tells_cards_apart_where_none_is_won():
    run = planted(f"({ROLL} > 40 + 40 * {copies('shield')}) * 99", ["shield"])
    floors = [{"fight": "free"}, *[{"fight": "last"}] * 4, {"fight": "doom"}]
    doom = {"enemies.doom": enemy(effect("lose_hp", 99)), "pools.doom": [["doom"]]}
    table = bf.studies.card_worth(run.tweak(doom | {"floors": floors}), 80, bots=skips, floors=1)
    further = sum(0.8**floor - 0.4**floor for floor in range(1, 5))
    assert table.attrs["metric"] == "floor"
    assert holds(table.iloc[0], "floor", further)


def test_only_runs_that_get_the_offer_count_and_precision_allows_for_the_rest(monkeypatch):
    run = planted(f"99 * ({ROLL} > 50 + 30 * {copies('a')})", ["a", "b"])
    run = run.tweak({"floors": [{"fight": "last"}] * 2})
    played, play = [], scheduler._job
    monkeypatch.setattr(scheduler, "_job", lambda *job: played.append(job[1:3]) or play(*job))
    table = bf.studies.card_worth(run, precision=0.06)
    assert holds(table.loc["card", "a"], "worth", 0.3)
    assert ((table["worth_high"] - table["worth_low"]) / 2 <= 0.06).all()
    assert table.loc[("card", "b"), "matches"] < table.loc[("card", "a"), "matches"] / 2
    of_skip = [
        each.n for design, each in played if design._gift == Gift((1,), ()) and not each.seed
    ]
    assert [n for n in of_skip if n > TRIAL_MATCHES] == [table["matches"].max()]


def test_the_heros_own_relic_is_set_against_going_without():
    charm = {"on": "harm", "effects": [effect("script", script="amount -= 25")]}
    run = planted(ROLL, [], relics={"charm": charm}, held=["charm"])
    assert holds(bf.studies.card_worth(run, 200).loc["relic", "charm"], "worth", 0.25)


def test_a_run_that_nobody_gets_far_in_has_no_figures():
    run = planted("99", ["a", "b"]).tweak({"floors": [{"fight": "last"}] * 2})
    table = bf.studies.card_worth(run, precision=0.2)
    assert table["worth"].isna().all()
    assert "nothing to compare" in repr(table)
    both = bf.studies.card_pairs(run, 10)
    assert both["extra"].isna().all()
    assert not bf.plots.card_worth(table).axison
    assert not bf.plots.card_pairs(both).axison


def test_a_gift_of_several_floors_comes_once_on_the_floor_that_the_seed_picks():
    run = planted("0", ["a"], 3)._with_gift(Gift((1, 3), ("a",)))
    results = bf.simulate(run, 20)
    for number, seed in enumerate(results.matches["seed"]):
        offers = [bool(visit.offered) for visit in results.replay(number).visits[:3]]
        assert offers == [seed % 2 == 1, True, seed % 2 == 0]
    offers = results.floors.groupby("match")["offer_1"].first(skipna=False).notna()
    assert [*offers] == [seed % 2 == 1 for seed in results.matches["seed"]]


@pytest.mark.parametrize("study", [bf.studies.card_worth, bf.studies.card_pairs])
def test_what_cannot_be_studied_is_refused_with_the_fix(study):
    key = "floors" if study is bf.studies.card_worth else "floor"
    for design, options, message in [
        (KILN, {}, "deck_changes"),
        ("kiln-run", {}, "Call it as in"),
        (KILN_RUN, {key: 4}, "floor 4 of .* gives no reward.* 1, 2, 3, 5 or 6"),
        (KILN_RUN, {key: 8}, "gives no reward"),
        (KILN_RUN, {key: "first"}, "whole number"),
        (planted("1", []), {}, "under rewards"),
    ]:
        with pytest.raises(UsageError, match=message):
            study(design, **options)


def test_the_planted_pair_is_found_among_many_and_no_other_is_named():
    names = [f"c{number}" for number in range(8)]
    harm = (
        f"{ROLL} - 30 * {copies('c2')} * {copies('c6')} - 20 * {copies('c0')} - 15 * {copies('c1')}"
    )
    table = bf.studies.card_pairs(planted(harm, names), 150)
    assert [*table.index[table["verdict"] == pairs.MORE]] == [("c2", "c6")]
    assert holds(table.iloc[0], "extra", 0.3)
    assert "best of 28 pairs" in repr(table)
    assert len(bf.plots.card_pairs(table).patches) == pairs.MOST_CONFIRMED


def test_two_strong_cards_in_a_hard_run_are_no_combination():
    """Each triples the odds: 10%, 25% with one, and 50% with both."""
    count = f"({copies('a')} + {copies('b')})"
    run = planted(f"99 * ({ROLL} > 5 + 5 * ({count} + 1) * ({count} + 1))", ["a", "b"])
    row = bf.studies.card_pairs(run, 700).iloc[0]
    assert holds(row, "extra", 0.1)
    assert row["verdict"] == pairs.BOTH_STRONG


def test_the_screen_grows_with_the_cards_and_not_with_their_pairs():
    (_, few), (_, many) = (pairs.pair_work(cards, 2_000) for cards in (25, 100))
    assert many < 5 * few
    assert many < 4_950 * 2_000 / 10


@pytest.mark.parametrize("shares", [(0.5, 0.6, 0.4, 0.7), (0.01, 0.02, 0.01, 0.05)])
def test_the_interval_of_a_contrast_covers_the_truth(shares):
    rng, covered = np.random.default_rng(0), 0
    for _ in range(300):
        luck = np.where(rng.random((4, 200)) < 0.5, rng.random(200), rng.random((4, 200)))
        found = contrast([*map(pd.Series, luck < np.array(shares)[:, None])], pairs.SIGNS)
        covered += found.low <= np.dot(shares, pairs.SIGNS) <= found.high
    assert covered >= 0.93 * 300


def test_the_interval_of_a_mean_allows_for_luck_that_a_group_shares():
    rng, groups = np.random.default_rng(0), pd.Series(np.repeat(range(60), 4))
    values = (pd.Series(rng.normal(size=60)[groups] + rng.normal(size=240)) for _ in range(300))
    assert sum(f.low <= 0 <= f.high for f in (mean_of_groups(v, groups) for v in values)) >= 279


def test_two_bad_cards_that_do_no_more_harm_together_are_no_combination():
    run = planted(f"d100 + 30 * ({copies('a')} + {copies('b')} > 0)", ["a", "b"])
    assert bf.studies.card_pairs(run, 200)["verdict"].item() == pairs.LESS_BAD
