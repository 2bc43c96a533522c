import pytest

import battleforge as bf
from benchmarks.examples import EXAMPLES
from tests.own_rules import STATS, knight, own_arena, script_ability
from tests.support import FIXTURES


@pytest.mark.parametrize("name", EXAMPLES)
def test_an_example_survives_a_save_and_is_bundled(name, tmp_path):
    catalog = bf.load(FIXTURES / f"{name}.toml")
    bf.save(catalog.tweak({"id": "copy"}), tmp_path / "copy.toml")
    assert bf.load(tmp_path / "copy.toml").tweak({"id": name}) == catalog
    assert bf.load(name).validate() == bf.load(name).warnings() == []


def test_tweaks_reach_own_stats_defaults_and_cells():
    strike = "damage = unit.skill + weapon.might + chart.foot.wing + day[1] + target.mark"
    changes = {
        "archetypes.knight.skill": [0, 1, 9],
        "weapons.bow.might": 2,
        "tables.chart.foot.wing": 3,
        "tables.day.1": 4,
        "stats.unit.mark": 5,
    }
    scenario = own_arena({"strike": strike}, changes=changes)
    assert scenario.start("red").odds("attack r b bow").dealt == 15
    assert scenario.tweak({"units.r.skill": 3}).start("red").odds("attack r b bow").dealt == 17


@pytest.mark.parametrize(
    ("changes", "rule", "place"),
    [
        ({"rules.skirmish": True}, "conflicting_rules", "rules.skirmish"),
        ({"stats.unit": STATS["unit"] | {"speed": 1}}, "reserved_name", "stats.unit.speed"),
        ({"stats.unit": STATS["unit"] | {"moved": 1}}, "reserved_name", "stats.unit.moved"),
        ({"tables": {"d6": 1}}, "reserved_name", "tables.d6"),
        ({"tables": {"target": 1}}, "reserved_name", "tables.target"),
        ({"weapons.bow.might": 10_001}, "out_of_range", "weapons.bow.might"),
        ({"combat.reach": "d6 > 3"}, "bad_formula", "combat.reach, line 1, column 1"),
        ({"combat.reach": "target_weapon.is_long"}, "bad_formula", "combat.reach"),
        (script_ability("damage = weapon.might"), "bad_formula", "spell.effects.0.script"),
        (
            {"triggers.t": {"on": "move", "script": "target.mark = 1"}},
            "bad_formula",
            "triggers.t.script",
        ),
        (
            {"tables.gap": {"foot": 1}, "combat.priority": "gap[unit.gait]"},
            "missing_table_entry",
            "'wing'",
        ),
        ({"units.r.starting_health": 21}, "out_of_range", "starting_health"),
    ],
)
def test_a_draft_holds_a_mistake_and_names_it(changes, rule, place):
    draft = own_arena(changes=changes)
    (violation,) = draft.validate()
    assert violation.rule == rule
    assert place in violation.message
    with pytest.raises(bf.BattleForgeError):
        draft.start()


def test_a_word_that_only_a_scenario_gives_must_be_in_the_table_too():
    changes = {"tables.gap": {"foot": 1, "wing": 2}, "combat.priority": "gap[unit.gait]"}
    scenario = own_arena(red=[knight("r", 3, gait="horse")], changes=changes)
    assert scenario.catalog.validate() == []
    assert [each.rule for each in scenario.validate()] == ["missing_table_entry"]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"archetypes.knight.skil": 1}, "skill"),
        ({"weapons.bow.might": "lots"}, r"weapons\.bow\.might"),
        ({"terrain.hill.going": 3}, r"terrain\.hill\.going"),
        ({"tables.deep": {"a": {"b": {"c": {"d": 1}}}}}, r"tables\.deep"),
        ({"tables.bonus": 1.5}, r"tables\.bonus"),
    ],
)
def test_an_undeclared_key_or_a_wrong_type_is_refused(changes, message):
    with pytest.raises(bf.BattleForgeError, match=message):
        own_arena(changes=changes)


def test_skirmish_keys_are_free_names_under_combat():
    changes = {"stats.weapon": STATS["weapon"] | {"range": 1}, "weapons.bow.range": 4}
    changes |= {"combat.reach": "distance <= weapon.range"}
    scenario = own_arena(blue=[knight("b", 7)], changes=changes)
    assert scenario.start("red").odds("attack r b bow").dealt == 1


@pytest.mark.parametrize(
    ("kind", "stat", "changes"),
    [
        ("terrain", "cover", {"terrain.hill.cover": 20}),
        ("unit", "token", {"archetypes.knight.token": 2}),
        ("unit", "facing", {"units.r.facing": 2}),
        ("weapon", "label", {"weapons.bow.label": 2}),
    ],
)
def test_a_built_in_key_that_is_taken_for_an_own_stat_is_named_as_built_in(kind, stat, changes):
    with pytest.raises(bf.BattleForgeError, match=rf"`{stat}` is built in.*\[stats.{kind}\]"):
        own_arena(changes={f"stats.{kind}": STATS[kind] | {stat: 0}} | changes)


def test_a_design_with_no_own_rules_keeps_the_order_of_its_keys():
    """An editor's digest, which notebooks store, is made from it."""
    unit = bf.load("ruins").tweak({"units.w1.weapons": [], "units.w1.facing": "N"}).to_data()
    keys = [*next(u for t in unit["teams"].values() for u in t["units"] if u["id"] == "w1")]
    assert keys.index("weapons") < keys.index("facing")
    for entry in bf.load("borderlands").to_data()["units"].values():
        assert [*entry].index("weapons") < [*entry].index("groups")


@pytest.mark.parametrize(
    ("changes", "fix"),
    [
        ({"triggers.t": {"on": "hit", "script": "unit.mark = 1"}}, "in `combat.strike`"),
        ({"triggers.t": {"on": "move", "when": "1", "script": "unit.mark = 1"}}, "with an `if`"),
        ({"abilities.a": {"effect": "pierce", "value": "2d6"}}, "For dice or a formula"),
        ({"abilities.a": {"effects": [{"type": "pierce", "value": "unit.skill"}]}}, "For dice"),
        ({"abilities.a": {"effects": [{"type": "pierce", "value": "3"}]}}, "Remove the quotes"),
        ({"abilities.a": {"effects": [{"type": "push", "value": 1, "when": "1"}]}}, "in a script"),
        ({"stats.unit.zeal": 1}, "give the whole of 'stats.unit'"),
        ({"tables.zeal": 1}, "give the whole of 'tables'"),
        ({"stats.unit.skil": 1}, "Did you mean 'stats.unit.skill'"),
    ],
)
def test_a_key_that_does_not_exist_is_answered_with_the_way_to_do_it(changes, fix):
    with pytest.raises(bf.FileFormatError, match=fix):
        own_arena(changes=changes)


def test_a_list_is_a_whole_table_to_a_tweak():
    scenario = own_arena({"strike": "damage = zones[distance]"}, changes={"tables.zones": [0, 7]})
    assert scenario.start("red").odds("attack r b bow").dealt == 7


@pytest.mark.parametrize(
    ("combat", "asked"),
    [
        ({"strike": "damage = 101d6"}, "101 dice"),
        ({"strike": "damage = 100d6"}, None),
        ({"strike": "damage = d2000"}, "2,000 sides"),
        ({"strike": "n = 6 * unit.health\nif d6 > 1: damage = successes(n, 6, 4)"}, "120 dice"),
        ({"strike": "n = 6 * unit.health\nif n > 10: n = 10\ndamage = d(n, 6)"}, None),
        ({"strike": "n = 200\nif d6 > 1: n = 150\ndamage = d(n, 6)"}, "150 dice"),
        ({"strike": "n = 200\nif n <= 100: damage = d(n, 6)\nelse: damage = n"}, None),
        ({"strike": "n = 200\ndamage = d(n, 6) if n <= 100 else n"}, None),
        ({"strike": "unit.health = 1\ndamage = d(6 * unit.health, 6)"}, None),
        ({"strike": "damage = d(30 * weapon.might, 2)"}, "150 dice"),
        ({"strike": "damage = d(successes(9, 6, 4), 6)"}, None),
        ({"strikes": "6 * unit.health"}, "120 strikes"),
    ],
)
def test_more_dice_or_strikes_than_the_rules_allow_earn_a_warning(combat, asked):
    scenario = own_arena(combat)
    for design, name in ((scenario, "r"), (scenario.catalog, "knight")):
        found = [each.message for each in design.warnings() if each.rule == "too_many"]
        assert len(found) == bool(asked)
        assert all(f"asks for {asked}" in each and f"for {name}," in each for each in found)
