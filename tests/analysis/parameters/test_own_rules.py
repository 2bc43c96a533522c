"""The numbers and differences of a design with its own stats, tables and formulas."""

from functools import cache

import pytest

from battleforge.analysis.parameters.differences import differences
from battleforge.analysis.parameters.parameters import among, parameters_of
from battleforge.analysis.studies.sensitivity import single_steps
from benchmarks.examples import EXAMPLES
from tests import support

own_battle = cache(support.own_battle)


def in_play(design):
    return {each.path: each for each in parameters_of(design).in_play()}


def told(design, changes):
    return [each.text for each in differences(design, design.tweak(changes)) if not each.follows]


@pytest.mark.parametrize("name", EXAMPLES)
def test_every_number_in_play_can_be_moved_and_is_told_once_by_its_own_label(name):
    design = own_battle(name)
    parameters = parameters_of(design)
    numbers = parameters.in_play()
    assert len({parameters.label(each.path) for each in numbers}) == len(numbers) > 40
    for each in numbers[::3]:
        moved = each.moved(1)
        expected = f"{parameters.label(each.path)} {each.value} -> {moved}"
        assert told(design, {each.path: moved}) == [expected]


@pytest.mark.parametrize(
    ("name", "present", "absent"),
    [
        ("marches", "archetypes.ogre.regenerates", "archetypes.ranger.regenerates"),
        ("marches", "stats.unit.regenerates", "stats.weapon.power"),
        ("marches", "weapons.pike.power", "weapons.maul.power"),
        ("marches", "terrain.village.heals", "terrain.village.defense"),
        ("marches", "archetypes.ogre.health", "archetypes.ogre.attack"),
        ("marches", "tables.resist.hide.blade", "tables.resist.plate.blade"),
        ("marches", "tables.exposure.foot.default", "tables.exposure.heavy.default"),
        ("marches", "combat.burst", "combat.priority"),
        ("armour", "tables.chart.tank.rifles", "tables.chart.tank.jeep"),
        ("armour", "combat.strikes", "combat.burst"),
        ("oath", "tables.lead_to_double", "tables.triangle.sword.axe"),
        ("oath", "archetypes.heir.defense", "archetypes.heir.attack"),
        ("squads", "combat.burst", "archetypes.walker.defense"),
    ],
)
def test_only_what_can_matter_is_in_play(name, present, absent):
    paths = in_play(own_battle(name))
    assert present in paths
    assert absent not in paths


def test_a_cell_is_in_play_only_for_units_that_can_meet():
    design = own_battle("armour").tweak({"units.s3": None})  # the south's tank
    paths = in_play(design)
    assert {"tables.chart.tank.rifles", "tables.chart.rifles.tank"} <= paths.keys()
    assert "tables.chart.tank.tank" not in paths


def test_what_only_a_comment_or_an_absent_ability_reads_is_not_in_play():
    script = "target.health += balm + unit.charm"
    changes = {
        "tables": {**own_battle("oath").catalog.own_tables, "balm": 8, "spare": 2},
        "stats.unit": {**own_battle("oath").catalog.stats.unit, "charm": 1},
        "abilities.mend.effects.0.script": script + "  # spare",
    }
    design = own_battle("oath").tweak(changes)
    read = {"tables.balm", "stats.unit.charm"}
    assert read <= in_play(design).keys()
    assert "tables.spare" not in in_play(design)
    unable = design.tweak({"units.n5.abilities": [], "units.s5.abilities": []})
    assert read.isdisjoint(in_play(unable))


def test_a_built_in_effect_brings_defense_into_play_but_a_bonus_needs_a_reader():
    aimed = {"range": 2, "target": "enemy", "value": 3}
    design = own_battle("marches").tweak(
        {
            "abilities.bolt": aimed | {"effect": "deal_damage"},
            "abilities.cheer": aimed | {"effect": "apply_buff", "target": "ally"},
            "archetypes.marshal.abilities": ["bolt", "cheer"],
            "units.n1.starting_health": 9,
            "units.n1.regenerates": 2,
        }
    )
    paths = in_play(design)
    assert {"archetypes.ogre.defense", "terrain.forest.defense"} <= paths.keys()
    assert {"units.n1.starting_health", "units.n1.regenerates"} <= paths.keys()
    assert "abilities.bolt.value" in paths
    assert "abilities.cheer.value" not in paths


@pytest.mark.parametrize(
    ("numbers", "step"),
    [([7, 3, 12], 1), ([10], 1), ([0, 5, 10], 5), ([8, 60, 73], 5), ([85, 90], 10), ([2100], 200)],
)
def test_numbers_of_a_kind_share_a_round_step(numbers, step):
    assert {among("", each, numbers).step for each in numbers} == {step}


def test_a_number_steps_below_zero_only_where_one_like_it_is():
    design = own_battle("marches")
    chosen = [in_play(design)[f"stats.unit.{stat}"] for stat in ("alignment", "regenerates")]
    signed, _, unsigned, _ = (each.variant for each in single_steps(design, chosen))
    assert signed.design.catalog.stats.unit["alignment"] == -1
    assert unsigned.problem == "stats.unit.regenerates would be -1, but none like it is below 0."
    squads, oath = (in_play(own_battle(name)) for name in ("squads", "oath"))
    assert (squads["stats.unit.wounds"].least, oath["tables.lead_to_double"].least) == (1, 0)


@pytest.mark.parametrize(
    ("changes", "text"),
    [
        ({"tables.exposure.foot.grass": 50}, "Exposure (foot, grass) 60 -> 50"),
        ({"tables.resist.plate.default": 90}, "Resist (plate, any other) 100 -> 90"),
        ({"tables.resist.mail": {"default": 70}}, "Resist (mail) added"),
        ({"tables.daylight.1": 30}, "Daylight (item 1) 25 -> 30"),
        ({"tables.night": {"default": 1}}, "Table night added"),
        ({"stats.unit.leads": True}, "Default unit leads no -> yes"),
        ({"archetypes.ogre.armour": "plate"}, "Ogre armour hide -> plate"),
        ({"archetypes.ogre.regenerates": [4, 6, 7]}, "Ogre regenerates [6, 6] -> [4, 7]"),
        ({"archetypes.ranger.weapons": ["knife"]}, "Ranger weapons knife, longbow -> knife"),
        ({"units.n2.weapons": []}, "n2 (pikeman) weapons pike -> none"),
        ({"combat.strikes": 2}, 'Combat strikes "weapon.strikes" -> "2"'),
        ({"combat.strike": "damage = 3"}, 'Combat strike rewritten as "damage = 3"'),
        ({"triggers.recover": None}, "Recover trigger removed"),
        ({"triggers.shake_off.on": "move"}, "Shake off trigger runs on turn_end -> move"),
        (
            {"triggers.feed": {"on": "kill", "script": "unit.health += 2"}},
            'Feed trigger added, on kill: "unit.health += 2"',
        ),
    ],
)
def test_a_change_is_told_in_one_line(changes, text):
    assert told(own_battle("marches"), changes) == [text]


@pytest.mark.parametrize(
    ("old", "new", "texts"),
    [
        (
            "aim = 70",
            "aim = 80",
            ["\"aim = 70 if 'magical' in …\" -> \"aim = 80 if 'magical' in …\""],
        ),
        (
            "    if 'slow'",
            "    # if 'slow'",
            ["loses \"if 'slow' in weapon.special: target.slowed = true\""],
        ),
        (
            "    if 'slow'",
            "if 'slow'",
            ["indents \"if 'slow' in weapon.special: target.slowed = true\" differently"],
        ),
        ("aim = 70", "# Magic is sure.\naim=70", []),
    ],
)
def test_a_script_is_told_by_what_differs_in_it(old, new, texts):
    design = own_battle("marches")
    script = design.catalog.combat.strike.replace(old, new)
    assert told(design, {"combat.strike": script}) == [f"Combat strike {each}" for each in texts]


def test_a_new_stat_and_a_row_that_a_default_stood_for_are_told_briefly():
    oath = own_battle("oath")
    grown = oath.tweak({"stats.unit": {**oath.catalog.stats.unit, "copy": 3}})
    assert [each.text for each in differences(oath, grown)] == ["Default unit copy added: 3"]
    assert told(oath, {"tables.triangle.bow.sword": 1}) == ["Triangle (bow, sword) 0 -> 1"]
    assert parameters_of(oath).value("archetypes.heir.power.2") == 8


def test_the_fingerprint_follows_own_rules_and_is_as_it_was_without_them(ford, ruins):
    marches = own_battle("marches")
    turned = {"triggers": dict([*marches.catalog.triggers.items()][::-1])}
    changes = [{}, turned, {"tables.daylight.1": 30}, {"combat.burst": 2}, {"units.n1.leads": True}]
    assert len({parameters_of(marches.tweak(each)).fingerprint() for each in changes}) == 5
    assert told(marches, turned) == ["The triggers are listed in another order"]
    released = ["94b24c6c15c5", "d063067000e6"]
    assert [parameters_of(each).fingerprint() for each in (ford, ruins)] == released
