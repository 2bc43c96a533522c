import pytest
from matplotlib import pyplot

import battleforge as bf
from tests.support import MARKUP

HEAL = "abilities.heal.value"
STUDIES = {
    "compare": lambda d: bf.compare(d, d.tweak({HEAL: 1}), 4),
    "sweep": lambda d: bf.sweep(d, {"first": [None, MARKUP, "nobody"]}, 4),
    "sensitivity": lambda d: bf.studies.sensitivity(d, 1),
    "worth": lambda d: bf.studies.worth(d, 4),
    "sides": lambda d: bf.studies.sides(d, 4),
    "matchups": lambda d: bf.studies.matchups(d, 1, 4, archetypes=[MARKUP, "scout"]),
    "check": lambda d: bf.studies.check([d, d], 4),
    "tune": lambda d: bf.tune(d, {HEAL: (-1, 0)}, 2).trials,
}


@pytest.fixture(scope="module")
def odd(ford):
    return ford.tweak(
        {
            "name": MARKUP,
            "abilities.heal.label": MARKUP,
            f"archetypes.{MARKUP}": ford.catalog.archetypes["scout"],
            "teams": {MARKUP: ford.teams["wardens"], "raiders": ford.teams["raiders"]},
            "targets": {f"win_share.{MARKUP}": [0.4, 0.6], "undecided": [0, 0]},
        }
    )


@pytest.mark.parametrize("name", STUDIES)
def test_each_study_has_a_plot_that_takes_ax_any_name_and_some_of_its_rows(odd, name):
    table, plot = STUDIES[name](odd), getattr(bf.plots, name)
    figure, ax = pyplot.subplots()
    assert plot(table, ax=ax) is ax
    figure.draw_without_rendering()  # a $ read as mathematics would raise here
    assert ax.has_data()
    assert "greedy v3" in ax.get_xlabel()
    assert pyplot.get_fignums() == [figure.number]
    assert "<img" not in table._repr_html_()
    assert plot(table.tail(1)).get_title() == plot(table.head(0)).get_title() == ax.get_title()


def test_a_sweeps_curve_and_heat_map_draw_its_numbers(ford):
    table = bf.sweep(ford, {HEAL: [3, -1, 1]}, 20)
    ax = bf.plots.sweep(table)
    assert list(ax.lines[0].get_ydata()[1:]) == list(table["win_share.wardens"][[2, 0]])
    labels = [text.get_text() for text in ax.get_legend().get_texts()]
    assert labels == ["all matches", "wardens first", "raiders first", "target", "cannot be played"]
    table = bf.sweep(ford, {HEAL: [1, 5], "max_rounds": [2, 3, 0]}, 4)
    cells = bf.plots.sweep(table, "rounds").collections[0].get_array()
    assert cells.tolist() == [[2, 2], [3, 3], [None, None]]
    with pytest.raises(bf.BattleForgeError, match="Did you mean 'rounds'"):
        bf.plots.sweep(table, "round")


def test_a_patch_is_drawn_by_scenario_and_starter(standard, ford):
    table = bf.studies.catalog_patch(standard, {HEAL: 1}, 4, scenarios=[ford])
    labels = [label.get_text() for label in bf.plots.catalog_patch(table).get_yticklabels()]
    assert labels == ["Hold the Ford: wardens", "… wardens first", "… raiders first"]
