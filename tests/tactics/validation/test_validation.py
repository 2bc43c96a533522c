import pytest

import battleforge as bf
from tests.support import effect, own_battle, unit

WALLED = "\n".join(["........"] * 3 + ["########"] + ["........"] * 4)
HOLD = {"victory": {"condition": "hold_objective", "objective": [4, 3], "rounds": 3}}
MANY = {
    f"abilities.a{i}": {"range": 0, "target": "self", "effect": "apply_buff", "value": 1}
    for i in range(33)
}
BOW = {"weapons.bow": {"kind": "missile", "range": 8, "strength": 4, "to_hit": 3}}
ARMED = {**BOW, "archetypes.scout.weapons": ["bow"]}

# Each set of changes to `clearing` breaks one rule alone; the message must name the last item.
BROKEN = [
    ("inverted_bounds", {"archetypes.scout.speed": [6, 4]}, "scout.speed"),
    ("inverted_bounds", {"archetypes.scout.speed": [4, 7, 6]}, "scout.speed"),
    ("inverted_bounds", {"targets.undecided": [0.5, 0.1]}, "undecided"),
    ("out_of_range", {"archetypes.scout.health": [0, 7]}, "scout.health"),
    ("out_of_range", {"archetypes.scout.speed": -1}, "scout.speed"),
    ("out_of_range", {"archetypes.scout.attack": [-1, 4]}, "scout.attack"),
    ("out_of_range", {"archetypes.scout.attack": [1, 10_001]}, "10,000"),
    ("out_of_range", {"abilities.heal.value": 2**70}, "heal.value"),
    ("out_of_range", {"abilities.heal.radius": -1}, "heal.radius"),
    ("out_of_range", {"terrain.rough.move_cost": 0}, "rough.move_cost"),
    ("out_of_range", {"terrain.rough.defense": -1}, "rough.defense"),
    ("out_of_range", {"rules.team_size": [0, 6]}, "team_size"),
    ("out_of_range", {"rules.team_size": [3, 17]}, "16"),
    ("out_of_range", {"rules.board_size": [8, 33]}, "32"),
    ("out_of_range", {"max_rounds": 0}, "max_rounds"),
    ("out_of_range", {"max_rounds": 1001}, "1,000"),
    ("out_of_range", {"targets.win_share.red": [45, 55]}, "0.55"),
    ("out_of_range", {**MANY, "archetypes.scout.abilities": [f"a{i}" for i in range(33)]}, "32"),
    ("duplicate_entry", {"terrain.water.symbol": "#"}, "water and blocking"),
    ("duplicate_entry", {"archetypes.scout.abilities": ["heal", "heal"]}, "heal"),
    ("duplicate_entry", {"units.r3.abilities": ["heal", "heal"]}, "r3"),
    ("unknown_reference", {"archetypes.scout.abilities": ["heel"]}, "Did you mean 'heal'"),
    ("unknown_reference", {"first": "green"}, "green"),
    ("unknown_reference", {"targets": {"win_share": {"rde": [0, 1]}}}, "win_share.red"),
    ("board_size", {"rules.board_size": [9, 16]}, "8x8"),
    ("board_size", {"map": "........\n" * 9}, "square"),
    ("team_count", {"teams.blue": None}, "1 team"),
    ("team_size", {"units.r1": None, "units.r2": None}, "red"),
    ("duplicate_unit", {"units.b1.id": "r1"}, "r1"),
    ("unknown_archetype", {"units.r1.archetype": "defendr"}, "Did you mean 'defender'"),
    ("stat_bounds", {"units.r1.health": 15}, "r1"),
    ("ability_not_allowed", {"units.r4.abilities": ["heal"]}, "r4"),
    ("weapon_not_allowed", {**BOW, "units.r4.weapons": ["bow"]}, "archetypes.scout.weapons"),
    ("unknown_reference", {**BOW, "archetypes.scout.weapons": ["bwo"]}, "Did you mean 'bow'"),
    ("duplicate_entry", {**ARMED, "units.r4.weapons": ["bow", "bow"]}, "r4.weapons"),
    ("duplicate_entry", {**BOW, "archetypes.scout.weapons": ["bow", "bow"]}, "scout.weapons"),
    ("out_of_range", {**BOW, "weapons.bow.to_hit": -1}, "bow.to_hit"),
    ("out_of_range", {**BOW, "weapons.bow.effects": [effect("push", -1)]}, "effects.0.value"),
    ("out_of_range", {"abilities.heal.effects": [effect("poison", 1, 0)]}, "effects.0.turns"),
    ("out_of_range", {"abilities.heal.effects": [effect("change_speed", -10_001, 1)]}, "-10,000"),
    ("out_of_range", {"abilities.heal.effects": [effect("shield", 1)] * 9}, "most is 8"),
    ("out_of_range", {"abilities.heal.cooldown": -1}, "heal.cooldown"),
    ("out_of_range", {"abilities.heal.charges": -1}, "heal.charges"),
    ("shared_tile", {"units.r1.at": [4, 1]}, "r1 and r2"),
    ("outside_zone", {"units.r1.at": [0, 2]}, "0,2"),
    ("outside_zone", {"units.r1.at": [-5, 99]}, "r1"),
    ("zone_off_board", {"teams.red.zone": [[0, -(10**12), 10**12, 1]]}, "red"),
    ("zone_impassable", {"teams.red.zone": [[0, 0, 7, 1], [3, 3]]}, "3,3"),
    ("zone_overlap", {"teams.red.zone": [[0, 0, 7, 1], [0, 6]]}, "0,6"),
    ("objective_count", {"victory.objective": [0, 3]}, "eliminate_all"),
    ("objective_count", {**HOLD, "victory.objective": None}, "needs an objective"),
    ("hold_rounds", {**HOLD, "victory.rounds": 0}, "victory.rounds"),
    ("hold_rounds", {**HOLD, "victory.rounds": None}, "not set"),
    ("objective_off_board", {**HOLD, "victory.objective": [8, 0]}, "8,0"),
    ("objective_impassable", {**HOLD, "victory.objective": [3, 3]}, "3,3"),
    ("objective_unreachable", {**HOLD, "map": WALLED, "victory.objective": [0, 2]}, "blue"),
    ("teams_disconnected", {"map": WALLED, "archetypes.striker.abilities": []}, "red and blue"),
]


@pytest.mark.parametrize(("rule", "changes", "named"), BROKEN)
def test_each_rule_fails_alone(clearing, rule, changes, named):
    (violation,) = clearing.tweak(changes).validate()
    assert violation.rule == rule
    assert named in violation.message
    assert violation.values


def test_an_empty_zone_also_leaves_its_units_outside(clearing):
    rules = [each.rule for each in clearing.tweak({"teams.red.zone": []}).validate()]
    assert rules == ["outside_zone"] * 4 + ["zone_empty"]


def test_a_third_team(clearing):
    units = [unit(f"g{x}", "scout", x, 3) for x in range(3)]
    draft = clearing.tweak({"teams.green": {"zone": [[0, 3, 2, 3]], "units": units}})
    assert [each.rule for each in draft.validate()] == ["team_count"]


def test_a_catalog_validates_alone(standard):
    assert standard.validate() == []
    assert standard.tweak({"rules.team_size": [6, 3]}).validate()[0].rule == "inverted_bounds"


@pytest.mark.parametrize("use", [lambda d: d.start(), bf.simulate, bf.report, bf.play])
def test_an_invalid_design_is_refused_with_every_violation(clearing, use):
    draft = clearing.tweak({"max_rounds": 0, "units.r1.health": 15, "teams.blue": None})
    with pytest.raises(bf.InvalidDesignError, match="max_rounds") as error:
        use(draft)
    assert error.value.violations == draft.validate()
    assert len(error.value.violations) == 3


def test_a_draft_far_past_the_limits_is_refused_without_a_search(clearing, monkeypatch):
    monkeypatch.delattr("battleforge.tactics.grid.board.Board.routes")
    huge = clearing.tweak({"map": ("." * 200 + "\n") * 200})
    assert [each.rule for each in huge.validate()] == ["board_size"]
    crowd = {f"t{number}": {"zone": [[0, 0]], "units": []} for number in range(500)}
    assert len(clearing.tweak({"teams": crowd}).validate()) < 1_000


def test_a_default_outside_its_bounds_is_not_told_to_swap_places(standard):
    (problem,) = standard.tweak({"archetypes.scout.health": [4, 50, 7]}).validate()
    assert "Put the default, in the middle" in problem.message


@pytest.mark.parametrize(
    ("changes", "path", "word"),
    [
        ({"weapons.pike.type": "Pierce"}, "stats.weapon.type", "Pierce"),
        ({"weapons.pike.type": "\uff50ierce"}, "stats.weapon.type", "\uff50ierce"),
        ({"weapons.maul.special": ["first strike"]}, "stats.weapon.special", "first strike"),
        ({"tables.exposure.foot": {"Forest": 50, "default": 60}}, "tables.exposure", "Forest"),
        ({"tables.resist.hide": {"Default": 80, "default": 60}}, "tables.resist", "Default"),
    ],
)
def test_a_word_that_is_spelt_in_two_ways_is_a_warning(changes, path, word):
    catalog = own_battle("marches").catalog
    assert catalog.warnings() == []
    (warning,) = catalog.tweak(changes).warnings()
    assert (warning.rule, warning.values["path"]) == ("lookalike_words", path)
    assert repr(word) in warning.message
