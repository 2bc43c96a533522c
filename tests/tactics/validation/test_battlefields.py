"""Validation asks what these units can really do."""

import pytest

import battleforge as bf
from tests.own_rules import knight, own_arena, script_ability
from tests.support import FIXTURES, arena, unit

EXAMPLES = ("twin-fords", "bridgehead", "the-gate", "ogre-den", "relay")
RIVER = ["....", "~~~~", "...."]
FLIERS = {
    "stats__unit": {"flies": False},
    "movement__cost": "1 if unit.flies else terrain.move_cost",
}


def example(name, changes=None):
    return bf.load(FIXTURES / f"{name}.toml").tweak(changes or {})


def rules(faults):
    return [each.rule for each in faults]


def across(rows, red=None, **changes):
    red = red or [unit("r", "scout", 0, 0)]
    return arena(red, [unit("b", "scout", 0, len(rows) - 1)], rows, **changes)


@pytest.mark.parametrize("name", [*EXAMPLES, "shootout-refused"])
def test_the_examples_have_no_fault(name):
    assert example(name).validate() == example(name).warnings() == []


def test_a_way_that_every_unit_is_too_slow_for_is_a_warning():
    design = example("unreachable-at-speed")
    assert design.validate() == []
    assert "no match is ever decided: forest costs 2" in design.warnings()[0].message
    assert design.tweak({"units.n1.speed": 2}).warnings() == []


def test_a_fast_unit_that_is_shut_in_does_not_hide_that_the_rest_are_too_slow():
    red = [unit("r", "defender", 0, 0, speed=1), unit("fast", "scout", 3, 0)]
    design = arena(red, [unit("b", "defender", 0, 2, speed=1)], ["..#.", "ff##", "...."])
    assert rules(design.warnings()) == ["cannot_win"]


def test_teams_need_no_path_if_they_can_harm_each_other_from_afar():
    assert rules(across(RIVER).validate()) == ["teams_disconnected"]
    caster = across(RIVER, [unit("r", "striker", 0, 0)])
    assert caster.validate() == []
    assert "teams.blue can never harm an enemy" in caster.warnings()[0].message
    walled = example("shootout-refused")
    assert rules(walled.tweak({"map": walled.map.replace("~", "#")}).validate()) == [
        "teams_disconnected"
    ]
    assert rules(walled.tweak({"weapons.bow.range": 1}).validate()) == ["teams_disconnected"]


@pytest.mark.parametrize(
    ("reach", "is_playable"),
    [
        ("distance <= 2", True),
        ("distance == 1", False),
        ("distance <= 2 and sees(unit, target)", False),
        ("distance <= 1 + unit.terrain.height", True),
        ("distance <= 1 + (round > 3)", True),
    ],
)
def test_own_reach_is_asked(reach, is_playable):
    wall = {"terrain.wall": {"symbol": "#", "blocks_sight": True}, "map": "h..#...."}
    design = own_arena({"reach": reach}, [knight("r", 2)], [knight("b", 4)], wall)
    assert rules(design.validate()) == ([] if is_playable else ["teams_disconnected"])


def test_a_path_must_be_open_to_one_unit():
    assert across(RIVER, [unit("r", "scout", 0, 0, flies=True)], **FLIERS).validate() == []
    assert rules(across(RIVER, **FLIERS).validate()) == ["teams_disconnected"]
    assert across(RIVER, movement__cost="terrain.move_cost or round > 4").validate() == []
    assert across(
        [".#", "#."], rules__grid="hex_rows", units__b__at=[1, 1], teams__blue__zone=[[1, 1]]
    ).validate()


def test_a_zone_must_suit_one_unit_and_a_starting_tile_its_own():
    pair = [unit("r", "scout", 0, 0), unit("f", "scout", 1, 1, flies=True)]
    assert across(RIVER, pair, **FLIERS).validate() == []
    (fault,) = across(
        RIVER, pair, **FLIERS, teams__red__zone=[[0, 0, 3, 1]], units__r__at=[0, 1]
    ).validate()
    assert (fault.rule, "Unit r starts at 0,1, on water" in fault.message) == (
        "zone_impassable",
        True,
    )


def test_a_mistake_in_the_cost_formula_is_the_only_fault():
    afloat = across(RIVER, [unit("r", "scout", 0, 1, flies=True)], **FLIERS)
    assert rules(afloat.tweak({"movement.cost": "unit.flys"}).validate()) == ["bad_formula"]


def test_a_tile_that_scores_but_is_out_of_reach_is_a_warning():
    (warning,) = example("relay", {"teams.raiders.goals.0.tiles.0": [2, 3]}).warnings()
    assert (warning.rule, warning.values["tiles"]) == ("never_used", ((2, 3),))


def test_a_race_needs_no_path_between_the_teams():
    design = across(RIVER, teams__red__goals=[{"reach": [[3, 0]]}])
    assert (design.validate(), rules(design.warnings())) == ([], ["cannot_win"])


COMPANY, GARRISON = "teams.company.goals", "teams.garrison.goals"
SCORE = {"score": 2, "tiles": [[5, 4]]}


@pytest.mark.parametrize(
    ("rule", "changes", "named"),
    [
        ("unknown_reference", {COMPANY: [{"defeat": ["g9"]}]}, "g9"),
        ("unknown_reference", {f"{COMPANY}.0.units": ["hier"]}, "Did you mean 'heir'"),
        ("unknown_reference", {"targets": {"survival": {"king": [0, 1]}}}, "survival.king"),
        ("out_of_range", {"targets.survival.c2": [80, 100]}, "0.55"),
        ("bad_goal", {COMPANY: [{"defeat": ["heir"]}]}, "its own team"),
        ("bad_goal", {COMPANY: [{"defeat": []}]}, "no unit"),
        ("bad_goal", {f"{COMPANY}.0.units": ["g1"]}, "the other team"),
        ("bad_goal", {f"{COMPANY}.0.reach": [[5, 8]]}, "met at the start"),
        ("bad_goal", {f"{COMPANY}.0.reach": [[0, 0]]}, "cannot be reached by heir"),
        ("bad_goal", {f"{COMPANY}.0.reach": [[11, 0]]}, "leaves the board"),
        ("bad_goal", {f"{GARRISON}.1.survive": 0}, "met at the start"),
        ("bad_goal", {"max_rounds": 11}, "raise max_rounds"),
        ("bad_goal", {COMPANY: [{"survive": 3}]}, "second `survive`"),
        ("bad_goal", {COMPANY: [SCORE, SCORE]}, "second `score`"),
        ("bad_goal", {COMPANY: [SCORE | {"score": 51}]}, "only 1 a round"),
        ("conflicting_rules", {"units.c2.behaviour": "rush"}, "teams.company"),
        ("bad_formula", {"teams.garrison.prefer": "dealt + d6"}, "teams.garrison.prefer"),
        ("bad_formula", {"movement.cost": "target.speed"}, "movement.cost"),
        ("bad_formula", {"movement.zone_of_control": "dealt"}, "movement.zone_of_control"),
        ("bad_formula", {"turn.initiative": "weapon.might"}, "turn.initiative"),
        ("reserved_name", {"tables.kill": {"a": 3}}, "tables.kill"),
    ],
)
def test_each_rule_fails_alone(rule, changes, named):
    (fault,) = example("the-gate", changes).validate()
    assert (fault.rule, named in fault.message) == (rule, True), fault.message


def test_a_goal_must_be_open_to_a_unit_that_it_names():
    sea = {"teams.east.goals.0.reach": [[6, 0]]}
    assert rules(example("bridgehead", sea).validate()) == ["bad_goal"]
    assert example("bridgehead", sea | {"teams.east.goals.0.units": ["e4"]}).validate() == []
    slow = example(
        "bridgehead", {"archetypes.rifles.speed": 1, "teams.east.goals.0.reach": [[5, 0]]}
    )
    assert slow.validate() == []
    assert "ridge costs 2" in slow.warnings()[0].message


def test_a_cost_table_must_cover_every_terrain_but_other_tables_only_those_stood_on():
    gap = example(
        "twin-fords",
        {"tables.going.heavy": dict.fromkeys(("grass", "forest", "hills", "ford", "village"), 1)},
    )
    assert ["river" in each.message for each in gap.validate()] == [True]
    dry = dict.fromkeys(("grass", "forest", "hills", "ford", "village"), 60)
    assert example("twin-fords", {"tables.exposure.heavy": dry}).validate() == []
    wading = {"tables.exposure.heavy": dry, "tables.going.heavy.river": 4}
    assert rules(example("twin-fords", wading).validate()) == ["missing_table_entry"]


@pytest.mark.parametrize(
    "change", [{"rules.grid": "hex"}, {"turn.order": "alternate"}, {"turn.actions": "move_and_act"}]
)
def test_the_skirmish_rules_need_the_usual_grid_and_turn(ruins, change):
    assert rules(ruins.tweak(change).validate()) == ["conflicting_rules"]


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("ogre-den", {"first": "party"}),
        ("relay", {"turn.initiative": "d6"}),
        ("relay", {"teams.raiders.prefer": "dealt"}),
    ],
)
def test_a_key_that_plays_no_part_is_a_warning(name, change):
    (warning,) = example(name, change).warnings()
    assert (warning.rule, warning.values["path"]) == ("never_used", *change)


def test_a_table_may_keep_a_name_that_none_of_the_formulas_is_offered():
    named = {"tables.terrain": {"hill": 2, "default": 0}, "tables.kill": {"a": 3}}
    design = own_arena({"strike": "damage = kill.a + terrain[target.terrain]"}, changes=named)
    assert design.validate() == []
    assert "reserved_name" in rules(design.tweak({"movement.cost": 1}).validate())


def test_a_path_can_add_a_first_goal():
    assert across(["..", ".."]).tweak({"teams.red.goals.0": {"survive": 3}}).teams["red"].goals


def moated(combat, changes=None):
    """Red must defeat `b`, which is 3 away across a moat."""
    moat = {"terrain.moat": {"symbol": "~"}, "map": "h..~~..."}
    goals = {"teams.red.goals": [{"defeat": ["b"]}], "teams.blue.goals": [{"survive": 9}]}
    red = [knight("r", 2), knight("f", 1, gait="horse")]
    combat = {"reach": "distance == 1"} | combat
    return own_arena(combat, red, [knight("b", 5)], moat | goals | (changes or {}))


def each_turn(script):
    return {"triggers.t": {"on": "turn_start", "script": script}}


def moat_opens(condition):
    return {"movement.cost": f"({condition}) if terrain == 'moat' else 1"}


@pytest.mark.parametrize(
    ("combat", "changes"),
    [
        ({"reach": "distance <= 1 + unit.mark"}, each_turn("unit.mark += 1")),
        ({"reach": "distance <= 1 + 2 * (unit.moved and round > 2)"}, {}),
        ({"reach": "distance <= 1 + 2 * (round == 40)"}, {}),
        ({}, moat_opens("unit.mark >= 2") | each_turn("unit.mark += 1")),
        ({}, moat_opens("round > 2 and unit.moved")),
        ({}, moat_opens("any(u.gait == 'horse' and u.id != unit.id for u in friends)")),
        ({}, moat_opens("1 if round > 2 else 9")),
        ({}, each_turn("unit.health -= 5")),
        ({}, script_ability("unit.health -= 20", "self", "self")),
        ({}, script_ability("damage = 20", "self", "friends")),
    ],
)
def test_what_can_come_about_in_play_is_no_fault(combat, changes):
    design = moated(combat, changes)
    assert design.validate() == []
    assert "cannot_win" not in rules(design.warnings())
    assert "movement.cost" not in [each.values.get("path") for each in design.warnings()]


@pytest.mark.parametrize(
    ("combat", "changes"),
    [
        ({}, {}),
        ({"reach": "distance <= 1 + (unit.health < 5)"}, {}),
        ({"reach": "distance == 1 or not attacking"}, {}),
        ({"strike": "damage = 1\nunit.health -= 1"}, {}),
        ({}, {"movement.cost": "terrain.move_cost * unit.mark"} | each_turn("unit.mark += 1")),
        ({}, moat_opens("round > 50")),
        ({}, moat_opens("any(u.gait == 'wing' for u in enemies)")),
        ({}, each_turn("unit.health = max(1, unit.health - 5)")),
        ({}, each_turn("unit.health += 2")),
    ],
)
def test_what_never_can_is_still_found(combat, changes):
    assert rules(moated(combat, changes).validate()) == ["bad_goal"]


def test_a_counter_may_be_the_only_harm():
    combat = {"reach": "distance == 1 or unit.id == 'b' or not attacking", "counter": True}
    design = moated(combat)
    assert design.validate() == design.warnings() == []


def test_a_spell_that_a_trigger_turns_into_harm_needs_no_path():
    burning = script_ability("target.mark = 1") | each_turn("unit.health -= unit.mark")
    design = moated({}, burning | {"teams.blue.goals": None})
    assert design.validate() == []


def test_a_cost_may_ask_for_a_word_that_only_a_unit_of_the_scenario_has():
    design = moated({}, moat_opens("unit.gait == 'horse'"))
    assert design.validate() == []
    assert ["moat" in design.entry_costs[each] for each in "rfb"] == [False, True, False]


@pytest.mark.parametrize("prefer", ["target.id == 'hier'", "target.id in ['c2', 'hier']"])
def test_a_preference_for_a_unit_that_is_not_there_is_a_warning(prefer):
    (warning,) = example("the-gate", {"teams.garrison.prefer": prefer}).warnings()
    assert "Did you mean 'heir'" in warning.message


@pytest.mark.parametrize(("given", "asked"), [("\u00e9", "e\u0301"), ("e\u0301", "\u00e9")])
def test_a_formula_finds_a_unit_however_the_accent_of_its_id_is_typed(given, asked):
    cost = f"1 if unit.id == '{asked}' else 2"
    design = across(["..", ".."], [unit(given, "scout", 0, 0)], movement__cost=cost)
    assert [costs["open"] for costs in design.entry_costs.values()] == [1, 2]
