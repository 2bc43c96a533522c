"""Several scenarios that share a catalog, in one study."""

import pickle

import pytest

import battleforge as bf
from tests.support import FIXTURES, MARKUP, edit

ATTACK = "archetypes.striker.attack"
NERF = {ATTACK: 4}


def test_a_patch_is_the_same_as_a_list_a_dict_or_a_catalog(ford, ruins, standard):
    maps = [ford, ruins]  # the catalog of the second extends that of the first
    table = bf.compare(maps, [each.tweak(NERF) for each in maps], 20)
    for patch in (NERF, standard.tweak(NERF)):
        assert repr(bf.compare(maps, patch, 20)) == repr(table)
        assert table.loc[ruins.title]["change"].equals(bf.compare(ruins, patch, 20)["change"])
    assert repr(pickle.loads(pickle.dumps(table))) == repr(table)


def test_a_changed_catalog_leaves_a_scenario_the_values_that_it_sets_itself(folder):
    own = 'catalog = { extends = "standard.toml", archetypes.striker.attack = [5, 7] }'
    edit(folder / "ford.toml", 'catalog = "standard.toml"', own)
    maps = [bf.load("ford.toml"), bf.load("clearing.toml")]
    patch = bf.load("standard.toml").tweak(NERF | {"abilities.heal.value": 3})
    told = "Heal value 5 -> 3; Striker attack 5 -> 4, in " + maps[1].title
    assert told in repr(bf.compare(maps, patch, 2))
    with pytest.raises(
        bf.BattleForgeError, match=r"is 6 in Hold the Ford and 5 in .*catalog_patch"
    ):
        bf.compare(maps, NERF, 2)


def test_the_headline_of_a_comparison_names_the_scenarios_that_moved(ford, clearing):
    table = bf.compare([ford, clearing], [ford.tweak(NERF), clearing], 400)
    was, now = table.loc[(ford.title, "win_share.wardens"), ["before", "after"]]
    assert repr(table).startswith(
        f"The change moves the win shares in Hold the Ford (wardens {was:.1%} to {now:.1%}). "
        f"No win share clearly changes in {clearing.title}.\n"
    )


def test_a_sweep_gives_each_scenario_its_own_rows_and_verdicts(ford, ruins):
    maps = [each.tweak({"targets": {"rounds": [1, 2.5]}}) for each in (ford, ruins)]
    values = {"max_rounds": [0, 2, 30]}
    table = bf.sweep(maps, values, 20)
    alone = bf.sweep(maps[1], values, 20)
    assert table.loc[ruins.title][alone.columns].rename_axis(None).equals(alone.iloc[:])
    assert list(table["verdict"]) == ["", "met", "missed"] * 2
    assert table.by_first.index.names == ["design", "variant", "starter"]
    assert table.survival.index.equals(table.index)
    assert repr(table).startswith(
        "With these bots, the targets of every scenario are met at Round limit 2."
    )
    assert "win_share.wardens" not in repr(table).partition(f"\n{ruins.title}:")[2]


def test_a_sweep_says_when_no_value_suits_every_scenario(ford, ruins):
    maps = [ford.tweak({"targets": {"rounds": [1, 9]}}), ruins.tweak({"targets.rounds": [40, 50]})]
    assert f"Round limit 5 comes nearest, but they are missed in {ruins.title}." in repr(
        bf.sweep(maps, {"max_rounds": [0, 5]}, 10)
    )
    assert repr(bf.sweep(maps, {"max_rounds": [0]})).startswith("None of these variants")


def test_an_unclear_target_is_nearer_than_a_missed_one(ford):
    maps = [ford.tweak({"targets": {"undecided": ends}}) for ends in ([0, 0.1], [0, 1])]
    assert "Round limit 50 comes nearest, but they are unclear" in repr(
        bf.sweep(maps, {"max_rounds": [1, 50]}, 10)
    )


def test_the_plots_show_each_scenario(ford, ruins):
    maps = [ford.tweak({"name": MARKUP}), ruins]
    table = bf.sweep(maps, {ATTACK: [5, 4]}, 10)
    assert "<img" not in table._repr_html_()
    ax = bf.plots.sweep(table)
    assert list(ax.lines[1].get_ydata()) == list(table.loc[ruins.title]["win_share.watch"][::-1])
    assert f"{ruins.title}: watch" in [each.get_text() for each in ax.get_legend().texts]
    assert bf.plots.sweep(table.loc[ruins.title]).get_title() == "Win share of watch"
    both = bf.sweep(maps, {ATTACK: [4, 5], "rules.grid": ["square", "none"]}, 4)
    (cells,) = bf.plots.sweep(both, "rounds").collections
    assert list(cells.get_array()[0]) == list(both.loc[ruins.title]["rounds"].dropna())
    words = bf.plots.sweep(bf.sweep(maps, {"rules.grid": ["square", "none"]}, 4))
    assert [each.get_text() for each in words.get_xticklabels()] == ["square", "none"]


STUDIES = {
    "compare": lambda maps, path: bf.compare(maps, {path: 11}),
    "sweep": lambda maps, path: bf.sweep(maps, {path: [11]}),
    "tune": lambda maps, path: bf.tune(maps, {path: (4, 11)}),
}


@pytest.mark.parametrize("name", STUDIES)
def test_what_is_not_one_change_to_one_catalog_is_refused(name, ford, clearing, jaw_worm, dungeon):
    for maps, path, message in (
        ([ford, bf.load(FIXTURES / "ogre-den.toml")], ATTACK, "Ford uses .*standard.toml and"),
        ([ford, jaw_worm], "max_rounds", "Worm uses .*jaw-worm.toml"),
        ([ford, dungeon], "max_rounds", "has none"),
        ([ford, "shrine"], ATTACK, "takes a design"),
        ([clearing, ford], "units.w1.health", "only in Hold the Ford"),
        ([ford, clearing], "archetypes.stryker.attack", "Did you mean"),
        ([ford.tweak(NERF), clearing], ATTACK, "is 4 in Hold the Ford and 5 in"),
    ):
        with pytest.raises(bf.BattleForgeError, match=message):
            STUDIES[name](maps, path)


def test_what_comes_after_must_fit_every_scenario(ford, clearing, ruins):
    with pytest.raises(bf.BattleForgeError, match="skirmish is used only by"):
        bf.compare([ford, ruins], ruins.catalog.tweak(NERF))
    with pytest.raises(bf.BattleForgeError, match=r"one dict of changes.*not a list with a table"):
        bf.compare([ford, clearing], [NERF, NERF])
    with pytest.raises(bf.BattleForgeError, match="2 designs before, and 1 after"):
        bf.compare([ford, clearing], ford.tweak(NERF))
    with pytest.raises(bf.BattleForgeError, match="the same order"):
        bf.compare([ford, clearing], [clearing, ford])
