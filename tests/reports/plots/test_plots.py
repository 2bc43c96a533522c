import pytest
from matplotlib import pyplot

import battleforge as bf
from battleforge.analysis.tactics.exact.duels import chance_text
from tests.support import MARKUP

PLOTTED = [name for name in bf.exact.__all__ if name != "checks"]


@pytest.mark.parametrize("name", PLOTTED)
def test_each_exact_table_has_a_plot_that_takes_ax_and_any_name(ruins, name):
    catalog = ruins.catalog
    odd = catalog.tweak(
        {
            "archetypes": {MARKUP: catalog.archetypes["scout"], **catalog.archetypes},
            f"weapons.{MARKUP}": catalog.weapons["bow"],
        }
    )
    figure, ax = pyplot.subplots()
    assert getattr(bf.plots, name)(getattr(bf.exact, name)(odd), ax=ax) is ax
    figure.canvas.draw()  # a $ read as mathematics would raise here
    assert ax.has_data()
    assert pyplot.get_fignums() == [figure.number]


@pytest.mark.parametrize("name", PLOTTED)
def test_an_empty_catalog_says_that_there_is_nothing_to_plot(standard, name):
    empty = standard.tweak({"archetypes": {}, "abilities": {}})
    ax = getattr(bf.plots, name)(getattr(bf.exact, name)(empty))
    assert len(ax.texts) == 1


@pytest.mark.parametrize("name", bf.plots.__all__)
def test_the_wrong_input_names_the_right_table(standard, name):
    with pytest.raises(bf.BattleForgeError, match="takes the table from"):
        getattr(bf.plots, name)(standard)


def test_coinciding_curves_share_one_line(standard):
    ax = bf.plots.damage_curves(bf.exact.damage_curves(standard), "area_damage")
    labels = [text.get_text() for text in ax.get_legend().get_texts()]
    assert labels == ["open, rough (any bonus)", "forest (any bonus)"]
    assert list(ax.lines[0].get_ydata()) == [3, 2, 1, 1, 1, 1, 1]


def test_an_unknown_source_suggests_the_nearest(standard):
    with pytest.raises(bf.BattleForgeError, match="Did you mean 'striker'"):
        bf.plots.damage_curves(bf.exact.damage_curves(standard), "stricker")


def test_the_outcome_plots_draw_the_summarys_numbers(clearing):
    results = bf.simulate(clearing, 300)
    shares = results.summary()["value"]
    ax = bf.plots.outcomes(results.matches)
    widths = [bar.get_width() for bar in ax.patches[:3]]
    assert widths == pytest.approx(
        shares[["win_share.red", "undecided", "win_share.blue"]].tolist()
    )
    assert [label.get_text() for label in ax.get_yticklabels()] == [
        "all matches",
        "red first",
        "blue first",
    ]
    assert "greedy v3" in ax.get_xlabel()
    bars = bf.plots.match_length(results.matches).patches
    assert sum(bar.get_height() for bar in bars) == pytest.approx(1)
    kills = results.unit_summary()["value"].xs("kills", level="metric").tolist()
    assert [
        bar.get_width() for bar in bf.plots.units(results.unit_summary(), "kills").patches
    ] == pytest.approx(kills)


def test_the_duel_map_has_the_strongest_first_and_each_best_weapon(ruins):
    table = bf.exact.duels(ruins)
    ax = bf.plots.duels(table, "rough")
    names = [label.get_text() for label in ax.get_yticklabels()]
    assert names == ["defender", "striker", "support", "scout"]
    assert ax.get_title() == "Chance to win a duel on open and rough"
    best = table.query("terrain == 'rough'").groupby(["attacker", "defender"])["win"].max()
    expected = [chance_text(best[one, other])[:-1] for one in names for other in names]
    assert [text.get_text() for text in ax.texts] == expected
    assert bf.plots.duels(table[table["attacker"] == "scout"]).has_data()


def test_the_duel_map_keeps_100_for_what_is_certain_and_joins_maps_that_look_alike(ruins):
    table = (
        bf.exact.duels(ruins).query("terrain in ('open', 'forest')").assign(win=0.998, lose=0.002)
    )
    table.loc[table["terrain"] == "forest", "win"] += 1e-5
    ax = bf.plots.duels(table)
    assert {text.get_text() for text in ax.texts} == {">99"}
    assert ax.get_title() == "Chance to win a duel on open and forest"
