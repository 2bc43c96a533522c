import pytest

import battleforge as bf
from battleforge.armies.rules.validation import RULES

PATROL = {"type": "patrol", "units": [{"unit": "rangers", "models": 2, "options": {"bow": 1}}]}
CAPTAIN = {"unit": "captain", "models": 1, "options": {"sword": 1}}
WARBAND = {"type": "warband", "units": [CAPTAIN, {"unit": "raiders", "models": 2}]}
ALONE = {
    "catalog": (
        lambda a: a.tweak({"catalog": "marches", "catalog_version": "9"}),
        "Border Watch was made for the catalog 'marches', but this one is 'borderlands'.",
        {},
    ),
    "catalog_version": (
        lambda a: a.set_catalog_version("1.0"),
        "Border Watch was made for version 1.0 of Borderlands, but this is version 1.1.",
        {},
    ),
    "detachment_count": (
        lambda a: a.add_detachment(PATROL).add_detachment(PATROL),
        "Border Watch has 3 detachments, but takes 1 to 2.",
        {"count": 3, "min": 1, "max": 2},
    ),
    "detachment_limit": (
        lambda a: a.add_detachment(WARBAND),
        "Border Watch has 2 Warband detachments (numbers 1 and 2), but takes at most 1.",
        {"count": 2, "max": 1},
    ),
    "unknown_detachment": (
        lambda a: a.add_detachment(PATROL | {"type": "patrole"}),
        "Detachment 2 (patrole) is of a type that Borderlands 1.1 does not have. "
        "Did you mean 'patrol'?",
        {"detachment": 2},
    ),
    "unknown_unit": (
        lambda a: a.add_unit(0, "wizard", 99, {"wand": 5}),
        "The unit 'wizard' (unit 5 of detachment 1, Warband) is not in Borderlands 1.1.",
        {"detachment": 1, "unit": 5},
    ),
    "models": (
        lambda a: a.set_models(0, 2, 6),
        "Rangers (unit 3 of detachment 1, Warband) has 6 models, but takes 2 to 4.",
        {"detachment": 1, "unit": 3, "count": 6, "min": 2, "max": 4},
    ),
    "unknown_option": (
        lambda a: a.set_option(0, 3, "bow"),
        "Healer (unit 4 of detachment 1, Warband) has the option 'bow', which it cannot take.",
        {"detachment": 1, "unit": 4},
    ),
    "option_limit": (
        lambda a: a.set_option(0, 0, "banner", 2),
        "Captain (unit 1 of detachment 1, Warband) takes Banner 2 times, "
        "but may take it at most 1 time.",
        {"detachment": 1, "unit": 1, "count": 2, "max": 1},
    ),
    "option_group": (
        lambda a: a.set_option(0, 0, "padding", 2),
        "Captain (unit 1 of detachment 1, Warband) has 3 choices from Gear, but takes at most 2.",
        {"detachment": 1, "unit": 1, "count": 3, "min": 0, "max": 2},
    ),
    "not_allowed": (
        lambda a: a.add_detachment(PATROL).add_unit(1, "healer"),
        "Healer (unit 2 of detachment 2, Patrol) counts as support, "
        "but that detachment has slots only for scouts.",
        {"detachment": 2, "unit": 2},
    ),
    "slot": (
        lambda a: a.remove_unit(0, 0),
        'Detachment 1 (Warband, "The Night Shift") has 0 units in its leader slot, '
        "but takes exactly 1.",
        {"detachment": 1, "count": 0, "min": 1, "max": 1},
    ),
    "points_limit": (
        lambda a: a.set_limit(286),
        "Border Watch costs 287 points, which is 1 over its limit of 286.",
        {"points": 287, "max": 286},
    ),
    "constraint": (
        lambda a: a.add_unit(0, "champion").add_unit(0, "champion"),
        "Border Watch has 2 Champion units, but takes at most 1.",
        {"count": 2, "max": 1},
    ),
}


def rules(violations):
    return [each.rule for each in violations]


def test_the_example_is_valid_up_to_its_last_point(watch):
    assert watch.validate() == watch.set_limit(287).validate() == []
    assert list(ALONE) == list(RULES)


@pytest.mark.parametrize("rule", ALONE)
def test_each_rule_fails_alone(watch, rule):
    change, message, values = ALONE[rule]
    (found,) = change(watch.set_limit(500)).validate()
    assert (found.rule, found.message) == (rule, message)
    assert values.items() <= found.values.items()


def test_a_list_that_breaks_many_rules_gives_them_in_order(watch):
    captain = {"unit": "captain", "models": 2, "options": {"banner": 3, "lance": 1}}
    army = (
        watch.set_catalog_version("0.9")
        .replace_detachment(0, {"type": "horde", "units": [{"unit": "rangers", "models": 1}]})
        .add_detachment({"type": "patrol", "units": [{"unit": "wizard", "models": 1}, captain]})
        .add_detachment("warband")
        .add_detachment({"type": "warband", "units": [{"unit": "champion", "models": 1}] * 3})
    )
    found = army.validate(constraints=[lambda army, catalog: "Mine."])
    assert [(v.rule, v.values.get("detachment"), v.values.get("unit")) for v in found] == [
        ("catalog_version", None, None),
        ("detachment_count", None, None),
        ("detachment_limit", None, None),
        ("unknown_detachment", 1, None),
        ("models", 1, 1),
        ("option_group", 1, 1),
        ("unknown_unit", 2, 1),
        ("models", 2, 2),
        ("option_limit", 2, 2),
        ("unknown_option", 2, 2),
        *[("option_group", 2, 2)] * 2,
        ("not_allowed", 2, 2),
        ("slot", 2, None),
        *[("slot", 3, None)] * 2,
        *[("slot", 4, None)] * 3,
        ("points_limit", None, None),
        *[("constraint", None, None)] * 3,
    ]
    assert [v.values.get("kind") for v in found.only("constraint")] == [
        "count",
        "points_share",
        None,
    ]
    assert rules(found.only("points_limit", "models")) == ["models", "models", "points_limit"]
    with pytest.raises(bf.BattleForgeError, match="Did you mean 'slot'"):
        found.only("slots")


def test_a_unit_fills_the_first_of_its_categories_that_has_a_slot(watch, borderlands):
    catalog = borderlands.tweak(
        {"detachment_types.patrol.slots": {"scouts": [1, 2], "troops": [0, 0]}}
    )
    found = watch.set_limit(500).add_detachment(PATROL).validate(catalog)
    assert [(v.values["category"], v.values["count"]) for v in found] == [
        ("scouts", 0),
        ("troops", 1),
    ]


@pytest.mark.parametrize(
    ("bound", "limit", "points", "is_valid"),
    [
        ("max", 101, 33, True),
        ("max", 101, 34, False),
        ("max", 103, 34, False),  # 33.99
        ("max", 100, 33, True),
        ("min", 101, 34, True),
        ("min", 101, 33, False),
        ("min", 97, 32, False),  # 32.01
        ("min", 100, 33, True),
    ],
)
def test_a_share_rounds_its_maximum_down_and_its_minimum_up(
    borderlands, bound, limit, points, is_valid
):
    share = {"kind": "points_share", "category": "scouts", bound: 33}
    catalog = borderlands.tweak({"constraints": [share], "units.rangers.points": points - 14})
    army = catalog.new_list("Edge", limit).add_detachment(PATROL)
    assert army.cost().total == points
    assert rules(army.validate()) == ([] if is_valid else ["constraint"])


def test_a_count_can_be_of_each_detachment(watch, borderlands):
    count = {"kind": "count", "category": "troops", "scope": "detachment", "min": 2}
    army = watch.set_limit(500).add_detachment(PATROL)
    (found,) = army.validate(borderlands.tweak({"constraints": [count]}))
    assert found.message == "Detachment 2 (Patrol) has 1 troops unit, but takes at least 2."


def test_a_callers_constraints_may_say_nothing_or_several_things(watch):
    def by_unit(army, catalog):
        yield from (catalog.units[each.unit].name for each in army.detachments[0].units[:2])

    found = watch.validate(constraints=[lambda army, catalog: None, by_unit])
    assert [each.message for each in found] == ["Captain", "Raiders"]
    with pytest.raises(bf.BattleForgeError, match="Return None if the list is fine"):
        watch.validate(constraints=[lambda army, catalog: True])


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"units.healer.archetype": "suport"}, "'support'"),
        ({"units.healer.models": [3, 2]}, "smaller number first"),
        ({"units.healer.points": -1}, "units.healer.points"),
        ({"units.healer.weapons": ["sword"]}, "archetypes.support.weapons"),
        ({"units.captain.groups.gear.options.padding.stats.health": 9}, "can take health to 30"),
        ({"units.captain.groups.gear.options.sword": {"points": 1}}, "more than one group"),
        ({"units.captain.groups.weapon.choose": [3, 3]}, "only 2 times"),
        ({"constraints.0.unit": "champ"}, "'champion'"),
        ({"constraints.1.min": 101}, "constraints.1.min is 101"),
        ({"detachments": [1, 30]}, "detachments.1 is 30"),
        ({"units.healer.categories": ["suport"]}, "no list can take the unit. Did you mean"),
    ],
)
def test_a_catalog_has_rules_of_its_own(borderlands, changes, words):
    (found,) = borderlands.tweak(changes).validate()
    assert words in found.message
