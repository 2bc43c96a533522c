import re
from html import unescape

import pytest

import battleforge as bf
from battleforge.reports.tactics.own_rule_sections import rules_sections
from battleforge.reports.tactics.reference import reference_sections
from tests.own_rules import own_arena, script_ability
from tests.support import MARKUP, own_battle

TWO_A_SIDE = {f"units.{team}{number}": None for team in "ns" for number in (3, 4, 5)}


@pytest.fixture(scope="module")
def report():
    check = {"attacker": "pikeman", "defender": "reaver", "damage": 7}
    changes = {
        "checks": [check, check | {"name": MARKUP, "damage": 8}],
        "triggers.shake_off.script": f"unit.slowed = false  # {MARKUP}",
        "units.s1.armour": "hide",
        "units.s1.starting_health": 20,
        "map": ("." * 10 + "\n") * 10,
    }
    return bf.report(own_battle("marches").tweak(TWO_A_SIDE | changes), n=2, progress=False)


def test_the_page_sets_out_the_rules_and_nothing_of_the_standard_ones(report):
    assert re.findall("<h2>(.*)</h2>", report.html)[-7:-1] == [
        *("Rules", "Checks", "Stats", "Duels", "Damage", "Attacks to defeat")
    ]
    text = unescape(report.html)
    assert own_battle("marches").catalog.combat.strike.strip() in text
    assert "1 of 2 checks fails: see “Checks”" in text
    assert "less the target's defense" not in text
    assert MARKUP in text
    assert MARKUP not in report.html


def test_its_tables_have_own_stats_and_grids(report):
    roster = report.tables["Roster"].set_index("unit")
    assert [*roster.loc["s1", ["health", "armour"]]] == ["20 of 28", "hide"]
    assert {"attack", "defense", "poisoned"}.isdisjoint(roster.columns)
    resist = report.tables["The table resist"].set_index(" ")
    assert resist.loc["hide"].to_dict() == {
        "blade": 80,
        "pierce": 80,
        "fire": 100,
        "any other": 100,
    }
    assert [*report.tables["Archetypes"]["id"]] == ["pikeman", "ranger"]


def test_its_duels_are_those_of_the_whole_catalog(report):
    keys = ["attacker", "weapon", "defender", "terrain"]
    catalog = own_battle("marches").catalog
    whole = bf.exact.duels(catalog.tweak({"terrain": {"grass": catalog.terrain["grass"]}}))
    shown = report.tables["Duels"].set_index(keys)
    assert len(shown) == 3 * 2
    assert [*shown["win"]] == pytest.approx([*whole.set_index(keys).loc[shown.index, "win"]])


def test_a_table_of_any_shape_becomes_a_grid(standard):
    tables = {"deep": {"a": {"x": [1, 2], "y": 3}, "b": {"x": {"0": 4}}}, "long": [*range(20)]}
    (section,) = rules_sections(standard.tweak({"tables": tables}))
    deep, long = (block.rows.to_numpy().tolist() for block in section.blocks)
    assert deep == [["a, x", 1, 2], ["a, y", 3, 3], ["b, x", 4, ""]]
    assert long[-1] == ["19", 19]


def test_triggers_beside_the_standard_combat_keep_its_pages(clearing):
    design = clearing.tweak({"triggers.rest": {"on": "turn_end", "script": "unit.health += 1"}})
    design = design.tweak({f"units.{t}{n}": None for t in "rb" for n in (2, 3, 4)})
    sections = reference_sections((design,))
    titles = ["Rules", "Stat bounds", "Duels", "Damage and healing", "Hits to defeat"]
    assert [each.title for each in sections] == titles


def test_the_table_of_abilities_keeps_a_scripts_lines():
    design = own_arena(changes=script_ability("if unit.skill < 3:\n  damage = 2"))
    html = bf.report(design, n=2, progress=False).html
    assert "<td><pre>if unit.skill &lt; 3:\n  damage = 2</pre></td>" in html
    assert "<td>Runs a script on an enemy within" in html
