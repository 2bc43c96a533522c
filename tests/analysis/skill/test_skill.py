import pandas as pd
import pytest
from matplotlib import pyplot

import battleforge as bf
from battleforge.analysis.skill.ladder import SCORE
from battleforge.analysis.skill.study import trust_text
from tests.analysis.skill.test_ladder import duel
from tests.support import MARKUP

BANDS = ["novice", "greedy", "trained", "expert"]


@pytest.fixture(scope="module")
def design():
    plain = duel()
    teams = {MARKUP: plain.teams["red"], "blue": plain.teams["blue"]}
    return plain.tweak({"teams": teams, "targets": {"win_share.blue": [0.4, 0.6]}})


@pytest.fixture(scope="module")
def table(design):
    return bf.studies.skill(design, 100, seed=3)


def test_each_band_has_the_figures_that_simulate_gives_it(design, table):
    assert list(table.index.unique("band")) == BANDS
    training = bf.train(design, effort=0.01)
    bots = ["novice", "greedy", training, training.expert()]
    for band, bot, n in zip(BANDS, bots, (100, 100, 100, 20), strict=True):
        own = table.loc[band].drop(SCORE, errors="ignore")
        assert set(own["matches"]) == {n}
        expected = bf.simulate(design, n, 3, bot).summary()
        pd.testing.assert_frame_equal(own[["value", "low", "high"]], expected)
    assert list(table.xs(SCORE, level="metric").index) == BANDS[1:]


def test_it_shows_its_headline_the_styles_and_how_far_to_trust_them(table):
    assert table.headline.startswith("Whoever begins wins")
    shown = repr(table)
    assert shown.startswith(table.headline)
    assert all(words in shown for words in table.styles["words"])
    assert list(table.gains.index) == [MARKUP, "blue"]
    assert "A fresh best reply gains" in shown
    assert "Training had 1% of its usual effort" in shown
    assert "<img" not in table._repr_html_()


@pytest.mark.parametrize(
    ("gain", "words"),
    [((0.02, -0.01, 0.05), "little left"), ((0.2, 0.15, 0.25), "20 points"), ((0, -1, 1), "few")],
)
def test_a_large_gain_is_a_reason_for_doubt(gain, words):
    gains = pd.DataFrame([gain], ["red"], ["gain", "gain_low", "gain_high"])
    assert words in trust_text(gains).partition("for red.")[2]


def test_the_plot_draws_the_table(table):
    figure, ax = pyplot.subplots()
    assert bf.plots.skill(table, ax=ax) is ax
    figure.draw_without_rendering()
    assert ax.get_title().replace("\n", " ") == table.headline
    widths = [bars[0].get_width() for bars in ax.containers[2::3]]
    assert widths == pytest.approx(list(table["value"].xs("win_share.blue", level="metric")))
    dots = bf.plots.skill(table, "rounds").lines[1::2]
    assert [dot.get_xdata()[0] for dot in dots] == list(table["value"].xs("rounds", level="metric"))
    assert bf.plots.skill(table.loc[["greedy"]]).has_data()
    assert not bf.plots.skill(table.head(0)).has_data()
    with pytest.raises(bf.BattleForgeError, match="Did you mean 'rounds'"):
        bf.plots.skill(table, "round")


def test_a_level_trains_only_its_player_and_cards_have_the_same_bands(jaw_worm, brief_training):
    level = duel().tweak({"teams.red.behaviour": "rush", "first": "blue"})
    table = bf.studies.skill(level, 20)
    assert list(table.gains.index) == ["blue"]
    assert " players win " in table.headline.replace("Players", "All players")
    cards = bf.studies.skill(jaw_worm, 4)
    assert list(cards.index.unique("band")) == ["novice", "greedy", "trained", "expert"]
    assert (cards.styles.empty, "reply" in repr(cards)) == (False, False)
    with pytest.raises(bf.BattleForgeError, match="skill has no part"):
        bf.studies.skill(level.tweak({"teams.blue.behaviour": "rush"}))


def test_a_list_of_fights_gives_the_rows_of_each(jaw_worm, brief_training):
    fights = [jaw_worm.tweak({"name": f"In {n}", "max_rounds": n}) for n in (2, 3)]
    table, alone = bf.studies.skill(fights, 20), bf.studies.skill(fights[1], 20)
    assert table.index.names == ["design", "band", "metric"]
    assert table.xs("In 3")["value"].equals(alone["value"])
    assert table.headline.split("\n")[1] == f"In 3: {alone.headline}"
    assert list(table.gains.index) == [("In 2", "hero"), ("In 3", "hero")]
    assert repr(alone) in repr(table)
    assert bf.plots.skill(table.by_design["In 2"]).patches
    with pytest.raises(bf.BattleForgeError, match=r"by_design\['In 2'\]"):
        bf.plots.skill(table)
