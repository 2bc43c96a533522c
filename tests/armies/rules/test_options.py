"""Which models an option equips, and kit that is paid for twice."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import battleforge as bf
from battleforge.armies.model.pieces import loadouts
from battleforge.armies.model.prices import prices
from tests.support import FROZEN

OPTIONS = "units.squad.groups.kit.options"
CROSSBOW = {"name": "Crossbow", "points": 8, "weapons": ["crossbow"]}


@pytest.fixture(scope="module")
def squad(borderlands):
    """A list of five defenders, who may take these options and have taken some."""

    def make(options, taken, models=5, **keys):
        unit = {"archetype": "defender", "categories": ["scouts"], "models": [3, 6], "points": 45}
        unit |= {"points_per_model": 15, "groups": {"kit": {"options": options}}, **keys}
        catalog = borderlands.tweak({"units.squad": unit, "constraints": []})
        army = catalog.new_list("Trial", 300).add_detachment("patrol")
        return army.add_unit(0, "squad", models, taken)

    return make


def pieces(army, ruins):
    return army.deploy(ruins, "watch").start().units[: army._models]


def rules(document):
    return [each.rule for each in document.warnings()]


@pytest.mark.parametrize(
    ("keys", "times", "armed", "points"),
    [
        ({}, 1, 5, 83),
        ({"per_model": True}, 1, 5, 115),
        ({"equips": 1}, 1, 1, 83),
        ({"equips": 1, "max": 3}, 3, 3, 99),
        ({"equips": 2}, 1, 2, 83),
        ({"equips": 2, "per_model": True, "max": 2}, 2, 4, 107),
        ({"equips": 6, "per_model": True}, 1, 5, 115),
    ],
)
def test_an_option_equips_as_many_as_it_says(squad, ruins, keys, times, armed, points):
    army = squad({"pick": CROSSBOW | keys}, {"pick": times})
    weapons = [unit.weapons for unit in pieces(army, ruins)]
    assert weapons == [("crossbow",)] * armed + [()] * (5 - armed)
    assert (army.cost().total, army.validate(), army.warnings()) == (points, [], [])
    catalog, selection = army._catalog(), army.detachments[0].units[0]
    own = [each for each in prices(catalog) if each.unit == "squad"]
    assert sum(p.points * p.times_paid(catalog.units["squad"], selection) for p in own) == points


def test_options_for_one_model_go_to_different_ones(squad, ruins):
    options = {
        "pick": CROSSBOW | {"equips": 1},
        "plate": {"equips": 1, "max": 3, "stats": {"health": 2}},
        "swords": {"weapons": ["sword"]},
    }
    army = squad(options, {"swords": 1, "plate": 2, "pick": 1})
    assert army._catalog().validate() == []  # three plates never meet on one of three models
    assert [(unit.health, unit.weapons) for unit in pieces(army, ruins)] == [
        (12, ("crossbow", "sword")),
        *[(14, ("sword",))] * 2,
        *[(12, ("sword",))] * 2,
    ]
    assert (
        "Crossbow (on 1 of 5), plate \N{MULTIPLICATION SIGN}2 (on 2 of 5), swords" in army.roster()
    )
    (problem,) = army._catalog().tweak({f"{OPTIONS}.plate.max": 4}).validate()
    assert "can take health to 16" in problem.message


@settings(max_examples=60)
@given(
    st.integers(1, 7),
    st.lists(st.tuples(st.none() | st.integers(1, 8), st.integers(1, 4)), max_size=4),
)
def test_loadouts_are_what_dealing_one_at_a_time_gives(squad, models, deals):
    options = {
        f"o{at}": {"equips": equips} if equips else {} for at, (equips, _) in enumerate(deals)
    }
    army = squad(options, {f"o{at}": times for at, (_, times) in enumerate(deals)}, models)
    hands, turn = [{} for _ in range(models)], 0
    for key, (equips, times) in zip(options, deals, strict=True):
        for _ in range(times * min(equips or models, models)):
            hands[turn % models][key] = hands[turn % models].get(key, 0) + 1
            turn += 1
    found = loadouts(army.detachments[0].units[0], army._catalog())
    assert [each.options for each in found for _ in range(each.models)] == hands


def test_equipping_no_model_is_refused(squad):
    (problem,) = squad({"pick": CROSSBOW | {"equips": 0}}, {})._catalog().validate()
    assert problem.message.startswith(f"{OPTIONS}.pick.equips is 0, but it must be from 1")


@pytest.mark.parametrize("option", [CROSSBOW, {"points": 8, "stats": {"defense": 1}}])
def test_one_price_for_a_whole_unit_is_pointed_out_and_each_remedy_works(squad, option):
    catalog = squad({"pick": option}, {})._catalog()
    (warning,) = catalog.warnings()
    assert (warning.rule, catalog.validate()) == ("one_price_for_all", [])
    assert "equips all of up to 6 models for one price of 8 points" in warning.message
    for key, value in (("equips", 1), ("per_model", True), ("equips", 6)):
        assert f"{key} = {str(value).lower()}" in warning.message
        assert catalog.tweak({f"{OPTIONS}.pick.{key}": value}).warnings() == []


@pytest.mark.parametrize("kit", [{"weapons": ["sword"]}, {"abilities": ["buff"]}])
def test_kit_that_the_unit_has_is_flagged_in_the_catalog_and_the_list(squad, kit):
    army = squad({"pick": {"points": 4, "per_model": True, **kit}}, {"pick": 1}, **kit)
    assert (army.cost().total, army.validate(), army._catalog().validate()) == (95, [], [])
    assert (rules(army._catalog()), rules(army)) == (["included_kit"], ["wasted_option"])
    assert "pays 20 points for pick" in army.warnings()[0].message
    plain = army.set_option(0, 0, "pick", 0)
    assert (plain.cost().total, plain.warnings()) == (75, [])


@pytest.mark.parametrize(
    ("options", "taken", "wasted"),
    [
        ({"a": CROSSBOW | {"max": 2, "equips": 6}}, {"a": 2}, {"a": 8}),
        ({"a": CROSSBOW | {"max": 6, "equips": 1}}, {"a": 6}, {"a": 8}),
        ({"a": CROSSBOW | {"max": 3, "equips": 2}}, {"a": 3}, {}),
        ({"a": CROSSBOW, "b": CROSSBOW}, {"a": 1, "b": 1}, {"b": 8}),
        ({"a": CROSSBOW | {"equips": 1}, "b": CROSSBOW}, {"a": 1, "b": 1}, {"a": 8}),
        ({"a": CROSSBOW, "b": CROSSBOW | {"stats": {"health": 1}}}, {"a": 1, "b": 1}, {"a": 8}),
        ({"a": CROSSBOW, "b": CROSSBOW | {"abilities": ["buff"]}}, {"a": 1, "b": 1}, {"a": 8}),
        ({"a": CROSSBOW, "b": CROSSBOW | {"points": 0}}, {"a": 1, "b": 1}, {"a": 8}),
        ({"a": {"points": 8, "max": 2}}, {"a": 2}, {}),
    ],
)
def test_a_list_is_told_what_it_pays_for_twice(squad, options, taken, wasted):
    found = squad(options, taken).warnings()
    assert {each.values["option"]: each.values["points"] for each in found} == wasted


def test_a_catalog_is_told_of_what_no_list_can_use(squad, borderlands):
    assert rules(borderlands) == []
    assert rules(borderlands.tweak({"units.rangers.models": [0, 0]})) == []  # a problem already
    lasers = squad({"a": {"points": 1, "weapons": ["laser"]}}, {"a": 1}, weapons=["laser"])
    assert rules(lasers._catalog()) + rules(lasers) == ["included_kit", "wasted_option"]
    assert rules(squad({"a": CROSSBOW | {"equips": 2, "max": 4}}, {})._catalog()) == [
        "wasted_option"
    ]
    assert rules(borderlands.tweak({"units.raiders.models": [13, 14]})) == ["team_size"]
    assert rules(borderlands.tweak({"weapons.bow.to_hit": 7})) == ["never_hits"]


def test_a_valid_list_that_cannot_fight_is_warned_of_it(squad, watch, borderlands, ruins):
    pair = borderlands.new_list("Pair", 100).add_detachment("patrol")
    plates = {key: {"stats": {"health": 2}} for key in "ab"}
    for army, words in (
        (
            pair.add_unit(0, "rangers", 2, {"bow": 1}),
            "has 2 models, but a team takes 3 to 12.*Add 1",
        ),
        (watch.using(borderlands.tweak({"rules.team_size": [3, 5]})), "has 7 models.*Remove 2"),
        (squad(plates, {"a": 1, "b": 1}), "take health to 16, but the defender archetype allows"),
    ):
        assert army.validate() == []
        (warning,) = army.warnings()
        assert re.search(words, warning.message)
        with pytest.raises(bf.InvalidDesignError):
            army.deploy(ruins, "watch")
        assert "cannot fight" in army.roster().text.splitlines()[1]


def test_the_frozen_list_keeps_its_price_and_its_pieces():
    army = bf.load(FROZEN / "army-list-2.json")
    weapons = [unit.weapons for unit in pieces(army, bf.load(FROZEN / "scenario-1.toml"))]
    assert weapons == [*[("crossbow",)] * 2, *[("sword",)] * 2, ()]
    assert army.cost().total == 97
