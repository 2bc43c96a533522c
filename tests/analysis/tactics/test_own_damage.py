"""The exact tables where a designer's formulas give the damage."""

from functools import cache

import pandas as pd
import pytest

import battleforge as bf
from battleforge.analysis.tactics.exact.pairs import with_words_of
from tests.own_rules import STATS, own_arena
from tests.support import ability, effect, own_battle


@cache
def catalog(name, *archetypes):
    """A few archetypes are quicker, and the scenario keeps the others' words known."""
    battle = own_battle(name)
    kept = {each: battle.catalog.archetypes[each] for each in archetypes}
    return with_words_of(battle, battle.catalog.tweak({"archetypes": kept}))


def test_the_standard_formula_written_out_gives_the_standard_tables(standard):
    strike = "damage = max(1, unit.attack - target.defense - target.terrain.defense)"
    own = standard.tweak({"combat": {"strike": strike}})
    for name in ("hits_to_defeat", "minimum_damage", "healing"):
        usual, found = (getattr(bf.exact, name)(each) for each in (standard, own))
        pd.testing.assert_frame_equal(found[usual.columns], usual, check_dtype=False)
    usual, found = (bf.exact.damage_curves(each) for each in (standard, own))
    keys = ["source", "terrain", "bonus", "defense"]
    found = found.rename(columns={"target.defense": "defense"})
    assert found.set_index(keys)["damage"].to_dict() == usual.set_index(keys)["damage"].to_dict()


@pytest.mark.parametrize(
    ("name", "archetypes", "stat"),
    [
        ("marches", ("pikeman", "reaver"), "round"),
        ("armour", ("tank",), "unit.health"),
        ("oath", ("heir", "lancer"), "target.defense"),
        ("delve", ("champion",), "target.armour"),
        ("squads", ("militia", "walker"), "target.toughness"),
    ],
)
def test_a_curve_is_over_a_stat_that_matters(name, archetypes, stat):
    table = bf.exact.damage_curves(catalog(name, *archetypes))
    assert table.columns[-2] == stat
    assert bf.plots.damage_curves(table).has_data()


def test_the_caller_chooses_the_stat_and_the_target():
    squads = catalog("squads", "militia", "veterans")
    table = bf.exact.damage_curves(squads, stat="save", target="veterans")
    curve = table.query("source == 'militia with carbine' and terrain == 'ash'")
    # Ten shots, of which a half hit and a third of those wound.
    expected = {save: 10 / 6 * (save - 1) / 6 for save in range(2, 7)}
    assert dict(zip(curve["target.save"], curve["damage"], strict=True)) == pytest.approx(expected)
    with pytest.raises(bf.BattleForgeError, match=r"'attack'\. Choose from 'target\.wounds'"):
        bf.exact.damage_curves(squads, stat="attack")
    with pytest.raises(bf.BattleForgeError, match="Did you mean 'veterans'"):
        bf.exact.damage_curves(squads, target="veteran")


def test_damage_that_reads_no_number_has_no_curve(standard):
    flat = standard.tweak({"combat": {"strike": "damage = d6"}, "abilities.area_damage.charges": 0})
    with pytest.raises(bf.BattleForgeError, match="has no curve"):
        bf.exact.damage_curves(flat)


def test_stat_bounds_have_own_stats_and_pass_no_verdict():
    table = bf.exact.stat_bounds(own_battle("squads"))
    assert [*table["stat"].unique()] == ["health", "speed", "wounds", "toughness", "save", "aim"]
    assert table["outclassed_by"].isna().all()
    assert "not always better" in bf.plots.stat_bounds(table).get_xlabel()


def test_expected_damage_is_what_the_board_shows_where_nobody_falls():
    table = bf.exact.expected_damage(catalog("delve", "hunter", "giant"))
    bow = table.query("weapon == 'bow' and target == 'giant' and terrain == 'floor'")
    assert [*bow["distance"]] == [*range(1, 13)]
    assert [*bow["hit_chance"][:2]] == pytest.approx([0.75**2, 0.75])
    assert bow["expected_damage"].iloc[1] == pytest.approx(0.75 * 7.5 + 0.05 * 4.5)
    labels = bf.plots.expected_damage(table, "giant").get_yticklabels()
    assert bf.plots.expected_damage(table).get_title() == "An average attack on floor and rubble"
    assert [each.get_text() for each in labels[:2]] == [
        "hunter with bow at 1",
        "hunter with bow at 2 to 12",
    ]


def test_hits_to_defeat_are_where_the_chance_passes_a_half():
    armour = catalog("armour", "rifles", "howitzer", "gunship")
    hits = bf.exact.hits_to_defeat(armour).query("stats == 'default'")
    hits = hits.set_index(["attacker", "target"])["hits"]
    chances = bf.exact.chance_to_defeat(armour, 12).query("terrain == 'road' and chance >= 0.5")
    assert (
        hits.dropna().to_dict() == chances.groupby(["attacker", "target"])["shots"].min().to_dict()
    )
    assert pd.isna(hits["howitzer", "gunship"])
    assert hits["rifles", "rifles"] == 2


@pytest.mark.parametrize("dice", ["d2 == 2", "100d1000 > 50050"], ids=["counted", "sampled"])
def test_what_strikes_change_counts_in_later_attacks(standard, dice):
    scout = {"health": 2, "speed": 1}
    combat = {"reach": "unit.shots > 0", "strike": f"unit.shots -= 1\ndamage = {dice}"}
    changes = {"archetypes": {"scout": scout}, "terrain": {"open": standard.terrain["open"]}}
    changes |= {"stats.unit": {"shots": 3}, "combat": combat, "rules.board_size": [1, 1]}
    table = bf.exact.chance_to_defeat(standard.tweak(changes), 5)
    near = pytest.approx([0, 1 / 4, 1 / 2, 1 / 2, 1 / 2], abs=0.04 if "1000" in dice else 1e-9)
    assert [*table["chance"]] == near


def test_script_abilities_heal_and_harm_by_their_mean():
    delve = catalog("delve", "priest", "sorcerer")
    assert {*bf.exact.healing(delve)["healed"]} == {7.5}
    areas = bf.exact.area_damage(delve).set_index(["target", "targets"])["damage"]
    assert areas["priest", 2] == pytest.approx(2 * (0.6 * 10.5 + 0.4 * 5))


def test_scripts_count_beside_the_standard_combat(ruins):
    script = {"type": "script", "script": "damage = 2"}
    scripted, plain = (
        ruins.catalog.tweak({"weapons.bow.effects": [each], "weapons.bow.range": 3})
        for each in (script, effect("pierce", 2))
    )
    for table in (bf.exact.expected_damage, lambda each: bf.exact.chance_to_defeat(each, 3)):
        pd.testing.assert_frame_equal(table(scripted), table(plain), check_dtype=False)
    found, usual = (
        bf.exact.damage_curves(each).query("kind == 'shot' and bonus == 0")
        for each in (scripted, plain)
    )
    assert [*found.query("source == 'scout with bow'")["damage"]] == [
        *usual.query("source == 'bow'")["damage"]
    ]


def test_a_scenario_brings_the_words_of_its_units():
    battle = own_battle("delve").tweak(
        {"stats.unit": {**own_battle("delve").catalog.stats.unit, "rank": "none"}}
    )
    battle = battle.tweak({"units.n1.rank": "boss", "combat.strikes": "1 + (unit.rank == 'boss')"})
    assert battle.catalog.validate()
    assert len(bf.exact.stat_bounds(battle))
    with pytest.raises(bf.InvalidDesignError):
        bf.exact.stat_bounds(battle.catalog)


PAY = "unit.paid = unit.mana >= 4\nunit.mana -= 4 * unit.paid"


def caster(*effects, mana=6, target="tile"):
    """Effects are given as they are, or as a script and whom it affects."""
    listed = [
        each
        if isinstance(each, dict)
        else {"type": "script", "script": each[0], "affects": each[1]}
        for each in effects
    ]
    changes = {
        "stats.unit": STATS["unit"] | {"mana": mana, "paid": False},
        "abilities.spell": ability(*listed, target=target, radius=1),
        "archetypes.knight.abilities": ["spell"],
    }
    return own_arena(changes=changes)


@pytest.mark.parametrize(
    ("effects", "mana", "totals"),
    [
        ([("if unit.mana >= 3:\n  unit.mana -= 3\n  damage = 30", None)], 6, [30, 60, 60]),
        ([(PAY, "self"), ("if unit.paid: damage = 2d6", None)], 6, [7, 14, 21]),
        ([(PAY, "self"), ("if unit.paid: damage = 2d6", None)], 3, []),
        ([("if unit.mana:\n  damage = 4\n  unit.mana = d2 - 1", None)], 1, [4, 6, 7]),
        ([("target.mark = d3", None), ("damage = target.mark", None)], 0, [2, 4, 6]),
        ([("unit.mana += 1", None), ("damage = unit.mana", None)], 0, [1, 4, 9]),
        ([("target.defense = 2", None), effect("deal_damage", 5)], 0, [3, 6, 9]),
        ([("damage = 4", None), ("damage = target.health", None)], 0, [20, 40, 60]),
    ],
)
def test_what_a_script_sets_holds_for_the_next_target_and_effect(effects, mana, totals):
    design = caster(*effects, mana=mana)
    areas = bf.exact.area_damage(design).query("target == 'knight'")
    assert [*areas["damage"][:3]] == pytest.approx(totals)


def test_too_many_ways_are_sampled():
    design = caster(
        ("target.mark = d12\nunit.mana += 1", None),
        ("damage = target.mark + unit.mana", None),
        mana=0,
    )
    areas = bf.exact.area_damage(design).query("target == 'knight'")
    assert [*areas["damage"]] == pytest.approx([n * (6.5 + n) for n in range(1, 6)], rel=0.05)


def test_curves_and_healing_follow_a_cost_that_is_paid_first():
    bolt = caster((PAY, "self"), ("if unit.paid: damage = 2d6", None), mana=4)
    curve = bf.exact.damage_curves(bolt, stat="mana").query("kind == 'ability'")
    assert dict(zip(curve["unit.mana"], curve["damage"], strict=True)) == {3: 0, 4: 7, 5: 7}
    for side, target in (("friends", "ally"), ("self", "self")):
        cure = (PAY, "self"), ("if unit.paid: target.health += 2d6", side)
        assert {*bf.exact.healing(caster(*cure, target=target))["healed"]} == {7}
        assert bf.exact.healing(caster(*cure, mana=3, target=target)).empty
