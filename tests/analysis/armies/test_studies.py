from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import battleforge as bf
from battleforge.analysis.armies.fair_points import purchases, schedule
from battleforge.analysis.armies.price_table import price_table
from battleforge.analysis.armies.random_lists import ListSampler
from battleforge.armies.model.prices import prices
from benchmarks.armies import scaled, synthetic_record
from tests.support import MARKUP

CAPTAIN, SWORD, CROSSBOW, BANNER = range(4)  # columns of the purchases
MEDICINE, ORATORY = 13, 14


@pytest.fixture(scope="module")
def forces(borderlands, ruins):
    sampler = ListSampler(borderlands, [ruins], 300, 0)
    return [sampler.draw() for _ in range(400)]


@pytest.fixture(scope="module")
def paid(forces, borderlands):
    return purchases(forces, borderlands)


@pytest.fixture(scope="module")
def worth(borderlands):
    return np.array([each.points for each in prices(borderlands)])


@pytest.fixture(scope="module")
def fair(borderlands, clearing):
    return bf.studies.fair_points(borderlands, clearing, 300, 240)


def table_for(catalog, paid, worth, seed=0):
    return price_table(catalog, synthetic_record(paid, worth, seed), seed, "", "")


def notes(table):
    return " ".join(table.attrs["notes"])


def test_random_lists_are_valid_and_varied(forces, paid, worth):
    assert all(force.army.validate() == [] and 3 <= force.models <= 12 for force in forces)
    assert [force.army.cost().total for force in forces] == [*paid @ worth]
    assert len(np.unique(paid, axis=0)) > 0.95 * len(paid)
    assert paid.any(axis=0).all()


def test_a_list_fights_only_in_its_own_league():
    for one, other, _, league in schedule(5, 2):
        assert one // 4 == other // 4 == league


def test_a_unit_at_half_its_worth_is_flagged_most(fair, clearing):
    planted = scaled(fair.repriced(unclear=True), "champion", 0.5)
    table = bf.studies.fair_points(planted, clearing, 300, 240, seed=1)
    assert table.units.index[0] == "champion"
    assert (table.index[0], table["verdict"].iloc[0]) == ("Champion", "too cheap")
    assert 1.6 < table["suggested"].iloc[0] / table["current"].iloc[0] < 2.4


def test_known_worths_are_found_on_the_same_scale(borderlands, paid, worth):
    cheap = scaled(borderlands, "raiders", 0.5)
    table = table_for(cheap, paid, worth)
    rows = table.reset_index().set_index("path").loc[[each.key for each in prices(cheap)]]
    suggested = rows["suggested"].fillna(rows["current"])
    assert (paid @ suggested).mean() == pytest.approx((paid @ rows["current"]).mean())
    assert np.corrcoef(paid @ suggested, paid @ worth)[0, 1] > 0.95
    assert table.units.index[0] == "raiders"
    assert table.accuracy.loc["gain", "low"] > 0


def test_intervals_hold_the_truth_though_each_list_has_luck_of_its_own(borderlands, paid, worth):
    tables = [table_for(borderlands, paid, worth, seed) for seed in range(20)]
    rows = pd.concat(map(pd.DataFrame, tables)).dropna(subset="suggested")
    assert 0.91 < rows["current"].between(rows["suggested_low"], rows["suggested_high"]).mean() < 1
    assert sum(each["verdict"].str.contains("cheap|dear").any() for each in tables) <= 3


def test_what_always_comes_together_is_named_and_held(fair):
    assert [*fair.index[fair["verdict"] == "held"].sort_values()] == [
        "Captain: Sword",
        "Rangers: Swords (per model)",
    ]
    assert "“Captain: Sword” apart from “Captain” and “Captain: Crossbow”" in notes(fair)


def test_what_every_list_has_cannot_be_priced(borderlands, paid, worth):
    led = paid[paid[:, CAPTAIN] == 1][:320]
    table = table_for(borderlands, led, worth)
    assert table.units.loc["captain", "verdict"] == "cannot tell"
    assert "hardly differ in “Captain”" in notes(table)
    assert table.repriced().units["captain"].points == 60


def test_near_ties_and_rare_entries_are_named(borderlands, paid, worth):
    odd = paid.copy()
    odd[:, MEDICINE] = odd[:, BANNER]
    odd[np.flatnonzero(odd[:, BANNER])[:20], MEDICINE] = 0
    odd[20:, ORATORY] = 0
    table = table_for(borderlands, odd, worth)
    assert "hardly tell “Captain: Banner” and “Healer: Medicine” apart" in notes(table)
    assert table.loc["Healer: Oratory", "verdict"] == "too rare"


def test_a_tie_that_only_a_rare_entry_breaks_gives_no_false_confidence(borderlands, paid, worth):
    few = np.flatnonzero(paid[:, CROSSBOW])[5:]
    odd = paid.copy()
    odd[few, CROSSBOW], odd[few, SWORD] = 0, 1
    table = table_for(borderlands, odd, worth)
    assert "“Captain: Sword” apart from “Captain”, since" in notes(table)
    assert table.loc["Captain", "verdict"] == table.units.loc["captain", "verdict"] == "unclear"


def test_accuracy_leaves_out_lists_that_the_fit_has_seen(borderlands, paid, worth):
    repeats = paid[np.random.default_rng(0).integers(0, 20, 400)]
    table = table_for(borderlands, repeats, worth)
    assert table.accuracy["value"].isna().all()
    assert "too few different lists" in notes(table)


def test_fights_that_points_do_not_decide_are_refused(borderlands, paid, worth):
    record = synthetic_record(paid, worth, 0)
    undecided = replace(record, results=0 * record.results + [0, 6, 0])
    with pytest.raises(bf.BattleForgeError, match="100% of the matches were undecided"):
        price_table(borderlands, undecided, 0, "", "")
    with pytest.raises(bf.BattleForgeError, match="The zone is small"):
        price_table(borderlands, undecided, 0, "", "", ["The zone is small."])


def test_repricing_makes_a_new_version(fair, borderlands, watch):
    revised = fair.repriced()
    assert (revised.version, borderlands.version, revised.validate()) == ("1.2", "1.1", [])
    assert revised.units["healer"].points == round(fair.loc["Healer", "suggested"]) != 45
    assert watch.validate(revised)[0].rule == "catalog_version"
    some = fair.repriced(["healer", "Champion"], "2")
    assert [key for key, unit in some.units.items() if unit != borderlands.units[key]] == [
        "healer",
        "champion",
    ]
    with pytest.raises(bf.BattleForgeError, match="Did you mean 'champion'"):
        fair.repriced("Champon")


def test_repricing_leaves_unclear_prices_unless_asked(fair, borderlands):
    def moved(revised):
        now = {each.key: each.points for each in prices(revised)}
        return {*fair.index[fair["path"].map(now) != fair["current"]]}

    differs = fair[fair["suggested"].round().fillna(fair["current"]) != fair["current"]]
    unclear = differs[differs["verdict"] == "unclear"]
    clear = {*differs.index} - {*unclear.index}
    assert min(len(clear), len(unclear)) > 0
    assert moved(fair.repriced()) == moved(fair.repriced(borderlands.units)) == clear
    assert moved(fair.repriced(unclear=True)) == {*differs.index}
    assert moved(fair.repriced(unclear.index[0])) == {unclear.index[0]}


def test_a_mispriced_unit_with_no_clear_price_is_named(borderlands, paid, worth):
    table = table_for(scaled(borderlands, "raiders", 0.86), paid, worth)
    assert table.units.loc["raiders", "verdict"] == "too cheap"
    assert {*table["verdict"][table["unit"] == "raiders"]} == {"unclear"}
    assert "Raiders is too cheap as a whole" in notes(table)
    assert "repriced(['raiders'], unclear=True)" in notes(table)


def test_a_second_repricing_gets_a_version_of_its_own(army_folder, paid, worth):
    table = table_for(scaled(bf.load("borderlands.toml"), "raiders", 0.5), paid, worth)
    bf.save(table.repriced(), "next.toml")
    assert (table.repriced().version, table.repriced(unclear=True).version) == ("1.2", "1.3")


def test_a_round_robin_agrees_with_plain_simulation(watch, ruins):
    weak = watch.remove_unit(0, 3).set_models(0, 1, 2).tweak({"id": "weak"})
    table = bf.studies.round_robin([weak, watch, watch], ruins, 100)
    assert table.index[-1] == "weak"
    assert np.allclose(table + table.T.to_numpy(), 1)
    shares = [
        (bf.simulate(one.against(other, ruins), 100).matches["winner"] == "weak").mean()
        for one, other in ((weak, watch), (watch, weak))
    ]
    assert table.loc["weak", "border-watch"] == pytest.approx(np.mean(shares), abs=0.1)
    with ThreadPoolExecutor(2) as pool:
        assert bf.studies.round_robin([weak, watch, watch], ruins, 100, executor=pool).equals(table)


def test_the_plots_and_tables_keep_text_as_text(borderlands, paid, worth, watch, ruins):
    table = table_for(borderlands.tweak({"units.captain.name": MARKUP}), paid, worth)
    league = bf.studies.round_robin([watch, watch.tweak({"id": MARKUP, "name": MARKUP})], ruins, 4)
    for plot, rows in (
        (bf.plots.fair_points, table),
        (bf.plots.fair_points, table.units),
        (bf.plots.round_robin, league),
    ):
        ax = plot(rows)
        ax.figure.canvas.draw()
        assert len(ax.get_yticklabels()) == len(rows)
        assert "<img" not in rows._repr_html_()


def test_bad_input_names_the_fix(borderlands, watch, ruins):
    fair_points, round_robin = bf.studies.fair_points, bf.studies.round_robin
    for call, words in (
        (lambda: fair_points(watch, ruins, 300), "takes an army catalog"),
        (lambda: fair_points(borderlands, "ruins", 300), "A map is a scenario"),
        (lambda: fair_points(borderlands, ruins, 300, 10), "n_lists"),
        (lambda: fair_points(borderlands, ruins, 20), "Try another points_limit"),
        (lambda: round_robin([watch], ruins), "two or more"),
        (lambda: round_robin([watch, watch.set_limit(9)], ruins), "over its limit"),
        (lambda: round_robin([watch, watch], ruins, bots={"a": "greedy"}), "one bot"),
    ):
        with pytest.raises(bf.BattleForgeError, match=words):
            call()


def test_what_kept_lists_from_buying_is_named(borderlands, ruins, forces):
    catalog = borderlands.tweak({"units.healer.categories": []})
    sampler = ListSampler(catalog, [ruins, bf.load("ambush")], 300, 0)
    zone, slot = sampler.restrictions([sampler.draw() for _ in range(20)])
    assert "more than 5 models" in zone
    assert "in ambush" in zone
    assert "No detachment has a slot for Healer" in slot
    assert list(ListSampler(borderlands, [ruins], 300, 0).restrictions(forces)) == []


def test_an_unclear_price_outside_its_interval_is_explained(borderlands, paid, worth):
    seen = set()
    for seed in range(6):
        table = table_for(borderlands, paid, worth, seed)
        rows = pd.concat([pd.DataFrame(table), pd.DataFrame(table.units)])
        is_near = (
            len(rows.query("verdict == 'unclear' and not suggested_low < current < suggested_high"))
            > 0
        )
        assert ("leaves out the current one" in notes(table)) == is_near
        seen.add(is_near)
    assert seen == {True, False}


def test_the_round_robin_plot_shows_names_and_tells_namesakes_apart(watch, ruins):
    ax = bf.plots.round_robin(bf.studies.round_robin([watch, watch, watch.rename("v2")], ruins, 4))
    assert {label.get_text() for label in ax.get_yticklabels()} == {
        "Border Watch (border-watch)",
        "Border Watch (border-watch_2)",
        "v2",
    }
    with pytest.raises(bf.BattleForgeError, match="savefig"):
        bf.save(ax, "league.png")


def test_a_negative_price_is_drawn_clear_of_the_frame(fair):
    assert bf.plots.fair_points(pd.DataFrame(fair).assign(current=-80)).get_xlim()[0] < -80
